"""`deg train`: rebuilds the weights that ship."""

import argparse
from pathlib import Path

from deg import registry
from deg.api import FillError
from deg.cli import flags
from deg.cli.console import UsageError, say, show_status
from deg.cli.downloads import Downloader

SUMMARY = "Train the reader and the ranker again from the corpus and the public training sets."

_LINE_EVERY = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="DIR", help="the folder of training sets")
    add("--out", type=Path, required=True, metavar="DIR", help="where to write the weights")
    add("--work", type=Path, required=True, metavar="DIR", help="checkpoints; reuse it to resume")
    add("--steps", type=_positive, metavar="N", help="of the reader (default: as shipped)")
    flags.add_device_flags(parser)


def run(args: argparse.Namespace) -> int:
    from deg.model.devices import DeviceError, choose_device
    from deg.model.models import Models
    from deg.training import recipe

    spec = registry.find_model(registry.DEFAULT_MODEL)
    try:
        sources = recipe.read_sources(args.data)
        device = choose_device(args.device)
        if missing := registry.missing_parts(spec):
            Downloader(args.offline)(missing)
    except (OSError, ValueError, DeviceError, FillError) as error:
        raise UsageError(str(error)) from None
    models = Models(lambda role: registry.locate(spec.part(role)), device, args.out)
    for report in recipe.train(sources, models, args.work, args.steps or recipe.READER_STEPS):
        line = f"{report.stage} {report.done}/{report.total} {report.remark}".strip()
        is_last = report.done == report.total
        if is_last or (not show_status(line) and report.done % _LINE_EVERY == 0):
            say(line)
    return 0


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number above 0")
    return int(text)
