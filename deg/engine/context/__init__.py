"""A document as the models see it, and the queries and candidates that refer to it."""
