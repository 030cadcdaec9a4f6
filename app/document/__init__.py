"""The document pane: the text, its highlights and their tags."""
