"""A report for a game's designer, from games that the computer plays against itself."""
