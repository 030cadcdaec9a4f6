"""`deg read`: the text that a fill reads from a file, which is what a response's spans count in."""

import argparse

from deg.cli.console import emit, json_line, say, stdout_is_utf8
from deg.cli.documents import add_reading_flags, open_documents
from deg.documents import DocumentError

SUMMARY = "Print the text that is read from each document, a line of JSON for each."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if all were read, else 1."
    parser.add_argument("files", nargs="+", metavar="FILE", help="- is standard input")
    parser.add_argument("--quiet", action="store_true", help="show no progress")
    add_reading_flags(parser)


def run(args: argparse.Namespace) -> int:
    status = 0
    for opened in open_documents(args.files, args):
        line: dict[str, object] = {"file": opened.path}
        if opened.within:
            line["attachment"] = list(opened.within)
        if isinstance(document := opened.outcome, DocumentError):
            say(str(document))
            line["error"], status = str(document), 1
        else:
            line |= {"text": document.text, "pages": [list(page.span) for page in document.pages]}
        emit(json_line(line, not stdout_is_utf8()))
    return status
