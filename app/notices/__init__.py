"""Messages that wait for the user without blocking the window."""
