"""`deg changes`: the values that a schema edit, a setting or learning has changed in a project."""

import argparse
from pathlib import Path

from deg.cli.console import emit, json_line, say, stdout_is_utf8
from deg.project import Project
from deg.wording import counted

SUMMARY = "List the values that a schema edit or learning has changed, with before and after."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT.deg", type=Path)
    parser.add_argument("--clear", action="store_true", help="empty the list after printing it")


def run(args: argparse.Namespace) -> int:
    with Project.open(args.project, read_only=not args.clear) as project:
        counts = project.value_changes.counts()
        for document in sorted(counts):
            _print(project, document)
        if args.clear:
            project.value_changes.clear(counts)
    say(f"{counted(counts.total(), 'value')} changed in {counted(len(counts), 'document')}.")
    return 0


def _print(project: Project, document: int) -> None:
    name = project.review(document).name
    for change in project.value_changes.of(document):
        line = {
            "file": name,
            "field": change.pointer or change.key.field,
            "before": change.before,
            "after": change.after,
            "cause": change.cause.value,
            "review": change.field and change.field.state.value,
        }
        emit(json_line(line, not stdout_is_utf8()))
