"""`deg train`: rebuilds the weights that ship, or gives a backbone its experts."""

import argparse
from pathlib import Path

from deg import registry
from deg.cli import flags
from deg.cli.console import UsageError, say, show_status
from deg.cli.downloads import downloaded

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
    flags.add_device_flags(parser)


def run(args: argparse.Namespace) -> int:
    if args.experts is not None:
        return _train_experts(args)
    if args.data is None or args.work is None:
        raise UsageError("--data and --work are required, unless --experts is given")
    from deg.model.devices import choose_device
    from deg.model.models import Models
    from deg.training import recipe

    try:
        sources = recipe.read_sources(args.data)
        device = choose_device(args.device)
    except (OSError, ValueError) as error:
        raise UsageError(str(error)) from None
    spec = downloaded(registry.DEFAULT_MODEL, args.offline)
    # Gradients need more than half precision.
    fp32 = args.fp32 or device.type != "cpu"
    models = Models(lambda role: registry.locate(spec.part(role)), device, args.out, fp32)
    for report in recipe.train(sources, models, args.work, args.steps or recipe.READER_STEPS):
        _show(report.stage, report.done, report.total, report.remark)
    return 0


def _train_experts(args: argparse.Namespace) -> int:
    from deg.evaluation.cases import read_cases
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
