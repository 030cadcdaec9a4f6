"""Controllers, their background jobs, and the threads that run them. Nothing here is a widget."""
