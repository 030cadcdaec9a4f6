"""The system libraries that Qt needs on Linux and that its wheel does not bring."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# A library's file name, up to ".so": its package on Debian and on Arch.
_PACKAGES = {
    "libEGL": ("libegl1", "libglvnd"),
    "libGL": ("libgl1", "libglvnd"),
    "libX11": ("libx11-6", "libx11"),
    "libX11-xcb": ("libx11-xcb1", "libx11"),
    "libdbus-1": ("libdbus-1-3", "dbus"),
    "libfontconfig": ("libfontconfig1", "fontconfig"),
    "libfreetype": ("libfreetype6", "freetype2"),
    "libglib-2.0": ("libglib2.0-0", "glib2"),
    "libgthread-2.0": ("libglib2.0-0", "glib2"),
    "libxcb-cursor": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-render-util": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-util": ("libxcb-util1", "xcb-util"),
    "libxkbcommon-x11": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libz": ("zlib1g", "zlib"),
}
_FONTS = {
    "apt-get": "fonts-dejavu-core",
    "dnf": "dejavu-sans-fonts",
    "zypper": "dejavu-fonts",
    "pacman": "ttf-dejavu",
}
_FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")


def missing_libraries(python: Path, *, window: bool) -> list[str]:
    """Asks ldd, because Qt blames libxcb-cursor whichever library is missing."""
    needed = ["lib/libQt6Widgets.so.6", "plugins/platforms/libqoffscreen.so"]
    needed += ["plugins/platforms/libqxcb.so"] * window
    venv = python.parent.parent
    files = [str(p) for name in needed for p in venv.glob(f"lib/*/site-packages/PySide6/Qt/{name}")]
    if not files or not shutil.which("ldd"):
        return []
    english = {**os.environ, "LC_ALL": "C"}
    report = subprocess.run(["ldd", *files], capture_output=True, text=True, env=english).stdout
    return sorted(set(re.findall(r"(\S+) => not found", report)))


def _has_fonts() -> bool:
    if shutil.which("fc-list"):
        return bool(subprocess.run(["fc-list"], capture_output=True).stdout)
    return any(any(Path(folder).expanduser().rglob("*.[ot]t[fc]")) for folder in _FONT_FOLDERS)


def install_commands(manager: str, libraries: list[str], *, fonts: bool) -> list[list[str]]:
    packages = {_FONTS[manager]} if fonts else set()
    for library in libraries:
        name, _, version = library.partition(".so.")
        usual = (name.lower() + version, "libxcb" if name.startswith("libxcb") else name.lower())
        debian, arch = _PACKAGES.get(name, usual)
        # RPM's tools find a package by the library that it provides.
        packages.add({"apt-get": debian, "pacman": arch}.get(manager, f"{library}()(64bit)"))
    if manager == "pacman":
        return [["pacman", "-S", "--needed", "--noconfirm", *sorted(packages)]]
    install = [manager, "install", "-y", *sorted(packages)]
    return [["apt-get", "update"], install] if manager == "apt-get" else [install]


def ensure(python: Path, *, window: bool) -> None:
    """Installs what is missing where that is allowed; otherwise exits with the command to run."""
    if sys.platform != "linux":
        return
    libraries, fonts = missing_libraries(python, window=window), not _has_fonts()
    if not libraries and not fonts:
        return
    lack = "Qt needs what this system lacks: " + ", ".join(libraries + ["a font"] * fonts) + "."
    manager = next(filter(shutil.which, _FONTS), None)
    if manager is None:
        sys.exit(f"{lack} Install them with your package manager, then run this again.")
    sudo = ["sudo"] * (os.geteuid() != 0)
    commands = [sudo + command for command in install_commands(manager, libraries, fonts=fonts)]
    line = " && ".join(map(shlex.join, commands))
    if not sudo or (shutil.which("sudo") and sys.stdin.isatty()):
        print(f"{lack} Running: {line}", flush=True)
        # One broken source fails `apt-get update`, yet the install may well work.
        statuses = [subprocess.run(command).returncode for command in commands]
        if statuses[-1] == 0 and not missing_libraries(python, window=window):
            return
    sys.exit(f"{lack} Install them, then run this again:\n\n    {line}\n")
