"""`deg export`: a project's results, with their corrections, as a file."""

import argparse
from pathlib import Path

from deg.authoring.fields import choice_words
from deg.cli.console import UsageError, say, show_status
from deg.exchange import ExchangeError, Format, SheetLayout, export
from deg.project import Project, ProjectError, ProjectLocked, ProjectReadOnly

SUMMARY = "Write a project's results as CSV, XLSX, JSON, an HTML report or annotations."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if written, 1 if --strict found work left, 2 if not written."
    add = parser.add_argument
    add("project", metavar="PROJECT.deg", type=Path)
    add("out", metavar="OUT", type=Path, help="its suffix gives the format, unless --format does")
    add("--format", choices=[each.value for each in Format], type=str.lower)
    add(
        "--only",
        choices=["new", "unexported"],
        help="the documents of the latest import, or those not yet exported as they are now",
    )
    add(
        "--strict", action="store_true", help="end with status 1 if anything needs review or a fill"
    )
    add = parser.add_argument_group("CSV and XLSX").add_argument
    add(
        "--columns",
        type=choice_words,
        metavar="NAME,…",
        help="only these, in this order, such as file,total,items.price",
    )
    add("--no-bookkeeping", action="store_true", help="leave out ids, row numbers and status")
    add("--flat", action="store_true", help="one sheet, with a record's fields on each of its rows")
    add("--links", action="store_true", help="add a column that leads to the source file")
    add("--saved-layout", action="store_true", help="start from the layout chosen in the window")


def run(args: argparse.Namespace) -> int:
    def show(done: int, total: int) -> None:
        if done % 100 == 0:
            show_status(f"Exporting {done:,} of {total:,}")

    try:
        chosen = Format(args.format) if args.format else Format.of(args.out)
        with _open(args.project, args.only == "unexported") as project:
            layout = _layout(args, project)
            if layout != SheetLayout() and not chosen.has_sheets:
                raise UsageError(f"Only CSV and XLSX have a layout of columns, not {chosen.title}.")
            records = [entry.id for entry in project.queries.records()]
            if args.only == "new":
                records = [*filter(project.arrivals.new_records().__contains__, records)]
            summary = export(
                project,
                args.out,
                chosen,
                documents=records,
                only_unexported=args.only == "unexported",
                layout=layout,
                on_progress=show,
            )
    except (ProjectError, ExchangeError) as error:
        raise UsageError(str(error)) from None
    say(f"Wrote {', '.join(map(str, summary.files))}")
    say(str(summary))
    return int(args.strict and not summary.is_complete)


def _open(path: Path, may_upgrade: bool) -> Project:
    """Writable where it can be, to note what is exported. That alone upgrades no older file."""
    project = Project.open(path, read_only=True)
    if project.store.database.was_older_format and not may_upgrade:
        return project
    project.close()
    try:
        return Project.open(path)
    except (ProjectReadOnly, ProjectLocked):
        return Project.open(path, read_only=True)


def _layout(args: argparse.Namespace, project: Project) -> SheetLayout:
    base = SheetLayout.from_dict(project.output.layout if args.saved_layout else None, project.plan)
    return SheetLayout(
        base.columns if args.columns is None else tuple(args.columns),
        base.bookkeeping and not args.no_bookkeeping,
        base.flat or args.flat,
        base.links or args.links,
    )
