"""Bringing documents and annotations into a project, and results out of it."""

from deg.exchange.delimited import tab_separated
from deg.exchange.errors import ExchangeError, ExportCancelled
from deg.exchange.exporting import Format, export
from deg.exchange.importing import (
    AttachedFile,
    Imported,
    ImportStep,
    import_files,
    import_table,
    new_files,
)
from deg.exchange.label_studio_in import import_label_studio
from deg.exchange.layout import SheetLayout, sheet_columns
from deg.exchange.money import currency_of
from deg.exchange.summary import Summary
from deg.exchange.tables import TABLE_SUFFIXES, Table, is_table, read_table

__all__ = [
    "TABLE_SUFFIXES",
    "AttachedFile",
    "ExchangeError",
    "ExportCancelled",
    "Format",
    "ImportStep",
    "Imported",
    "SheetLayout",
    "Summary",
    "Table",
    "currency_of",
    "export",
    "import_files",
    "import_label_studio",
    "import_table",
    "is_table",
    "new_files",
    "read_table",
    "sheet_columns",
    "tab_separated",
]
