"""PyInstaller's description of the bundle, for every system. `packaging/build.py` runs it."""

import os
import sys
from importlib import metadata
from pathlib import Path, PurePosixPath

sys.path.append(str(Path(SPECPATH).parent))

from deg.registry import DEFAULT_MODEL, find_model, locate
from deg.registry.store import BUNDLED_MODELS
from installers import gpl, libraries, macos
from installers.linux import DEPENDS, shared_objects
from installers.notices import notices
from installers.recipe import EXTRAS, HERE, NOTICES, Recipe

recipe = Recipe.from_json(sys.argv[-1])
needed = libraries.needed_by(f"deg-desk[{','.join(EXTRAS)}]")
copied = libraries.copied_files(needed)
native = {name: path for name, path in copied.items() if libraries.is_native(name)}

analysis = Analysis(
    [str(HERE / "launchers/command.py"), str(HERE / "launchers/window.py")],
    binaries=[(str(path), str(PurePosixPath(name).parent)) for name, path in native.items()],
    hiddenimports=libraries.own_modules() + libraries.standard_modules(),
    excludes=libraries.untraced_modules(copied) + ["PySide6.QtNetwork"],
)
# Qt's hook takes the plugin for an on-screen keyboard, which is under the GPL.
binaries = [entry for entry in analysis.binaries if "virtualkeyboard" not in entry[0].lower()]
datas = analysis.datas
from_system = []
if sys.platform == "linux":
    links = [entry for entry in binaries if entry[2] == "SYMLINK"]
    binaries, packages = shared_objects.prune(binaries)
    datas = shared_objects.without_broken_links(datas + links, binaries)
    glibc = shared_objects.oldest_glibc(source for _, source, _ in binaries)
    depends = [f"libc6 (>= {glibc})", *sorted(packages - {"libc6"})]
    (recipe.work / DEPENDS).write_text("\n".join(depends))
    from_system = [Path(source) for _, source, _ in binaries if not source.startswith(sys.prefix)]
gpl.check({name: Path(path) for name, path, kind in binaries if kind != "SYMLINK"}, needed)

files = {name: path for name, path in copied.items() if name not in native}
files |= libraries.bytecode(copied, recipe.work / "bytecode")
credited = [*needed, metadata.distribution("pyinstaller")]  # for its bootloader
for name, text in {NOTICES: notices(credited, from_system), "homepage": recipe.homepage}.items():
    files[name] = recipe.work / name
    files[name].write_text(text, "utf-8")
for part in find_model(DEFAULT_MODEL).parts if recipe.with_models else ():
    folder = locate(part)
    for file in part.files:
        files[f"{BUNDLED_MODELS}/{part.revision}/{file.name}"] = (folder / file.name).resolve()
datas = datas + [(os.path.normpath(name), str(path), "DATA") for name, path in files.items()]

modules = PYZ(analysis.pure)


def program(name, other_launcher, **options):
    return EXE(
        modules,
        [script for script in analysis.scripts if script[0] != other_launcher],
        name=name,
        exclude_binaries=True,
        upx=False,
        icon=str(recipe.icons / "deg-desk.ico") if sys.platform == "win32" else None,
        codesign_identity=os.environ.get(macos.IDENTITY) or None,
        **options,
    )


folder = COLLECT(
    program("deg", "window", console=True),
    # macOS names a double-clicked file in an event, which this turns into an argument.
    program("deg-desk", "command", console=False, argv_emulation=sys.platform == "darwin"),
    binaries,
    datas,
    name=recipe.frozen.name,
    upx=False,
)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=macos.APP,
        icon=str(recipe.icons / "deg-desk.icns"),
        bundle_identifier=macos.BUNDLE_ID,
        version=metadata.version("deg-desk"),
        info_plist=macos.INFO,
    )
