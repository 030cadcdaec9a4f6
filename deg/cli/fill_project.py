"""`deg fill --project`: results go into a project, so that a second run does only what is left."""

import argparse
import os
import sys
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing, redirect_stdout
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from deg.api import FillError, FillFailed, FillOptions, FillRequest, RequestError
from deg.api.events import Event, Progress
from deg.api.lists import list_faults, list_notes
from deg.api.pins import Pin
from deg.cli import engines, flags, inputs, workers
from deg.cli.console import STDIN, UsageError, emit, json_line, say, show_status, stdout_is_utf8
from deg.cli.documents import PASSWORD_VARIABLE
from deg.cli.teach import update_teaching
from deg.exchange import ExchangeError, import_files, import_table, is_table, new_files, read_table
from deg.exchange.lookup_files import LookupFiles
from deg.project import DocumentStatus, Project, ProjectError, operations
from deg.project.batches import carry_over
from deg.project.fill_all import FillAll, FillAllReport, FillRunner
from deg.schema.plan import Problem
from deg.wording import counted

_Item = int | FillError
"""A document, or why a file did not become one."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("keeping the results").add_argument
    add(
        "--project",
        metavar="PROJECT.deg",
        type=Path,
        help="save into this project, making it if need be, and fill only what it lacks",
    )
    add(
        "--like",
        metavar="EARLIER.deg",
        help="take the fields, form, checks, settings and learning from this project",
    )
    add("--new-files", action="store_true", help="also add what is new in the project's folders")
    add("--text-column", metavar="NAME", help="make a document of each row of CSV, XLSX or JSONL")
    add("--name-column", metavar="NAME", help="with --text-column, what names each row's document")


def run(args: argparse.Namespace) -> int:
    _check_usage(args)
    source = None if args.schema is None else _schema_source(args.schema)
    options = flags.options_from(args, seed_may_follow=bool(args.like) or args.project.exists())
    try:
        with _open(args) as project:
            with project.transaction():
                _set_up(project, source, args.model, options)
                _take_lists(project, LookupFiles(dict(args.lookup), project.lists))
            check_taught(project, args)
            update_teaching(args, project)
            items = _import(project, args)
            if (fixed := project.layouts.update().fixed) and not args.quiet:
                say(f"Fixed {counted(len(fixed), 'document')} similar to checked ones.")
            with workers.cluster_for(args) as cluster:
                engine: FillRunner = _LazyEngine(engines.recipe(args))
                if cluster is not None:
                    engine = workers.Prefetcher(cluster, project)
                status = _fill(project, items, engine, args.quiet)
            if not args.quiet and (counts := project.value_changes.counts()):
                where = f"{counted(counts.total(), 'value')} in {counted(len(counts), 'document')}"
                say(f"Changed: {where}. `deg changes` lists them.")
            return status
    except (ProjectError, RequestError) as error:
        raise UsageError(str(error)) from None
    except FillError as error:
        say(f"deg: {error}")
        return 1


def open_like(args: argparse.Namespace) -> Project:
    """It is only read."""
    try:
        like = Project.open(args.like, read_only=True)
    except ProjectError as error:
        raise UsageError(f"--like: {error}") from None
    if like.plan is None and args.schema is None:
        like.close()
        raise UsageError(f"--like: {like.path.name} has no schema yet")
    return like


def _open(args: argparse.Namespace) -> Project:
    """`--like` only makes a project, so that the same command carries on after a stop."""
    if args.like is not None and args.project.exists():
        say(f"{args.project} exists, so it keeps its own fields, settings and learning.")
    elif args.like is not None:
        with open_like(args) as like, Project.open(args.project, create=True) as project:
            carry_over(like, project)
    return Project.open(args.project, create=args.schema is not None)


class _LazyEngine:
    """A run that has nothing left to fill loads no model."""

    def __init__(self, load: Callable[[], FillRunner]) -> None:
        self._load = cache(load)

    def run(self, request: FillRequest, pins: tuple[Pin, ...]) -> Generator[Event, None, None]:
        return self._load().run(request, pins)


def _check_usage(args: argparse.Namespace) -> None:
    for flag in ("requests", "pins", "trace", "explain"):
        if getattr(args, flag) not in (None, False):
            raise UsageError(f"--{flag} cannot be used with --project")
    if STDIN in (args.schema, *args.files):
        raise UsageError("--project takes files and folders, not standard input")
    if args.name_column is not None and args.text_column is None:
        raise UsageError("--name-column needs --text-column")
    if (args.schema, args.like) == (None, None) and not args.project.exists():
        raise UsageError(f"{args.project} does not exist; give --schema or --like to make it")


def _schema_source(path: str) -> str:
    source = inputs.read_text(path)
    if inputs.check_schema(path, source).plan is None:
        raise UsageError(f"{path} cannot be filled, so the project was not changed")
    return source


def _set_up(
    project: Project, source: str | None, model: str | None, options: dict[str, Any]
) -> None:
    """What the flags do not say stays as the project has it."""
    old = project.settings
    merged = FillOptions(**old.options.to_dict() | options)
    with project.transaction():
        if source is not None:
            operations.edit_schema(project, source)
        if project.plan is None:
            raise UsageError(f"{project.path.name} has no schema yet; give --schema")
        operations.change_settings(project, replace(old, model=model or old.model, options=merged))


def _take_lists(project: Project, files: LookupFiles) -> None:
    assert project.plan is not None
    for fault in list_faults(project.plan, files):
        raise UsageError(fault.msg)
    for note in list_notes(project.plan, files):
        say(note)
    for name in filter(files.has, {lookup.source for lookup in project.plan.lookups.values()}):
        operations.set_list(project, name, files.table(name))


def check_taught(project: Project, args: argparse.Namespace) -> None:
    obstacle = project.taught and project.taught.obstacle(args.model or project.settings.model)
    if obstacle:
        say(f"deg: {obstacle}")
    # A project applies its layout memory to its own results, wherever they were filled.
    is_sent = (project.taught and not obstacle) or (
        args.project is None and project.layouts.memory().exemplars
    )
    if is_sent and args.scheduler is not None:
        raise UsageError(
            "--scheduler: its workers do not have what this project learned; export that, add it "
            "as a model on each machine, and name it with --model"
        )


def _import(project: Project, args: argparse.Namespace) -> list[_Item]:
    if not (args.files or args.new_files):
        if not args.quiet and (waiting := new_files(project)):
            say(f"Its folders hold {counted(len(waiting), 'new file')}; --new-files adds them.")
        return [entry.id for entry in project.queries.documents()]
    if args.new_files and not (args.files or project.arrivals.folders):
        raise UsageError(f"--new-files: {project.path.name} remembers no folder; name one")
    project.arrivals.begin_import()
    items: list[_Item] = []
    password = args.password or os.environ.get(PASSWORD_VARIABLE) or None

    def refuse(message: str) -> None:
        say(message)
        items.append(RequestError([Problem(("body", "context"), message)]))

    folders = project.arrivals.folders if args.new_files else []
    for path in [*args.files, *folders]:
        notes: list[str] = []
        if args.text_column is not None and is_table(path):
            try:
                table = read_table(path, encoding=args.encoding)
                done = import_table(project, table, args.text_column, args.name_column)
                items += done.documents
                notes += done.notes
            except ExchangeError as error:
                refuse(str(error))
        else:
            steps = import_files(
                project,
                [path],
                encoding=args.encoding,
                with_attachments=not args.no_attachments,
                only_new=path in folders,
                ask_password=lambda locked: None if locked.wrong else password,
            )
            for step in steps:
                if not args.quiet:
                    show_status(f"Read {step.name} ({step.done:,} of {step.total:,})")
                items += step.documents
                notes += step.notes
                if step.failure:
                    refuse(step.failure)
        for note in notes:
            say(note)
    if args.new_files and not items:
        say("There are no new files.")
    return items


def _fill(project: Project, items: list[_Item], engine: FillRunner, quiet: bool) -> int:
    """Prints a line for each item, in order, as soon as those before it are settled."""
    job = FillAll(project, engine, documents=[item for item in items if isinstance(item, int)])
    remaining = job.remaining()
    if isinstance(engine, workers.Prefetcher):
        engine.upcoming += remaining
    due, waiting, failures = set(remaining), deque(items), 0
    out, ascii_only = sys.stdout, not stdout_is_utf8()
    if not quiet and (kept := len({item for item in items if isinstance(item, int)} - due)):
        say(f"{kept:,} filled already, {len(due):,} to go")

    def flush() -> None:
        nonlocal failures
        while waiting and waiting[0] not in due:
            item = waiting.popleft()
            if isinstance(item, int):
                entry = project.queries.entry(item)
                if entry.status is DocumentStatus.FAILED:
                    item = FillFailed(entry.failure or "")
            failures += not isinstance(item, int)
            body = project.placed_response(item).to_dict() if isinstance(item, int) else item.body()
            with redirect_stdout(out):
                emit(json_line(body, ascii_only))

    flush()
    # Nothing that a library prints may come between the lines of JSON.
    with redirect_stdout(sys.stderr), closing(job.run()) as reports:
        for report in reports:
            _tell(project, report, quiet)
            if report.is_settled:
                due.discard(report.document)
                flush()
    return int(failures > 0)


def _tell(project: Project, report: FillAllReport, quiet: bool) -> None:
    name = project.queries.entry(report.document).name
    if report.failure:
        say(f"{name}: {report.failure}")
    elif not quiet and report.is_settled:
        minutes = round((report.seconds_left or 0) / 60)
        left = f", about {minutes:,} min left" if minutes else ""
        say(f"{name}: filled ({report.done:,} of {report.total:,}{left})")
    elif not quiet and isinstance(report.event, Progress):
        show_status(f"{name}: {report.event.stage}")
