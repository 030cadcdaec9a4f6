"""The second half of `packaging/build.py`, which runs in the build's environment."""

from __future__ import annotations

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from . import icons, linux, macos, windows
from .recipe import HERE, Recipe


def _freeze(recipe: Recipe) -> None:
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"]
    command += ["--distpath", str(recipe.frozen.parent), "--workpath", str(recipe.work / "cache")]
    subprocess.run([*command, str(HERE / "deg-desk.spec"), "--", recipe.to_json()], check=True)


def build(recipe: Recipe) -> list[Path]:
    os.umask(0o022)  # Every user of the machine must be able to read what is installed.
    recipe.out.mkdir(parents=True, exist_ok=True)
    icons.draw(recipe.icons)
    if recipe.with_models:
        fetch = "from deg.cli.main import main; raise SystemExit(main(['models', 'download']))"
        subprocess.run([sys.executable, "-c", fetch], check=True)
    print("Freezing", flush=True)
    _freeze(recipe)
    print("Compressing", flush=True)
    system = {"linux": linux, "darwin": macos, "win32": windows}[sys.platform]
    return system.wrap(recipe, version("deg-desk"))


if __name__ == "__main__":
    try:
        products = build(Recipe.from_json(sys.argv[1]))
    except subprocess.CalledProcessError as error:
        sys.exit(f"{Path(error.cmd[0]).name} failed; see its message above.")
    for product in products:
        print(f"{product}  {product.stat().st_size / 1e6:,.0f} MB")
