"""Rebuilds the weights that ship, from the corpus and from named public data."""
