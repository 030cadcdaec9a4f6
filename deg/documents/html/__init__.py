"""The text that a browser would show. Nothing is run, and nothing is fetched."""
