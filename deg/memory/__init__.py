"""Remembers where checked documents had their values, and weighs that in others of their layout.

It works on a model's finished answers and needs no model itself, so it takes milliseconds.
"""
