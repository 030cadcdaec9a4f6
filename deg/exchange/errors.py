"""How an import or an export fails."""


class ExchangeError(Exception):
    """One sentence for the user. A file that was to be replaced is as it was."""


class ExportCancelled(ExchangeError):
    def __init__(self) -> None:
        super().__init__("The export was cancelled.")
