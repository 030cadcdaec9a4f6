"""What can go wrong between a model's name and its files."""


class RegistryError(Exception):
    """Its text is one sentence for the user."""


class DownloadCancelled(RegistryError):
    def __init__(self, message: str = "The download was cancelled.") -> None:
        super().__init__(message)
