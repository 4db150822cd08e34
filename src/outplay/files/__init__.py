"""Files on disk: read within a limit, and written whole or not at all."""
