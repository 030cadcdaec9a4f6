"""The notice that this edition of the app cannot use the computer's NVIDIA card."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from .notices import Notice, NoticeAction

_LINUX_CARDS = Path("/proc/driver/nvidia/gpus")


def unused_card_notice(silence: Callable[[], object]) -> Notice | None:
    """For the CPU edition beside an NVIDIA card. It does not import torch, which takes seconds."""
    bundle = getattr(sys, "_MEIPASS", None)  # set by PyInstaller
    if bundle is None or not _has_nvidia_driver():
        return None
    if not any(Path(bundle).glob("torch-*+cpu.dist-info")):
        return None
    homepage = Path(bundle, "homepage").read_text("utf-8")
    place = f"at {homepage}" if homepage else "where you got this one"
    text = (
        "This edition of DEG Desk does not use your NVIDIA card. "
        f"The one that does is deg-desk-cuda, {place}."
    )
    return Notice("edition", text, action=NoticeAction("Do Not Show Again", silence))


def _has_nvidia_driver() -> bool:
    if windows := os.environ.get("SYSTEMROOT"):
        return Path(windows, "System32", "nvcuda.dll").exists()
    return any(_LINUX_CARDS.glob("*"))
