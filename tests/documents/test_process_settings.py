"""A program that embeds the library keeps its own settings."""

import subprocess
import sys

SCRIPT = """
import csv, io, os, warnings
import numpy, openpyxl  # NumPy adds filters of its own
from PIL import Image

def settings():
    telemetry = os.environ.get("ORT_DISABLE_TELEMETRY")
    # Libraries set filters for warning classes of their own, which concern no one else.
    filters = [each for each in warnings.filters if each[2].__module__ == "builtins"]
    return csv.field_size_limit(), Image.MAX_IMAGE_PIXELS, filters, telemetry

book, workbook, picture = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
book.active.append(["Total", 5])
book.save(workbook)
Image.linear_gradient("L").resize((60, 20)).save(picture, "PNG")
Image.MAX_IMAGE_PIXELS = 100
before = settings()

import deg, deg.exchange, deg.exchange.spreadsheet
from deg.documents import DocumentError, FileKind, read_document
from deg.documents.kinds import reader_of

for kind in FileKind:
    reader_of(kind)
assert settings() == before, "importing"

assert read_document(b"a,b\\n1," + b"x" * 200_000, name="a.csv").kind is FileKind.TABLE
assert read_document(workbook.getvalue()).text == "Total\\t5\\n"
for data in (picture.getvalue(), picture.getvalue()[:60], workbook.getvalue()[:900]):
    try:
        read_document(data)
    except DocumentError as error:
        assert "pixels" not in str(error)
assert settings() == before, "reading"
"""


def test_neither_importing_nor_reading_changes_a_process_wide_setting():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
