"""The web app: a JSON API and a page over `Match`. `outplay serve` runs it."""
