"""The Windows installer."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from ..recipe import NOTICES, Recipe


def wrap(recipe: Recipe, version: str) -> list[Path]:
    product = recipe.out / f"{recipe.name}-{version}-windows-x64-setup.exe"
    _sign(*recipe.frozen.glob("*.exe"))
    facts = {
        "VERSION": version,
        "PUBLISHER": recipe.maintainer,
        "FILES": recipe.frozen / "*",
        "NOTICES": recipe.work / NOTICES,
        "ICON": recipe.icons / "deg-desk.ico",
        "PRODUCT": product,
    }
    defines = [f"-D{name}={value}" for name, value in facts.items()]
    script = Path(__file__).with_name("installer.nsi")
    subprocess.run(["makensis", "-V2", "-WX", *defines, script], check=True)
    _sign(product)
    return [product]


def _sign(*files: Path) -> None:
    """With the certificate in the user's store that has the thumbprint `DEG_SIGN_IDENTITY`."""
    if thumbprint := os.environ.get("DEG_SIGN_IDENTITY"):
        command = ["signtool", "sign", "/fd", "sha256", "/sha1", thumbprint]
        if server := os.environ.get("DEG_TIMESTAMP_URL"):
            command += ["/tr", server, "/td", "sha256"]
        subprocess.run([*command, *files], check=True)
