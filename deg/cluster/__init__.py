"""Fills on Dask's workers, here or on other machines. Its modules need the `cluster` extra."""
