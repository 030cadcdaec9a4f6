"""The error for an edit or a proposal that cannot be made."""


class AuthoringError(ValueError):
    """Its message is a sentence for the schema's author."""
