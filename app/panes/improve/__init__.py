"""Measuring and teaching on the reviewed documents."""
