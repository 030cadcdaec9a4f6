"""The checkout's `.venv`: made on first use, and brought up to date when its inputs change."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MINIMUM_PYTHON = (3, 11)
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
    venv = root / ".venv"
    python = _python_in(venv)
    # An editable install remembers its folder, so a moved checkout is installed again.
    inputs = hashlib.sha256(os.fsencode(root) + (root / "pyproject.toml").read_bytes()).hexdigest()
    stamps = [f"{_STAMP_FORMAT} {inputs} {extent}" for extent in ("dev", "dev" if dev else "app")]
    stamp = venv / "deg-desk.stamp"
    if shutil.which(str(python)) and stamp.exists() and stamp.read_text() in stamps:
        return python
    ensure(venv)
    print("Installing DEG Desk and its libraries; the first time takes some minutes.", flush=True)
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
