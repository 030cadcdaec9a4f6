#!/usr/bin/env python3
"""Builds this system's installers, in an environment of their own."""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import environment
from environment import ROOT
from installers.recipe import EXTRAS, Recipe

_PYINSTALLER = "pyinstaller>=6.16,<7"
_OPENCV = "opencv-python-headless>=5.1"
"""Earlier wheels for macOS hold FFmpeg, x264 and x265 under the GPL."""
_TOOLS = {"linux": ("dpkg-deb", "objdump", "tar", "zstd"), "win32": ("makensis",)}


def _recipe() -> Recipe:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--cuda", action="store_true", help="with the PyTorch that uses NVIDIA cards")
    add("--with-models", action="store_true", help="with the default models, to work offline")
    add("--out", type=Path, default=ROOT / "dist", metavar="DIR", help="default: dist")
    add("--work", type=Path, default=ROOT / "build", metavar="DIR", help="default: build")
    add("--homepage", default="", metavar="URL", help="where users will find the downloads")
    add("--maintainer", default="DEG Desk", metavar="NAME", help="as the packages name them")
    args = parser.parse_args()
    if args.cuda and sys.platform == "darwin":
        parser.error("there is no CUDA for macOS; the usual build uses Apple's GPU")
    return Recipe(
        cuda=args.cuda,
        with_models=args.with_models,
        out=args.out.resolve(),
        work=args.work.resolve() / ("cuda" if args.cuda else "cpu"),
        homepage=args.homepage,
        maintainer=args.maintainer,
    )


def _pip(python: Path, *arguments: str | Path) -> None:
    if subprocess.run([str(python), "-m", "pip", *map(str, arguments)]).returncode:
        sys.exit("pip failed; see its message above.")


def _wheel(python: Path, work: Path) -> Path:
    """From a copy, because setuptools would add whatever an earlier build left in the checkout."""
    source = work / "source"
    shutil.rmtree(source, ignore_errors=True)
    ignored = shutil.ignore_patterns("__pycache__", ".*")
    for name in ("app", "deg", "docs", "resources"):
        shutil.copytree(ROOT / name, source / name, ignore=ignored)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    _pip(python, "wheel", "--quiet", "--no-deps", "--wheel-dir", source / "dist", source)
    return next(source.glob("dist/*.whl"))


def main() -> None:
    recipe = _recipe()
    if missing := [tool for tool in _TOOLS.get(sys.platform, ()) if not shutil.which(tool)]:
        sys.exit(f"The build needs {', '.join(missing)} on the PATH; see docs/contributing.md.")
    python = environment.ensure(environment.within_path_limit(recipe.work / "venv"))
    print(f"Installing DEG Desk and its libraries in {recipe.work}", flush=True)
    variant = environment.CUDA if recipe.cuda else "cpu"
    if sys.platform != "darwin" and not environment.install_torch(python, variant, "--no-compile"):
        sys.exit("pip failed; see its message above.")
    wheel = _wheel(python, recipe.work)
    install = ("install", "--quiet", "--no-compile")
    _pip(python, *install, "--force-reinstall", "--no-deps", wheel)
    # Compiled on this machine, OpenCV would take in whichever FFmpeg it found.
    opencv = ("--only-binary", "opencv-python-headless", _OPENCV)
    _pip(python, *install, f"{wheel}[{','.join(EXTRAS)}]", _PYINSTALLER, *opencv)
    command = [str(python), "-m", "installers", recipe.to_json()]
    sys.exit(subprocess.run(command, cwd=ROOT / "packaging").returncode)


if __name__ == "__main__":
    main()
