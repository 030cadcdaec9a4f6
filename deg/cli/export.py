"""`deg export`: a project's results, with their corrections, as a file."""

import argparse
from pathlib import Path

from deg.cli.console import UsageError, say, show_status
from deg.exchange import ExchangeError, Format, export
from deg.project import Project, ProjectError

SUMMARY = "Write a project's results as CSV, XLSX, JSON, an HTML report or annotations."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if written, 1 if --strict found work left, 2 if not written."
    add = parser.add_argument
    add("project", metavar="PROJECT.deg", type=Path)
    add("out", metavar="OUT", type=Path, help="its suffix gives the format, unless --format does")
    add("--format", choices=[each.value for each in Format], type=str.lower)
    add(
        "--strict", action="store_true", help="end with status 1 if anything needs review or a fill"
    )


def run(args: argparse.Namespace) -> int:
    def show(done: int, total: int) -> None:
        if done % 100 == 0:
            show_status(f"Exporting {done:,} of {total:,}")

    try:
        chosen = Format(args.format) if args.format else Format.of(args.out)
        with Project.open(args.project, read_only=True) as project:
            summary = export(project, args.out, chosen, on_progress=show)
    except (ProjectError, ExchangeError) as error:
        raise UsageError(str(error)) from None
    say(f"Wrote {', '.join(map(str, summary.files))}")
    say(str(summary))
    return int(args.strict and not summary.is_complete)
