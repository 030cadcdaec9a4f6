"""The `.dmg`. PyInstaller has made the application, and signed it if it was given an identity."""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
from pathlib import Path

from .recipe import NOTICES, Recipe

APP = "DEG Desk.app"
BUNDLE_ID = "local.deg-desk.desk"
IDENTITY = "DEG_SIGN_IDENTITY"
"""The variable that names a Developer ID Application certificate in the keychain."""
_NOTARY_PROFILE = "DEG_NOTARY_PROFILE"
"""The variable that names what `notarytool store-credentials` stored."""
_PROJECT_TYPE = "local.deg-desk.project"

INFO = {
    "CFBundleExecutable": "deg-desk",
    "LSApplicationCategoryType": "public.app-category.productivity",
    "LSBackgroundOnly": False,
    "LSMinimumSystemVersion": "15.0",  # as OpenCV's first wheel without GPL libraries needs
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "DEG Desk project",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_PROJECT_TYPE],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _PROJECT_TYPE,
            "UTTypeDescription": "DEG Desk project",
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": ["deg"]},
        }
    ],
}


def wrap(recipe: Recipe, version: str) -> list[Path]:
    root = recipe.work / "dmg"
    shutil.rmtree(root, ignore_errors=True)
    root.mkdir()
    (recipe.frozen.parent / APP).rename(root / APP)
    (root / "Applications").symlink_to("/Applications")
    shutil.copyfile(recipe.work / NOTICES, root / NOTICES)
    product = recipe.out / f"{recipe.name}-{version}-macos-{platform.machine()}.dmg"
    options = ["-ov", "-fs", "HFS+", "-format", "ULFO", "-volname", "DEG Desk"]
    subprocess.run(["hdiutil", "create", *options, "-srcfolder", root, product], check=True)
    if identity := os.environ.get(IDENTITY):
        subprocess.run(["codesign", "--timestamp", "--sign", identity, product], check=True)
        if profile := os.environ.get(_NOTARY_PROFILE):
            submit = ["xcrun", "notarytool", "submit", product, "--keychain-profile", profile]
            subprocess.run([*submit, "--wait"], check=True)
            subprocess.run(["xcrun", "stapler", "staple", product], check=True)  # fails if refused
    return [product]
