"""Filling with a causal language model: its scores, put on the same ballots as the reader's."""
