"""Seeded generators of training cases."""
