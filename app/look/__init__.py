"""Colours, fonts, icons and the small widgets that every pane uses."""
