"""The result pane: the filled form and its JSON."""
