"""The engine that a command's flags ask for."""

from __future__ import annotations

import argparse
from dataclasses import dataclass
from typing import TYPE_CHECKING

from deg.cli.downloads import Downloader, hub_is_offline
from deg.model.generate import GenerateMode

if TYPE_CHECKING:
    from deg.engine.engine import Engine


@dataclass(frozen=True)
class Recipe:
    """Makes the engine when called, here or in a cluster's worker."""

    device: str
    generate: GenerateMode | None
    null_margin: float
    offline: bool

    def __call__(self) -> Engine:
        from deg.engine.engine import Engine  # loads torch

        return Engine(
            device=self.device,
            generate=self.generate,
            null_margin=self.null_margin,
            download=Downloader(self.offline),
        )


def recipe(args: argparse.Namespace) -> Recipe:
    offline = args.offline or hub_is_offline()
    return Recipe(args.device, args.generate, args.null_margin or 0.0, offline)


def load(args: argparse.Namespace) -> Engine:
    return recipe(args)()
