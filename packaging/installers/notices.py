"""The licences and credits of everything in the bundle, as one text."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from deg.registry import DEFAULT_MODEL, find_model

from .recipe import HERE

_LICENCE_FILE = re.compile(r"(.*/)?(licen[cs]e|copying|notice|thirdpartynotices)[^/]*$", re.I)
_LGPL = """\
These are used under the GNU Lesser General Public License, whose versions are printed below. They
are unchanged. Each is in files of its own in the package named, and you may replace those.

Qt, PySide6 and Shiboken, under version 3, in PySide6 and shiboken6
    https://download.qt.io/official_releases/
    Qt's own credits are at https://doc.qt.io/qt-6/licenses-used-in-qt.html
libheif and libde265, under version 3, in pi_heif
    https://github.com/strukturag/libheif and https://github.com/strukturag/libde265
python-stdnum, under version 2.1 or later, in stdnum (delete its __pycache__ folders after an edit)
    https://arthurdejong.org/python-stdnum/
GEOS, under version 2.1, in shapely
    https://libgeos.org/
FFmpeg, under version 2.1 or later, in opencv-python-headless on Linux and macOS
    https://ffmpeg.org/releases/
libquadmath, under version 2.1 or later, in numpy and opencv-python-headless on Linux
    https://gcc.gnu.org/
libiconv, under version 2.1, compiled into lxml
    https://www.gnu.org/software/libiconv/ and https://lxml.de/"""


def notices(libraries: Iterable[metadata.Distribution], from_system: Iterable[Path]) -> str:
    """`from_system` are the shared libraries that were taken from the build machine."""
    sections = [
        ("Models", _models()),
        ("Libraries under the LGPL, and their source", _LGPL),
        (f"Python {sys.version.split()[0]}", _python_licence()),
        *(_library(library) for library in libraries if library.name != "deg-desk"),
        *_system_packages(from_system),
        *((path.stem, _text(path)) for path in sorted(HERE.glob("licences/*.txt"))),
    ]
    rule = "=" * 80
    blocks = [f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in sections]
    return "\n".join(["DEG Desk includes the following work by others.\n", *blocks])


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace")


def _models() -> str:
    parts = find_model(DEFAULT_MODEL).parts
    card = _text(HERE.parents[1] / "docs/model-card.md")
    credits = card.partition("## Data")[2].partition("\n## ")[0].splitlines()
    return "\n".join(
        [
            "The default model is these, unchanged, whether they are included or downloaded:\n",
            *(f"https://huggingface.co/{part.repo}  {part.licence}" for part in parts),
            "",
            _text(HERE.parents[1] / "resources/NOTICE.txt"),
            "The model card gives the data as follows.",
            *credits,
        ]
    )


def _python_licence() -> str:
    places = [Path(os.__file__).parent / "LICENSE.txt", Path(sys.base_prefix, "LICENSE.txt")]
    return _text(next(filter(Path.exists, places), places[0]))


def stated_licence(library: metadata.Distribution) -> str:
    facts = library.metadata
    classifiers = facts.get_all("Classifier") or ()
    kinds = [each.rpartition(" :: ")[2] for each in classifiers if each.startswith("License")]
    stated = facts.get("License-Expression") or facts.get("License")
    return stated if stated and stated != "UNKNOWN" else ", ".join(kinds)


def _library(library: metadata.Distribution) -> tuple[str, str]:
    files = [
        Path(str(library.locate_file(file)))
        for file in library.files or ()
        if file.suffix not in (".py", ".pyc")
        and (_LICENCE_FILE.match(file.as_posix()) or ".dist-info/licenses/" in file.as_posix())
    ]
    texts = dict.fromkeys(_text(path).strip() for path in files if path.is_file())
    stated = f"Licence: {stated_licence(library)}"
    return f"{library.name} {library.version}", "\n\n".join([stated, *texts])


def _system_packages(paths: Iterable[Path]) -> Iterator[tuple[str, str]]:
    patterns = [f"*/{path.name}" for path in paths]
    if not patterns or not shutil.which("dpkg"):
        return
    owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True).stdout
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        if (path := Path("/usr/share/doc", package, "copyright")).is_file():
            yield package, _text(path)
