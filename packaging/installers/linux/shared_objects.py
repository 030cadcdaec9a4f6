"""Which shared libraries the Linux bundle carries, and which it leaves to the system."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import PurePosixPath

Entry = tuple[str, str, str]
"""As PyInstaller lists a file: its path in the bundle, its source or link target, and its kind."""

_XCB = ("glx", "randr", "render", "shape", "shm", "sync", "xfixes", "xkb")
SYSTEM = {
    **dict.fromkeys(("ld-linux-x86-64", "ld-linux-aarch64", "libc", "libdl", "libm"), "libc6"),
    **dict.fromkeys(("libmvec", "libpthread", "libresolv", "librt", "libutil"), "libc6"),
    **dict.fromkeys(("libglib-2.0", "libgthread-2.0"), "libglib2.0-0"),
    **{f"libxcb-{name}": f"libxcb-{name}{int(name in ('sync', 'xkb'))}" for name in _XCB},
    "libEGL": "libegl1",
    "libGL": "libgl1",
    "libX11": "libx11-6",
    "libX11-xcb": "libx11-xcb1",
    "libdbus-1": "libdbus-1-3",
    "libfontconfig": "libfontconfig1",
    "libfreetype": "libfreetype6",
    "libgcc_s": "libgcc-s1",
    "libstdc++": "libstdc++6",
    "libwayland-client": "libwayland-client0",
    "libwayland-cursor": "libwayland-cursor0",
    "libwayland-egl": "libwayland-egl1",
    "libxcb": "libxcb1",
    "libxkbcommon": "libxkbcommon0",
    "libxkbcommon-x11": "libxkbcommon-x11-0",
    "libz": "zlib1g",
    "libzstd": "libzstd1",
}
"""With their Debian packages. A copy would be older than the drivers that load beside it."""

_QT_PLUGINS = re.compile(
    r"""iconengines/ | imageformats/libq(svg|jpeg|gif|ico)\.
    | platforminputcontexts/lib(compose|ibus)
    | platforms/libq(xcb|wayland|offscreen) | platformthemes/libqxdgdesktopportal
    | wayland-decoration-client/ | wayland-shell-integration/libxdg-shell""",
    re.VERBOSE,
)
"""A desktop's. GTK's theme is left out, as it would bring all of GTK."""
_DRIVER = re.compile(r"libcuda\.|libnvidia-")


@cache
def _headers(path: str) -> str:
    command = ["objdump", "--private-headers", path]
    return subprocess.run(command, capture_output=True, text=True).stdout


def _needs(path: str) -> list[str]:
    """The libraries that it names itself; ldd would add what those need on this machine."""
    return re.findall(r"NEEDED +(\S+)", _headers(path))


def oldest_glibc(paths: Iterable[str]) -> str:
    """The first C library that has all that they use, which may be older than this machine's."""
    versions = (each for path in paths for each in re.findall(r" GLIBC_2\.(\d+)", _headers(path)))
    return f"2.{max(map(int, versions))}"


def _stem(library: str) -> str:
    return library.partition(".so")[0]


def _is_wanted_for_itself(name: str) -> bool:
    if name.startswith("PySide6/Qt/plugins/"):
        return bool(_QT_PLUGINS.match(name.removeprefix("PySide6/Qt/plugins/")))
    if "/" in name:
        return not name.startswith("PySide6/Qt/lib/")
    return name.startswith("libpython") or not name.startswith("lib")


def prune(binaries: list[Entry]) -> tuple[list[Entry], set[str]]:
    """The binaries that can be loaded, and the Debian packages that have the rest."""
    files = [entry for entry in binaries if entry[2] != "SYMLINK"]
    by_name = {PurePosixPath(entry[0]).name: entry for entry in files}
    waiting = [entry for entry in files if _is_wanted_for_itself(entry[0])]
    kept, packages, missing = set(waiting), set(), []
    while waiting:
        name, source, _ = waiting.pop()
        for need in _needs(source):
            if _stem(need) in SYSTEM:
                packages.add(SYSTEM[_stem(need)])
            elif _DRIVER.match(need):
                continue
            elif need not in by_name:
                if not name.startswith("nvidia/"):  # Its plugins for clusters go unused.
                    missing.append(f"{need} (for {name})")
            elif by_name[need] not in kept:
                kept.add(by_name[need])
                waiting.append(by_name[need])
    if missing:
        raise SystemExit(f"Install these libraries and build again: {', '.join(sorted(missing))}")
    return sorted(kept), packages


def without_broken_links(entries: list[Entry], kept: list[Entry]) -> list[Entry]:
    """PyInstaller links to the libraries in subfolders from the top one."""
    targets = {entry[0] for entry in kept}
    return [entry for entry in entries if entry[2] != "SYMLINK" or entry[1] in targets]
