"""Labelled cases, and how fills measure up to them. Nothing here loads torch."""
