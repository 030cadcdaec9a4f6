"""Whether an NVIDIA card goes unused. Nothing here imports torch, which takes seconds."""

import os
import sys
from importlib import metadata
from pathlib import Path

_LINUX_CARDS = Path("/proc/driver/nvidia/gpus")
_CUDA = "cu130"


def unused_card_advice() -> str | None:
    """How to get the torch that uses the card, if the one for the CPU is installed beside it."""
    if not _has_driver():
        return None
    torch = metadata.distribution("torch")
    # By its files, as PyPI's version number is the same for CUDA on Linux and the CPU on Windows.
    if any(Path(str(torch.locate_file("torch/lib"))).glob("*torch_cuda*")):
        return None
    if bundle := getattr(sys, "_MEIPASS", None):  # set by PyInstaller
        homepage = Path(bundle, "homepage").read_text("utf-8")
        place = f"at {homepage}" if homepage else "where you got this one"
        return (
            "This edition of DEG Desk does not use your NVIDIA card. "
            f"The one that does is deg-desk-cuda, {place}."
        )
    python = sys.executable.replace("pythonw.exe", "python.exe")  # which would print nothing
    wanted = f"torch=={torch.version.partition('+')[0]}+{_CUDA}"
    return (
        "The installed PyTorch does not use your NVIDIA card. With a GTX 16, RTX or newer card "
        f'and driver 580 or newer, close DEG Desk and run "{python}" -m pip install {wanted} '
        f"--index-url https://download.pytorch.org/whl/{_CUDA}"
    )


def _has_driver() -> bool:
    if windows := os.environ.get("SYSTEMROOT"):
        return Path(windows, "System32", "nvcuda.dll").exists()
    return any(_LINUX_CARDS.glob("*"))
