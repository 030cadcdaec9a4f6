"""Formats whose text has structure but no fixed pages, written out as lines and tabbed tables."""
