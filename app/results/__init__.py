"""A fill's answers, arranged for showing. Nothing here imports Qt."""
