"""The strip under the document that explains the selected field."""
