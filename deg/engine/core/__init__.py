"""The types that every stage shares, and the rules for an answer and for its absence."""
