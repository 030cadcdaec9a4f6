"""`deg schema`: the JSON Schema of a blank form."""

import argparse
import json

from deg.cli import inputs
from deg.cli.console import emit, stdout_is_utf8

SUMMARY = "Print the schema of a blank PDF form, Word template or workbook."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Edit the schema, and give it to `deg fill --form FORM` with --schema."
    parser.add_argument("form", metavar="FORM", help="- is standard input")


def run(args: argparse.Namespace) -> int:
    schema = inputs.read_blank_form(args.form).schema
    text = json.dumps(schema, indent=2, ensure_ascii=False)
    is_plain = stdout_is_utf8() and text.replace("\n", "").isprintable()
    emit((text if is_plain else json.dumps(schema, indent=2)) + "\n")
    return 0
