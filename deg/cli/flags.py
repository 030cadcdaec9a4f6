"""Flags for a request's options and for the engine, which several subcommands may share."""

import argparse
import re
from dataclasses import fields
from pathlib import Path
from typing import Any

from deg.api import ArrayDecode, FillOptions, generate_arg
from deg.api.options import option_faults
from deg.cli.console import UsageError
from deg.parsers.parsed_value import DateOrder
from deg.registry import DEFAULT_MODEL, RegistryError, is_model_name, model_names


def add_option_flags(
    parser: argparse.ArgumentParser, title: str = "options of a request (its own come first)"
) -> None:
    add = parser.add_argument_group(title).add_argument
    add("--model", metavar="NAME", help=f"the model that answers (default {DEFAULT_MODEL})")
    add(
        "--date-order",
        type=str.upper,
        choices=[order.value for order in DateOrder],
        help="how to read 03/04/2025 (default: only unambiguous dates are read)",
    )
    add(
        "--decimal-mark",
        choices=[".", ","],
        metavar="MARK",
        help='"." or "," (default: as the document\'s other numbers have it)',
    )
    add("--default-offset", metavar="OFFSET", help="Z, +HH:MM or -HH:MM, for times that state none")
    add(
        "--null-margin",
        type=float,
        metavar="NATS",
        help="above 0, more fields are left empty and fewer are wrong (default 0)",
    )
    add("--max-items", type=int, metavar="N", help="cap for arrays that have no maxItems")
    add(
        "--array-decode",
        choices=[way.value for way in ArrayDecode],
        help=f"how an array's items are chosen (default {FillOptions.array_decode})",
    )
    add(
        "--max-new-tokens",
        type=int,
        metavar="N",
        help=f"cap for each generated field (default {FillOptions.max_new_tokens})",
    )
    add("--temperature", type=float, metavar="T", help="0 is greedy (default); more needs --seed")
    add("--seed", type=int, metavar="N", help="makes sampling repeatable")


def add_lookup_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lookup",
        action="append",
        default=[],
        type=_named_file,
        metavar="[NAME=]FILE",
        help="a CSV file or workbook that the schema looks values up in; may be repeated",
    )


def _named_file(text: str) -> tuple[str, Path]:
    name, _, path = text.partition("=")
    if not path or Path(text).exists():
        name, path = Path(text).stem, text
    if not Path(path).is_file():
        raise argparse.ArgumentTypeError(f"{path} is not a file")
    return name, Path(path)


def add_engine_flags(parser: argparse.ArgumentParser) -> None:
    help_text = "who writes generated fields"
    parser.add_argument("--generate", type=generate_arg, metavar="MODE", help=help_text)
    add_device_flags(parser)


def add_device_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("running the model").add_argument
    add("--device", type=_device, default="auto", help="auto (default), cpu, cuda, cuda:N or mps")
    add("--fp32", action="store_true", help="run the model in full precision: slower")
    add("--offline", action="store_true", help="never download a model (as HF_HUB_OFFLINE=1)")


def options_from(args: argparse.Namespace, seed_may_follow: bool) -> dict[str, Any]:
    """The options that flags gave, as a request spells them."""
    names = (field.name for field in fields(FillOptions))
    given = {name: value for name in names if (value := getattr(args, name)) is not None}
    if faults := option_faults({"seed": 0} | given if seed_may_follow else given):
        flags = (f"--{str(fault.loc[-1]).replace('_', '-')}: {fault.msg}" for fault in faults)
        raise UsageError("; ".join(flags).replace(" or null", ""))
    return given


def check_model(name: str | None) -> None:
    try:
        if name is not None and not is_model_name(name):
            raise UsageError(f"--model: unknown model; choose from {', '.join(model_names())}")
    except RegistryError as error:
        raise UsageError(str(error)) from None


def positive(text: str) -> int:
    """The argparse type of a count."""
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", text):
        raise argparse.ArgumentTypeError("must be a whole number from 1 up")
    return int(text)


def _device(text: str) -> str:
    if not re.fullmatch(r"auto|cpu|mps|cuda(:[0-9]{1,3})?", text.lower()):
        raise argparse.ArgumentTypeError("must be auto, cpu, cuda, cuda:N or mps")
    return text.lower()
