"""A text editor that never alters the characters it was given."""
