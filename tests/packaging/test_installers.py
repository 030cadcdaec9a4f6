"""All but the freezing, which takes minutes: the release workflow tries that."""

import shutil
import subprocess
import sys
from contextlib import nullcontext
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from xml.etree import ElementTree

import pytest

from deg.project import Project
from deg.project import operations as ops

PACKAGING = Path(__file__).parents[2] / "packaging"
sys.path.append(str(PACKAGING))

from installers import gpl, icons, libraries, linux, windows  # noqa: E402
from installers.linux import shared_objects  # noqa: E402
from installers.notices import notices, stated_licence  # noqa: E402
from installers.recipe import NOTICES, Recipe  # noqa: E402


def needs(*tools):
    return pytest.mark.skipif(not all(map(shutil.which, tools)), reason=f"needs {tools}")


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    """With scripts in place of the frozen programs."""
    folder = tmp_path_factory.mktemp("a build")
    recipe = Recipe(False, False, folder, folder / "work", "", "DEG Desk")
    (recipe.frozen / "_internal").mkdir(parents=True)
    (recipe.frozen / "_internal/libfoo.so").touch()
    for name in ("deg", "deg-desk"):
        (recipe.frozen / name).write_text(f"#!/bin/sh\necho {name}\n")
        (recipe.frozen / name).chmod(0o755)
    (recipe.work / NOTICES).write_text("Credits")
    (recipe.work / linux.DEPENDS).write_text("libc6 (>= 2.35)\nlibgl1")
    icons.draw(recipe.icons)
    return recipe


def test_a_recipe_reaches_the_next_process_whole(recipe):
    assert Recipe.from_json(recipe.to_json()) == recipe


@needs("dpkg-deb")
def test_the_deb_has_commands_a_menu_entry_and_dependencies(recipe, tmp_path):
    edition = replace(recipe, cuda=True, with_models=True, homepage="https://example.org/?a&b")
    deb = linux.deb(edition, "1.2.3")
    control = output("dpkg-deb", "--field", deb)
    assert "Package: deg-desk-cuda-offline\nVersion: 1.2.3\n" in control
    assert "Depends: libc6 (>= 2.35), libgl1, " in control
    output("dpkg-deb", "--extract", deb, tmp_path)
    assert output(tmp_path / "usr/bin/deg") == "deg\n"
    share = tmp_path / "usr/share"
    assert (share / "doc/deg-desk-cuda-offline/copyright").read_text() == "Credits"
    metainfo = ElementTree.parse(next(share.glob("metainfo/*")))
    assert metainfo.findtext("url") == edition.homepage
    entry = (share / "applications" / metainfo.findtext("launchable")).read_text()
    assert f"MimeType={metainfo.findtext('provides/mediatype')};" in entry
    assert len([*share.glob("icons/hicolor/*/apps/deg-desk.*")]) == 2


@needs("dpkg")
def test_one_edition_takes_the_place_of_another(recipe, tmp_path):
    dpkg = ["dpkg", f"--root={tmp_path}", f"--log={tmp_path}/log"]
    (tmp_path / "var/lib/dpkg").mkdir(parents=True)
    for edition in (recipe, replace(recipe, cuda=True)):
        forces = "--force-depends,not-root,bad-path"
        output(*dpkg, forces, "--install", linux.deb(edition, "1.2.3"))
    assert output(*dpkg, "--get-selections").split() == ["deg-desk-cuda", "install"]


@needs("dpkg", "tar", "zstd")  # GNU's tar
def test_the_archive_unpacks_to_one_folder_that_runs(recipe, tmp_path):
    output("tar", "-xf", linux.archive(recipe, "1.2.3"), "-C", tmp_path)
    [folder] = tmp_path.glob("deg-desk-1.2.3-linux-*")
    assert output(folder / "deg-desk") == "deg-desk\n"
    assert (folder / NOTICES).read_text() == "Credits"


@needs("makensis")
def test_the_windows_script_compiles_without_a_warning(recipe, monkeypatch):
    monkeypatch.delenv("DEG_SIGN_IDENTITY", raising=False)
    [installer] = windows.wrap(recipe, "1.2.3")
    assert b'level="asInvoker"' in installer.read_bytes()


def test_the_desktop_knows_a_project_by_its_name_and_its_bytes():
    with Project.untitled() as project:
        ops.edit_schema(project, '{"properties": {}}')  # or closing would discard it
        path = project.path
    rules = ElementTree.parse(PACKAGING / "installers/linux/mime.xml")
    assert path.match(rules.find(".//{*}glob").get("pattern"))
    outer, inner = rules.findall(".//{*}match")
    for rule in (outer, inner):
        assert path.read_bytes().startswith(rule.get("value").encode(), int(rule.get("offset")))


def test_extras_are_followed_and_the_tools_of_the_build_are_not():
    plain, extended = (
        {library.name.lower() for library in libraries.needed_by(wanted)}
        for wanted in ("deg-desk", "deg-desk[serve]")
    )
    assert {"torch", "sympy"} < plain and "starlette" in extended - plain
    assert not {"pytest", "setuptools"} & extended


@pytest.mark.parametrize(
    ("name", "is_copied"),
    [
        ("transformers/models/t5/modeling_t5.py", True),
        ("torch/testing/_comparison.py", True),
        ("torch/bin/torch_shm_manager", True),
        ("torch/lib/libtorch_cpu.so", True),
        ("deg_resources/weights/ranker.safetensors", True),
        ("deg_desk-0.1.0.dist-info/METADATA", True),
        ("deg_desk-0.1.0.dist-info/direct_url.json", False),
        ("torch/bin/protoc", False),
        ("cv2/opencv_videoio_ffmpeg510_64.dll", False),
        ("numpy/_core/tests/test_einsum.py", False),
        ("PySide6/QtQml.abi3.so", False),
        ("../../../bin/torchrun", False),
    ],
)
def test_which_files_are_copied(name, is_copied):
    assert libraries.is_copied(name) == is_copied


def test_bytecode_is_used_whatever_the_time_of_its_source(tmp_path):
    source = tmp_path / "library.py"
    source.write_text("print('compiled')")
    assert len(libraries.bytecode({"library.py": source}, tmp_path)) == 1
    source.write_text("print('read again')")
    probe = f"import sys; sys.path[0] = {str(tmp_path)!r}; import library"
    assert output(sys.executable, "-c", probe) == "compiled\n"


def test_only_libraries_that_can_be_loaded_are_kept(monkeypatch):
    plugins = "PySide6/Qt/plugins"
    needs = {
        f"{plugins}/platforms/libqxcb.so": ["libxcb-cursor.so.0", "libGL.so.1"],
        f"{plugins}/platformthemes/libqgtk3.so": ["libgtk-3.so.0"],
        "torch/lib/libtorch_cuda.so": ["libcuda.so.1"],
        "libxcb-cursor.so.0": ["libxcb.so.1"],
        "libxcb.so.1": ["libXau.so.6"],
        "libgtk-3.so.0": [],
    }
    monkeypatch.setattr(shared_objects, "_needs", needs.get)
    kept, packages = shared_objects.prune([(name, name, "BINARY") for name in needs])
    names = {Path(entry[0]).name for entry in kept}
    assert names == {"libqxcb.so", "libtorch_cuda.so", "libxcb-cursor.so.0"}
    assert packages == {"libgl1", "libxcb1"}
    with pytest.raises(SystemExit, match=r"libxcb-cursor\.so\.0 \(for .*libqxcb"):
        shared_objects.prune([entry for entry in kept if "/" in entry[0]])


def test_the_package_asks_for_the_newest_c_library_that_a_binary_uses(monkeypatch):
    headers = {"a": "00 05 GLIBC_2.9\n 00 04 GLIBCXX_3.4.40", "b": "00 GLIBC_2.35\n 0 GLIBC_2.2.5"}
    monkeypatch.setattr(shared_objects, "_headers", headers.get)
    assert shared_objects.oldest_glibc(headers) == "2.35"


@pytest.mark.parametrize(
    ("name", "content", "is_refused"),
    [
        ("cv2/.dylibs/libx264.164.dylib", b"", True),
        ("pillow_heif.libs/libx265-d8690e8d.so.199", b"", True),
        ("PySide6/Qt6Charts.dll", b"", True),
        ("libreadline.so.8", b"", True),
        ("libavutil.59.dylib", b"\0libavutil license: GPL version 3 or later", True),
        ("cv2/cv2.pyd", b"x265 (build %d) - %s:%s - H.265/HEVC codec - Copyright 2013", True),
        ("libavcodec.63.dylib", b"x264 - core %d\0libavcodec license: LGPL version 2.1", False),
        ("pi_heif.libs/libde265-90fb0ce1.so.0", b"", False),
    ],
)
def test_a_binary_under_the_gpl_ends_the_build(tmp_path, name, content, is_refused):
    (tmp_path / "binary").write_bytes(content)
    with pytest.raises(SystemExit, match=name) if is_refused else nullcontext():
        gpl.check({name: tmp_path / "binary"}, [])


@pytest.mark.parametrize(
    ("fact", "is_refused"),
    [
        ("License-Expression: AGPL-3.0-only", True),
        ("License-Expression: MIT AND GPL-2.0-or-later", True),
        ("Classifier: License :: OSI Approved :: GNU General Public License v2 (GPLv2)", True),
        ("License: LGPL-3.0-only OR GPL-2.0-only", False),
        ("License: GPL-3.0-or-later WITH GCC-exception-3.1", False),
    ],
)
def test_a_package_under_the_gpl_ends_the_build(tmp_path, fact, is_refused):
    (tmp_path / "METADATA").write_text(f"Name: some-library\n{fact}\n")
    with pytest.raises(SystemExit, match="some-library") if is_refused else nullcontext():
        gpl.check({}, [metadata.Distribution.at(tmp_path)])


def test_no_dependency_is_under_the_gpl_and_the_notices_name_those_under_the_lgpl():
    needed = libraries.needed_by("deg-desk[ocr,serve,cluster]")
    gpl.check({}, needed)
    names = {each.name.split("_")[0] for each in needed if "LGPL" in stated_licence(each)}
    assert "python-stdnum" in names
    text = notices([], [])
    assert [name for name in names if name not in text] == []


def test_the_notices_credit_libraries_qt_models_and_data():
    text = notices(libraries.needed_by("jsonschema"), [])
    assert "Julian Berman" in text
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text and "libde265" in text
    assert "deepset/roberta-base-squad2  CC-BY-4.0" in text
    assert "Version 2.1, February 1999" in text and "under\nCC BY-SA 4.0" in text
    assert "| ContractNLI | CC BY 4.0 |" in text
