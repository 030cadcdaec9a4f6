"""What the user is working on, in plain Python. Nothing here imports Qt."""
