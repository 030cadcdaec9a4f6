"""Keeps libraries under the GPL out of the bundle, as its terms would then cover all of it."""

from __future__ import annotations

import mmap
import re
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path, PurePath

from .notices import stated_licence

_NAMES = re.compile(
    r"""(lib)?(x26[45] | xvidcore | postproc | vidstab | rubberband | fftw3f? | jbig(2dec)?
    | readline | gdbm(_compat)? | mupdf | poppler
    | qt6?(charts | datavisualization | graphs | lottie | quick3d | quicktimeline
      | virtualkeyboard | waylandcompositor)[a-z]*
    )([-._\d]|$)""",
    re.VERBOSE | re.IGNORECASE,
)
_MARKS = {
    b" license: GPL version": "FFmpeg built with --enable-gpl",
    b" license: nonfree": "FFmpeg built with --enable-nonfree",
    b"H.264/MPEG-4 AVC codec - Copy": "x264",
    b"H.265/HEVC codec - Copyright": "x265",
}
"""What these say of themselves, whichever file they are linked into."""
_GPL = re.compile(r"\bA?GPL|GNU (Affero )?General Public")
_OTHER_TERMS = re.compile(r"LGPL|Lesser|Library|Apache|BSD|MIT|MPL|Mozilla|(?i:exception)")


def check(binaries: Mapping[str, Path], libraries: Iterable[metadata.Distribution]) -> None:
    """Ends the build if there is one. `binaries` are by their path in the bundle."""
    found = [f"{name}: {why}" for name, path in binaries.items() if (why := _fault(name, path))]
    for library in libraries:
        if _is_gpl(licence := stated_licence(library).partition("\n")[0]):
            found.append(f"{library.name}: {licence}")
    if found:
        lines = ["These are under the GPL, and cannot be shipped:", *sorted(found)]
        raise SystemExit("\n  ".join(lines))


def _is_gpl(licence: str) -> bool:
    """Unless other terms are offered in its place."""
    parts = licence.split(" AND ")
    return any(_GPL.search(part) and not _OTHER_TERMS.search(part) for part in parts)


def _fault(name: str, path: Path) -> str | None:
    if _NAMES.match(PurePath(name).name):
        return "known by its name"
    if not path.stat().st_size:
        return None
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return next(
            (f"holds {what}" for mark, what in _MARKS.items() if data.find(mark) >= 0), None
        )
