"""`deg train`: rebuilds the weights that ship, or gives a backbone its experts."""

import argparse
from pathlib import Path

from deg import registry
from deg.cli import flags
from deg.cli.console import UsageError, say, show_status
from deg.cli.downloads import downloaded
from deg.evaluation.cases import Case, read_cases
from deg.registry.spec import SECOND_READER

SUMMARY = "Train the shipped weights again, or train a language model's reader and writer experts."

_LINE_EVERY = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, metavar="DIR", help="the folder of training sets")
    add("--out", type=Path, required=True, metavar="DIR", help="where to write the weights")
    add("--work", type=Path, metavar="DIR", help="checkpoints; reuse it to resume")
    add("--steps", type=flags.positive, metavar="N", help="of the reader, or of each expert")
    add(
        "--experts",
        metavar="MODEL",
        help="make a moe checkpoint of this backbone; --data may be one file, or left out",
    )
    add(
        "--second-reader",
        action="store_true",
        help="fit only how deg-careful weighs its second reader, on the shipped weights",
    )
    flags.add_device_flags(parser)


def run(args: argparse.Namespace) -> int:
    if args.experts is not None:
        return _train_experts(args)
    if args.data is None or args.work is None:
        raise UsageError("--data and --work are required, unless --experts is given")
    from deg.model.devices import choose_device
    from deg.model.models import Models
    from deg.training import recipe
    from deg.training.sources import read_sources

    try:
        sources = read_sources(args.data)
        device = choose_device(args.device)
    except (OSError, ValueError) as error:
        raise UsageError(str(error)) from None
    if args.second_reader:
        return _train_second_reader([c for s in sources for c in s.second_reader_cases], args)
    spec = downloaded(registry.DEFAULT_MODEL, args.offline)
    # Gradients need more than half precision.
    fp32 = args.fp32 or device.type != "cpu"
    models = Models(lambda role: registry.locate(spec.part(role)), device, args.out, fp32)
    for report in recipe.train(sources, models, args.work, args.steps):
        _show(report.stage, report.done, report.total, report.remark)
    return 0


def _train_second_reader(cases: list[Case], args: argparse.Namespace) -> int:
    from deg.engine.engine import Engine
    from deg.training.second_reader import fit_opinions, gather

    downloaded(registry.CAREFUL_MODEL, args.offline)
    documents = []
    for opinions in gather(Engine(device=args.device, fp32=args.fp32), cases, args.work):
        documents.append(opinions)
        _show("second reader", len(documents), len(cases), "")
    (folder := args.out / SECOND_READER).mkdir(parents=True, exist_ok=True)
    fit_opinions(documents).save(folder)
    return 0


def _train_experts(args: argparse.Namespace) -> int:
    from deg.model.devices import choose_device
    from deg.training import experts
    from deg.training.corpus import read_corpus

    try:
        if not (spec := registry.find_model(args.experts)).is_backbone:
            raise UsageError(f"{spec.name} is not a language model, so it cannot have experts.")
        if args.data is None:
            cases = read_corpus()
        else:
            files = sorted(args.data.glob("*.jsonl")) if args.data.is_dir() else [args.data]
            cases = [case for file in files for case in read_cases(file)]
        device = choose_device(args.device)
        part, steps = downloaded(spec.name, args.offline).parts[0], args.steps or experts.STEPS
        for step in experts.train_experts(part, cases, args.out, device, steps):
            if step.total:
                _show(step.role, step.done, step.total, f"loss {step.loss:.3f}")
            else:
                say(f"No case has an answer for the {step.role}, so it is the backbone unchanged.")
    except ValueError as error:
        raise UsageError(str(error)) from None
    say(f"Wrote {args.out}; register it with deg models add.")
    return 0


def _show(stage: str, done: int, total: int, remark: str) -> None:
    line = f"{stage} {done}/{total} {remark}".strip()
    if done == total or (not show_status(line) and done % _LINE_EVERY == 0):
        say(line)
