"""The `.deb` and the portable archive."""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
import subprocess
from datetime import date
from pathlib import Path
from string import Template
from xml.sax.saxutils import escape

from ..recipe import NOTICES, Recipe

DEPENDS = "depends.txt"
"""In the work folder: the packages that have the libraries which the bundle leaves out."""

_HERE = Path(__file__).parent
_APP_ID = "local.deg_desk.desk"
"""AppStream wants a reversed domain name, and the project has no domain."""
_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
_ZSTD_LEVEL = 6


def wrap(recipe: Recipe, version: str) -> list[Path]:
    return [deb(recipe, version), archive(recipe, version)]


def deb(recipe: Recipe, version: str) -> Path:
    """It has no scripts: Debian's triggers refresh the menus, and nothing touches users' files."""
    root = recipe.work / "deb"
    shutil.rmtree(root, ignore_errors=True)
    _link_tree(recipe.frozen, root / "usr/lib/deg-desk")
    (root / "usr/bin").mkdir()
    for command in ("deg", "deg-desk"):
        (root / "usr/bin" / command).symlink_to(f"../lib/deg-desk/{command}")
    for place, content in _shared_files(recipe, version).items():
        _write(root / "usr/share" / place, content)

    files = sorted(path for path in root.rglob("*") if path.is_file() and not path.is_symlink())
    sums = "".join(f"{_md5(path)}  {path.relative_to(root)}\n" for path in files)
    kibibytes = sum(path.stat().st_size // 1024 + 1 for path in files)
    architecture = _ARCHITECTURES[platform.machine()]
    _write(root / "DEBIAN/md5sums", sums.encode())
    _write(root / "DEBIAN/control", _control(recipe, version, architecture, kibibytes).encode())
    product = recipe.out / f"{recipe.name}_{version}_{architecture}.deb"
    options = ["--root-owner-group", "-Zzstd", f"-z{_ZSTD_LEVEL}"]
    subprocess.run(["dpkg-deb", *options, "--build", root, product], check=True)
    return product


def archive(recipe: Recipe, version: str) -> Path:
    stem = f"{recipe.name}-{version}-linux-{platform.machine()}"
    root = recipe.work / "archive"
    shutil.rmtree(root, ignore_errors=True)
    _link_tree(recipe.frozen, root / stem)
    shutil.copyfile(recipe.work / NOTICES, root / stem / NOTICES)
    product = recipe.out / f"{stem}.tar.zst"
    options = ["--owner=0", "--group=0", "--sort=name", "-I", f"zstd -T0 -{_ZSTD_LEVEL}"]
    subprocess.run(["tar", *options, "-cf", product, "-C", root, stem], check=True)
    return product


def _shared_files(recipe: Recipe, version: str) -> dict[str, bytes]:
    """By their path under /usr/share."""
    link = f'<url type="homepage">{escape(recipe.homepage)}</url>' if recipe.homepage else ""
    facts = {"id": _APP_ID, "version": version, "date": date.today(), "homepage": link}
    metainfo = Template((_HERE / "metainfo.xml").read_text("utf-8")).substitute(facts)
    sources = {
        "applications/deg-desk.desktop": _HERE / "deg-desk.desktop",
        "mime/packages/deg-desk.xml": _HERE / "mime.xml",
        "icons/hicolor/scalable/apps/deg-desk.svg": recipe.icons / "deg-desk.svg",
        "icons/hicolor/256x256/apps/deg-desk.png": recipe.icons / "deg-desk.png",
        f"doc/{recipe.name}/copyright": recipe.work / NOTICES,
    }
    contents = {place: path.read_bytes() for place, path in sources.items()}
    return {**contents, f"metainfo/{_APP_ID}.metainfo.xml": metainfo.encode()}


def _control(recipe: Recipe, version: str, architecture: str, kibibytes: int) -> str:
    libraries = (recipe.work / DEPENDS).read_text().splitlines()
    runs_on = "an NVIDIA card, if there is one" if recipe.cuda else "the CPU"
    models = "are included" if recipe.with_models else "are downloaded on request"
    fields = {
        "Package": recipe.name,
        "Version": version,
        "Architecture": architecture,
        "Maintainer": recipe.maintainer,
        "Installed-Size": kibibytes,
        "Depends": ", ".join([*libraries, "ca-certificates", "fonts-dejavu-core"]),
        # Qt opens a saved file or its folder with xdg-open.
        "Recommends": "desktop-file-utils, hicolor-icon-theme, shared-mime-info, xdg-utils",
        # One edition takes the place of another. dpkg would not do that for a virtual package.
        **dict.fromkeys(("Conflicts", "Replaces"), ", ".join(recipe.other_names)),
        "Section": "text",
        "Priority": "optional",
        "Homepage": recipe.homepage,
        "Description": "fill a form from a document with a local model\n"
        " DEG Desk fills a JSON Schema from a document, and highlights every value in\n"
        " the text beside its confidence. Nothing leaves the computer.\n .\n"
        f" This edition runs on {runs_on}.\n The models {models}.",
    }
    return "".join(f"{name}: {value}\n" for name, value in fields.items() if value)


def _link_tree(source: Path, target: Path) -> None:
    shutil.copytree(source, target, symlinks=True, copy_function=os.link)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "md5").hexdigest()
