"""The libraries that the wheel needs, and which of their files are shipped.

They are copied whole, and not traced by PyInstaller. transformers, torch and RapidOCR import
modules by computed names and read their own source, so a trace takes minutes and still misses some.
"""

from __future__ import annotations

import os
import py_compile
import re
import sys
from collections.abc import Iterable, Iterator
from importlib import metadata
from importlib.util import cache_from_source, find_spec
from pathlib import Path, PurePosixPath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_NEVER_USED = {"setuptools", "triton"}
"""torch asks for them, to compile extensions and kernels."""
_TRACED = re.compile(r"(deg|deg_app|PySide6|shiboken6)/")
"""PyInstaller's hooks take only the Qt modules that the window imports."""
_DEAD_WEIGHT = re.compile(
    r"""\.\./ | .*/(tests|__pycache__)/ | .*\.(a|c|cmake|cpp|cuh|h|hpp|lib|pxd|pyx)$
    | .*\.dist-info/direct_url\.json
    | .*\.dist-info/licenses/  # They are in the notices, and some paths are too long for Windows.
    | torch/(include/ | test/ | bin/(?!torch_shm_manager) | lib/.*(test|_compiler|custom_ops))
    | cv2/opencv_videoio_ffmpeg  # On Windows it is loaded only to read a video.
    | onnxruntime/capi/libonnxruntime\.so  # its Python module has a copy built in
    """,
    re.VERBOSE,
)
_NATIVE = re.compile(r".*(\.(so(\.\d+)*|dylib|dll|pyd)|/torch_shm_manager)$")
_UNWANTED_STANDARD = {
    *("antigravity", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "test", "this", "venv"),
    *("_tkinter", "tkinter", "turtle", "turtledemo", "_curses", "_curses_panel", "curses"),
    *("_crypt", "crypt", "distutils", "nis", "ossaudiodev", "spwd"),
    *("_dbm", "_gdbm", "readline"),  # They would bring libraries under the GPL.
}


def needed_by(requirement: str) -> list[metadata.Distribution]:
    """It, and all that it needs on this system, in name order."""
    found: dict[str, metadata.Distribution] = {}
    seen: set[tuple[str, str]] = set()
    waiting = [Requirement(requirement)]
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        for extra in ("", *wanted.extras):
            if name in _NEVER_USED or (name, extra) in seen:
                continue
            seen.add((name, extra))
            found[name] = metadata.distribution(name)
            needs = map(Requirement, found[name].requires or ())
            waiting += [n for n in needs if not n.marker or n.marker.evaluate({"extra": extra})]
    return [found[name] for name in sorted(found)]


def _files(libraries: Iterable[metadata.Distribution]) -> Iterator[tuple[str, Path]]:
    for library in libraries:
        for file in library.files or ():
            yield file.as_posix(), Path(str(library.locate_file(file)))


def is_copied(name: str) -> bool:
    return not (_TRACED.match(name) or _DEAD_WEIGHT.match(name) or name.endswith(".pyc"))


def is_native(name: str) -> bool:
    return bool(_NATIVE.match(name))


def copied_files(libraries: Iterable[metadata.Distribution]) -> dict[str, Path]:
    """By their path in the bundle."""
    return {name: path for name, path in _files(libraries) if is_copied(name) and path.is_file()}


def own_modules() -> list[str]:
    """All of them, as some are imported only by name."""
    names = (name for name, _ in _files([metadata.distribution("deg-desk")]))
    sources = [name for name in names if _TRACED.match(name) and name.endswith(".py")]
    modules = [name[:-3].replace("/", ".").removesuffix(".__init__") for name in sources]
    return [name for name in modules if not name.endswith("__main__")]


def untraced_modules(copied: Iterable[str]) -> list[str]:
    tops = {PurePosixPath(name).parts[0] for name in copied}
    names = {top.partition(".")[0] for top in tops if not top.endswith(".dist-info")}
    return sorted(names | _NEVER_USED | _UNWANTED_STANDARD)


def standard_modules() -> list[str]:
    """With no trace of the libraries, nothing says which of Python's modules they import."""
    folder = Path(os.__file__).parent
    names = set(sys.stdlib_module_names - _UNWANTED_STANDARD)
    for package in list(names):
        for path in (folder / package).rglob("*.py"):
            parts = path.relative_to(folder).with_suffix("").parts
            if not {"test", "__main__"} & {*parts}:
                names.add(".".join(parts).removesuffix(".__init__"))
    return sorted(name for name in names if "." in name or find_spec(name))


def bytecode(copied: dict[str, Path], cache: Path) -> dict[str, Path]:
    """An installed program cannot write its own, and installers change files' times."""
    compiled = {}
    for name, source in copied.items():
        if not name.endswith(".py"):
            continue
        place = Path(cache_from_source(name)).as_posix()
        target = cache / place
        if not target.exists() or target.stat().st_mtime < source.stat().st_mtime:
            unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
            py_compile.compile(str(source), str(target), name, quiet=2, invalidation_mode=unchecked)
        if target.exists():  # A library may hold a file for a later Python.
            compiled[place] = target
    return compiled
