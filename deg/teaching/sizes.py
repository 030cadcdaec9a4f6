"""How many documents teaching takes. The window reads these without loading torch."""

FEWEST_CASES = 3
FEWEST_CASES_FOR_DEEP = 12
MOST_CASES = 300
"""If there are more, the last ones are used."""
