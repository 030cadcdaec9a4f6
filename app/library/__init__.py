"""The list of open documents."""
