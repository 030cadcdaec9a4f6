import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGES = {
    "deg": "deg",
    "app": "deg_app",
    "resources": "deg_resources",
    "docs": "deg_resources/docs",
}


def test_the_wheel_holds_every_module_and_resource_and_nothing_else(tmp_path):
    expected = set()
    for folder, package in PACKAGES.items():
        ignored = shutil.ignore_patterns("__pycache__", ".*")
        copy = shutil.copytree(ROOT / folder, tmp_path / folder, ignore=ignored)
        files = [path for path in copy.rglob("*") if path.is_file()]
        expected |= {f"{package}/{path.relative_to(copy).as_posix()}" for path in files}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)

    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    done = subprocess.run([sys.executable, "-c", build], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()

    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        names = wheel.namelist()
        commands = wheel.read(next(name for name in names if name.endswith("entry_points.txt")))
    assert {name for name in names if ".dist-info/" not in name} == expected
    assert b"deg = deg.cli" in commands
    assert b"deg-desk = deg_app" in commands
