"""The document on screen: its text or pages, its highlights, and the evidence for a field."""
