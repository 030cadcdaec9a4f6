"""The schema pane."""
