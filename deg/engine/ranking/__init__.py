"""Turns the features of rival candidates into probabilities."""
