"""The commands and dialogs for projects, imports and exports."""
