"""Measuring a schema or a model on the reviewed documents."""
