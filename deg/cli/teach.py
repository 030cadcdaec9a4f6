"""`deg teach`: fits a model to labelled cases, and registers the result under a name."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from deg import registry
from deg.api.events import Progress, finish
from deg.cli import engines, flags
from deg.cli.console import UsageError, emit_text, say, show_status
from deg.evaluation.cases import Case, read_cases
from deg.evaluation.reviewed import project_cases
from deg.project import SUFFIX, Project

SUMMARY = "Teach a model from labelled cases or a project's reviewed documents, and name it."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if it was kept, 1 if it was no better, 2 if it was not taught."
    add = parser.add_argument
    add("source", metavar="CASES.jsonl|PROJECT.deg", type=Path)
    add("--name", required=True, help="what to call the result in --model")
    add("--replace", action="store_true", help="take the place of your model of that name")
    add("--deep", action="store_true", help="tune the reader too: better, and takes minutes")
    add("--limit", type=flags.positive, metavar="N", help="only the first N cases")
    add("--model", metavar="NAME", help=f"the model to teach (default {registry.DEFAULT_MODEL})")
    flags.add_device_flags(parser)
    parser.set_defaults(generate=None, null_margin=None)


def run(args: argparse.Namespace) -> int:
    flags.check_model(args.model)
    registry.check_name(args.name, replace=args.replace)
    cases, model = _cases(args.source)
    if args.name == (model := args.model or model):
        raise UsageError(f"--name: it is taught on {model}, so it needs another name.")
    return _teach(cases[: args.limit], model, args)


def _cases(source: Path) -> tuple[list[Case], str]:
    if source.suffix.lower() != SUFFIX:
        return read_cases(source), registry.DEFAULT_MODEL
    with Project.open(source, read_only=True) as project:
        return list(project_cases(project)), project.settings.model


def _teach(cases: list[Case], model: str, args: argparse.Namespace) -> int:
    from deg.teaching.outcome import TeachingError
    from deg.teaching.teacher import teach

    with TemporaryDirectory() as folder:
        try:
            steps = teach(engines.load(args), cases, Path(folder), model, args.deep)
            outcome = finish(steps, _show)
        except TeachingError as error:
            raise UsageError(str(error)) from None
        finally:
            show_status("")
        emit_text(str(outcome))
        if not outcome.is_better:
            say(f"deg: that is no better than {model}, so nothing was kept")
            return 1
        registry.add_taught(args.name, Path(folder), replace=args.replace)
    emit_text(f"Use it with: deg fill --model {args.name}")
    return 0


def _show(step: Progress) -> None:
    show_status(f"{step.stage} ({step.fraction or 0:.0%})")
