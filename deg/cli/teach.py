"""`deg teach`: learns from labelled cases, and registers the result under a name."""

import argparse
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from deg import registry
from deg.api import FillError
from deg.api.events import Progress, finish
from deg.cli import engines, flags
from deg.cli.console import UsageError, emit_text, say, show_status
from deg.project import Project
from deg.registry import TeachingSource
from deg.teaching.schedule import must_learn_again
from deg.wording import counted

SUMMARY = "Learn from one or more labelled cases or a project's reviews, and name the result."

_HOW_GRADED = (
    "That is without the layouts, and with each value filled on its own, so it differs from "
    "`deg eval`'s."
)

_T = TypeVar("_T")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if it was kept, 1 if it was no better, 2 if it was not taught."
    source = parser.add_mutually_exclusive_group(required=True).add_argument
    source("source", metavar="CASES.jsonl|PROJECT.deg", type=Path, nargs="?")
    source("--again", action="store_true", help="teach NAME again from what it was taught from")
    add = parser.add_argument
    add("--name", required=True, help="what to call the result in --model")
    add("--replace", action="store_true", help="take the place of your model of that name")
    add(
        "--deep",
        action="store_true",
        help="tune the reader too: helps on new layouts, takes minutes",
    )
    add("--limit", type=flags.positive, metavar="N", help="only the first N cases")
    add("--model", metavar="NAME", help=f"the model to teach (default {registry.DEFAULT_MODEL})")
    flags.add_device_flags(parser)
    parser.set_defaults(generate=None, null_margin=None)


def run(args: argparse.Namespace) -> int:
    flags.check_model(args.model)
    registry.check_name(args.name, replace=args.replace or args.again)
    source = _source(args)
    from deg.teaching.outcome import TeachingError
    from deg.teaching.sources import read_source, teach_named

    cases, model = read_source(source)
    model = args.model or (args.again and registry.find_model(args.name).base) or model
    if args.name == model:
        raise UsageError(f"--name: it is taught on {model}, so it needs another name.")
    try:
        learned = _showing(teach_named(engines.load(args), args.name, model, cases, source))
    except TeachingError as error:
        raise UsageError(str(error)) from None
    if learned.layouts:
        found = counted(learned.layouts, "layout"), counted(learned.documents, "document")
        emit_text("Learned {} from {}.".format(*found))
    if weights := learned.weights:
        emit_text(f"{weights} {_HOW_GRADED}")
        if learned.layouts and not weights.is_better:
            emit_text("That is no better, so only the layouts were kept.")
    if not learned.is_kept:
        say(f"deg: that is no better than {model}, so nothing was kept")
        return 1
    emit_text(f"Use it with: deg fill --model {args.name}")
    return 0


def update_teaching(args: argparse.Namespace, project: Project | None = None) -> None:
    """Before a fill: teaches the model and the project again, if an upgrade has outdated them."""
    name = project.settings.model if project else args.model
    is_due = False
    with suppress(registry.RegistryError):  # The fill reports it, if it matters.
        is_due = bool(registry.source_of(name)) and registry.find_model(name).is_outdated
    if args.scheduler or not (is_due or (project and must_learn_again(project))):
        return
    from deg.teaching.outcome import TeachingError
    from deg.teaching.sources import update_named, update_project

    engine = engines.load(args)
    updates = [update_named(engine, name)] if is_due else []
    try:
        for steps in (*updates, *([update_project(engine, project)] if project else ())):
            if next(steps, None):
                say("deg: the model has changed since it was taught, so it is being taught again")
                _showing(steps)
    except (TeachingError, FillError, registry.RegistryError) as error:
        say(f"deg: it could not be taught again. {error}")


def _source(args: argparse.Namespace) -> TeachingSource:
    if not args.again:
        return TeachingSource(args.source, args.deep, args.limit)
    registry.find_model(args.name)
    if (known := registry.source_of(args.name)) is None:
        raise UsageError(
            f"--again: {args.name} does not record what it was taught from; "
            "name its case file or project, with --replace."
        )
    return TeachingSource(known.path, args.deep or known.is_deep, args.limit or known.limit)


def _showing(steps: Generator[Progress, None, _T]) -> _T:
    try:
        return finish(steps, lambda step: show_status(f"{step.stage} ({step.fraction or 0:.0%})"))
    finally:
        show_status("")
