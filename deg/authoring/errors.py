"""The refusal of an edit or a draft."""


class AuthoringError(ValueError):
    """Its message is a sentence for the schema's author."""
