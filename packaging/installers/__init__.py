"""Freezes the installed wheel with PyInstaller, and wraps it for this system."""
