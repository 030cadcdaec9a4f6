"""The checkout's `.venv`: made on first use, and brought up to date when its inputs change."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MINIMUM_PYTHON = (3, 11)
CUDA = "cu130"
_CUDA_NEEDS = (7.5, 580)
"""The card's compute capability, and the driver's version."""
_PYTORCH_INDEX = "https://download.pytorch.org/whl"
_LONGEST_VENV = 259 - len("/Lib/site-packages/") - 173
"""Windows' limit on a path, less that of the deepest of torch's licence files."""
_STAMP_FORMAT = "1"


def succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run([*map(str, command)], capture_output=True).returncode == 0
    except OSError:
        return False


def _is_new_enough(python: str | Path) -> bool:
    return succeeds(python, "-c", f"import sys; sys.exit(sys.version_info < {MINIMUM_PYTHON})")


def _base_python() -> str:
    names = [sys.executable, *(f"python3.{minor}" for minor in range(MINIMUM_PYTHON[1], 15))]
    for name in names:
        if _is_new_enough(name):
            return name
    wanted = ".".join(map(str, MINIMUM_PYTHON))
    sys.exit(f"DEG Desk needs Python {wanted} or newer; this is {sys.version.split()[0]}.")


def _create(venv: Path) -> None:
    if venv.is_dir() and any(venv.iterdir()) and not (venv / "pyvenv.cfg").exists():
        sys.exit(f"{venv} is not a virtual environment; move it away and run this again.")
    python = _base_python()
    if not succeeds(python, "-c", "import ensurepip, venv"):
        sys.exit(
            "Python's venv module is missing. On Debian or Ubuntu: sudo apt install python3-venv"
        )
    print(f"Making {venv}", flush=True)
    if subprocess.run([python, "-m", "venv", "--clear", str(venv)]).returncode:
        sys.exit(f"{venv} could not be made; see the message above.")


def _python_in(venv: Path) -> Path:
    return venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _limits_paths() -> bool:
    if sys.platform != "win32":
        return False
    import winreg

    try:
        name = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, name) as key:
            return not winreg.QueryValueEx(key, "LongPathsEnabled")[0]
    except OSError:
        return True


def within_path_limit(venv: Path) -> Path:
    """It, or a folder that stands in for it where torch's paths would be too long for Windows."""
    if len(str(venv)) <= _LONGEST_VENV or not _limits_paths():
        return venv
    # Not in AppData, which the Microsoft Store's Python redirects to a far longer path.
    short = Path.home() / ".deg-desk" / hashlib.sha256(os.fsencode(venv)).hexdigest()[:8]
    if len(str(short)) > _LONGEST_VENV:
        sys.exit(f"{venv} is too long a path for PyTorch; move this folder to one like C:\\deg.")
    print(f"{venv} is too long a path for PyTorch, so {short} is used.", flush=True)
    return short


def install_torch(python: Path, variant: str, *options: str) -> bool:
    """By its full version, as the plain one means CUDA on Linux and the CPU on Windows."""
    pinned = re.findall(r'"(torch==[\d.]+)"', (ROOT / "pyproject.toml").read_text("utf-8"))[0]
    install = [str(python), "-m", "pip", "install", *options, f"{pinned}+{variant}"]
    # It may be installed already, or be on a mirror that pip is set to use.
    if succeeds(*install):
        return True
    return not subprocess.run([*install, "--index-url", f"{_PYTORCH_INDEX}/{variant}"]).returncode


def _nvidia_cards() -> list[tuple[float, int]]:
    """Each one's compute capability and driver version."""
    query = ["nvidia-smi", "--query-gpu=compute_cap,driver_version", "--format=csv,noheader"]
    try:
        report = subprocess.run(query, capture_output=True, text=True, errors="replace").stdout
    except OSError:
        return []
    return [(float(a), int(b)) for a, b in re.findall(r"(?m)^(\d+\.\d+), *(\d+)", report)]


def _install_torch_for_card(python: Path) -> None:
    """On Windows, where pip by itself takes the build for the CPU."""
    if sys.platform != "win32" or not (cards := _nvidia_cards()):
        return
    capability, driver = max(cards)
    if capability < _CUDA_NEEDS[0]:
        print("Your NVIDIA card is too old for PyTorch, so the CPU will be used.")
    elif driver < _CUDA_NEEDS[1]:
        print(f"The CPU will be used: your NVIDIA card needs driver {_CUDA_NEEDS[1]} or newer.")
    else:
        print("Installing the PyTorch that uses your NVIDIA card.", flush=True)
        if not install_torch(python, CUDA):
            print("That failed, so the CPU will be used.")


def ensure(venv: Path) -> Path:
    """Its Python, once that runs and has pip."""
    python = _python_in(venv)
    if not _is_new_enough(python):
        _create(venv)
    elif not succeeds(python, "-m", "pip", "--version"):
        succeeds(python, "-m", "ensurepip")  # an interrupted first run, or another tool's venv
    return python


def prepare(*, dev: bool, root: Path = ROOT) -> Path:
    """The environment's Python, with the project installed, and its test tools if `dev`."""
    venv = within_path_limit(root / ".venv")
    python = _python_in(venv)
    # An editable install remembers its folder, so a moved checkout is installed again.
    inputs = hashlib.sha256(os.fsencode(root) + (root / "pyproject.toml").read_bytes()).hexdigest()
    stamps = [f"{_STAMP_FORMAT} {inputs} {extent}" for extent in ("dev", "dev" if dev else "app")]
    stamp = venv / "deg-desk.stamp"
    if shutil.which(str(python)) and stamp.exists() and stamp.read_text() in stamps:
        return python
    ensure(venv)
    print("Installing DEG Desk and its libraries; the first time takes some minutes.", flush=True)
    _install_torch_for_card(python)
    install = [str(python), "-m", "pip", "install", "--editable", ".[ocr,dev]" if dev else ".[ocr]"]
    if subprocess.run(install, cwd=root).returncode:
        sys.exit("The install failed; see pip's message above, then run this again.")
    stamp.write_text(stamps[-1])
    return python


def hand_over(python: Path, *arguments: str) -> None:
    """Becomes that Python, so that signals and the exit status are its own."""
    command = [str(python), *arguments]
    if os.name == "nt":  # exec there returns to the shell at once
        sys.exit(subprocess.run(command).returncode)
    os.execv(command[0], command)
