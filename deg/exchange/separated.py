"""The rows of a CSV or TSV file to import as a table."""

from deg.documents import DocumentError
from deg.documents.formats import csv
from deg.exchange.errors import ExchangeError

TEXT_NAMES = ("text", "body", "content", "context", "message", "data.text")
"""What a column of texts is usually called."""


def read_rows(name: str, text: str) -> list[list[str]]:
    try:
        return csv.read_rows(name, text)
    except DocumentError as error:
        raise ExchangeError(str(error)) from None
