"""The engine that a command's flags ask for."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from filelock import FileLock
from huggingface_hub import constants

from deg.cli.console import say
from deg.cli.downloads import Downloader
from deg.model.generate import GenerateMode
from deg.model.nvidia import unused_card_advice
from deg.registry import Part
from deg.registry.store import hub_cache

if TYPE_CHECKING:
    from deg.engine.engine import Engine


@dataclass(frozen=True)
class EngineFactory:
    """Makes the engine when called, here or in a cluster's worker."""

    device: str
    generate: GenerateMode | None
    null_margin: float
    offline: bool
    fp32: bool = False

    def __call__(self) -> Engine:
        from deg.engine.engine import Engine  # loads torch

        return Engine(
            device=self.device,
            generate=self.generate,
            null_margin=self.null_margin,
            fp32=self.fp32,
            download=partial(_download_locked, Downloader(self.offline), self.offline),
        )


def _download_locked(download: Downloader, offline: bool, parts: Sequence[Part]) -> None:
    """Downloads under a lock, or workers that lack the same model would each fetch it."""
    with ExitStack() as stack:
        if not offline:
            with suppress(OSError):  # the download itself says what is wrong with the folder
                stack.enter_context(FileLock(hub_cache() / ".locks" / "deg-desk.lock"))
        download(parts)


def recipe(args: argparse.Namespace) -> EngineFactory:
    is_quiet = getattr(args, "quiet", False)
    if args.device != "cpu" and not is_quiet and (advice := unused_card_advice()):
        say(advice)
    offline = args.offline or constants.HF_HUB_OFFLINE
    return EngineFactory(args.device, args.generate, args.null_margin or 0.0, offline, args.fp32)


def load(args: argparse.Namespace) -> Engine:
    return recipe(args)()
