"""The DEG Desk window."""
