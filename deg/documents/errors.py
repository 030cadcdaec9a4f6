"""Why a file was not read."""

LOCKED = "is locked with a password; save a copy without one and open that"


class DocumentError(ValueError):
    """One sentence that names the file and says why it cannot be read."""


class PasswordNeeded(DocumentError):
    """The file opens only with a password; `wrong` tells whether one was tried."""

    def __init__(self, message: str, wrong: bool = False) -> None:
        super().__init__(message)
        self.wrong = wrong


class ReadCancelled(Exception):
    """The caller asked to stop. It is no fault of the file's, so not a `DocumentError`."""
