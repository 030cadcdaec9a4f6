"""`deg eval`: how well a model fills labelled cases, or a project's reviewed documents."""

import argparse
import sys
from contextlib import ExitStack, closing, redirect_stdout, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from deg.api.review import DEFAULT_THRESHOLD
from deg.cli import engines, flags, inputs
from deg.cli.console import (
    UsageError,
    check_output,
    emit,
    emit_text,
    json_line,
    say,
    show_status,
    stdout_is_utf8,
)
from deg.evaluation.cases import Case, read_cases
from deg.evaluation.marks import Scorecard
from deg.evaluation.report import EvalReport
from deg.evaluation.reviewed import as_reviewed, layout_gain, project_cases
from deg.evaluation.runs import Marked, read_run, run_cases
from deg.project import SUFFIX, Project
from deg.registry import DEFAULT_MODEL
from deg.schema import FillPlan

SUMMARY = "Measure a model on a project's reviewed documents, or on a file of labelled cases."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 if measured, 1 if below --min-f1 or any fill failed, 2 if not measured."
    )
    add = parser.add_argument
    add("source", metavar="PROJECT.deg|CASES.jsonl", type=Path)
    add("--min-f1", type=_share, metavar="F1", help="end with status 1 if F1 is below this")
    add("--json", action="store_true", help="print the whole report as JSON")
    add("--schema", metavar="SCHEMA.json", help="try this schema in place of the cases' own")
    add("--limit", type=flags.positive, metavar="N", help="only the first N cases")
    add("--against", type=Path, metavar="RUN.jsonl", help="compare with a saved run")
    run_file = parser.add_mutually_exclusive_group().add_argument
    run_file("--save", type=Path, metavar="RUN.jsonl", help="write the responses there")
    run_file("--responses", type=Path, metavar="RUN.jsonl", help="score these, and fill nothing")
    add("--quiet", action="store_true", help="show no progress")
    flags.add_option_flags(parser, "options (they overrule the project's or the cases' own)")
    flags.add_engine_flags(parser)


def run(args: argparse.Namespace) -> int:
    flags.check_model(args.model)
    options = flags.options_from(args, seed_may_follow=True)
    if args.save is not None:
        check_output("--save", args.save, (args.source, args.schema, args.against))
    with ExitStack() as stack:
        project = None
        if args.source.suffix.lower() == SUFFIX:
            project = stack.enter_context(Project.open(args.source, read_only=True))
        cases = _cases(project, args)
        if args.against is not None:
            earlier = read_run(args.against, cases)
        else:
            earlier = list(as_reviewed(project, cases)) if project else []
        if project and (gain := layout_gain(project, cases)):
            say(
                "deg: these figures are the model's alone. With the layouts of the other checked "
                "documents, the stored answers go from F1 {:.3f} to {:.3f}".format(*gain)
            )
        if args.responses is None:
            cards = _fill(cases, project, options, args)
        elif len(cards := read_run(args.responses, cases)) < len(cases):
            answered = f"{len(cards):,} of the {len(cases):,} cases"
            raise UsageError(f"{args.responses} answers only {answered}.")
    report = EvalReport.of(cards, earlier)
    if args.json:
        emit(json_line(report.to_dict(), not stdout_is_utf8()))
    else:
        for line in report.lines(str(args.against or "the answers that were reviewed")):
            emit_text(line)
    if args.min_f1 is not None and report.figures.f1 < args.min_f1:
        say(f"deg: F1 is {report.figures.f1:.4f}, below --min-f1 {args.min_f1:g}")
        return 1
    return int(report.figures.errors > 0)


def _cases(project: Project | None, args: argparse.Namespace) -> list[Case]:
    plan = None if args.schema is None else _plan(args.schema)
    if project:
        cases = list(islice(project_cases(project, plan=plan), args.limit))
    else:
        cases = read_cases(args.source)[: args.limit]
        cases = [replace(case, schema=plan.schema) if plan else case for case in cases]
    if not cases:
        lack = "has no confirmed or corrected field to measure by" if project else "holds no cases"
        raise UsageError(f"{args.source} {lack}.")
    return cases


def _plan(path: str) -> FillPlan:
    if (plan := inputs.check_schema(path, inputs.read_text(path)).plan) is None:
        raise UsageError(f"{path} cannot be filled, so nothing was measured")
    return plan


def _fill(
    cases: list[Case], project: Project | None, options: dict[str, Any], args: argparse.Namespace
) -> list[Scorecard]:
    cards: list[Scorecard] = []
    model = args.model or (project.settings.model if project else DEFAULT_MODEL)
    original = (lambda case: project.original(int(case.id))) if project else None
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(sys.stderr))
        engine = engines.load(args)
        if project and (taught := _taught_folder(project, model, cases)):
            engine.use_taught(taught)
        threshold = project.settings.threshold if project else DEFAULT_THRESHOLD
        steps = run_cases(cases, engine, model, options, original, threshold)
        stack.enter_context(closing(steps))
        saved = None
        for step in steps:
            case = cases[len(cards)]
            label = f"{case.name or case.id} ({len(cards) + 1:,} of {len(cases):,})"
            if not isinstance(step, Marked):
                if not args.quiet:
                    show_status(f"{label}: {step.stage}")
                continue
            cards.append(step.card)
            if step.card.error is not None:
                say(f"{label}: {step.card.error}")
            if args.save is not None:
                # Opened only now, so that a run that cannot start leaves the last one as it was.
                saved = saved or stack.enter_context(args.save.open("w", encoding="utf-8"))
                saved.write(json_line(step.body))
    show_status("")
    return cards


def _taught_folder(project: Project, model: str, cases: list[Case]) -> Path | None:
    if (taught := project.taught) is None:
        return None
    if obstacle := taught.obstacle(model):
        say(f"deg: {obstacle}")
    elif seen := sum(int(case.id) in taught.sources for case in cases):
        say(f"deg: the model was taught on {seen:,} of these documents, so the figures flatter it")
    return project.taught_folder(model)


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (share := float(text)) <= 1:
            return share
    raise argparse.ArgumentTypeError("must be a number from 0 to 1")
