"""The theme, and the controls and editors that panes and dialogs are built from."""
