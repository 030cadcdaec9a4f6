"""Fits a model to a user's own reviewed documents."""
