"""What every test may assume: no screen, no trace in the user's folders, repeatable examples."""

import itertools
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs
import pytest
from hypothesis import HealthCheck, settings

from deg.model import nvidia
from deg.registry import DEFAULT_MODEL, RegistryError, download, find_model, locate
from deg.registry.store import hub_cache

os.environ["QT_QPA_PLATFORM"] = os.environ.get("DEG_TEST_QT_PLATFORM", "offscreen")
if sys.platform == "win32":  # where the offscreen platform finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
# Fixed before the user's folders are swapped out, so that models are downloaded only once.
os.environ["HF_HUB_CACHE"] = str(hub_cache())
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def make_pdf():
    """`make_pdf(pages)`: a PDF of A4 pages, each a list of (x, y from the top, text[, size])."""

    def make(pages, font="Helvetica", page_keys=""):
        objects = ["<< /Type /Catalog /Pages 2 0 R >>", ""]
        objects.append(f"<< /Type /Font /Subtype /Type1 /BaseFont /{font} {_ENCODING} >>")
        for texts in pages:
            stream = "\n".join(_shown(*text) for text in texts)
            objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
            objects.append(
                f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] {page_keys} "
                f"/Resources << /Font << /F 3 0 R >> >> /Contents {len(objects)} 0 R >>"
            )
        kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
        objects[1] = f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"
        body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, each in enumerate(objects, 1):
            table += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{each}\nendobj\n"
        trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\n"
        return f"{body}{table}{trailer}startxref\n{len(body)}\n%%EOF\n".encode()

    return make


_ENCODING = "/Encoding /WinAnsiEncoding"


def _shown(x, y, text, size=10):
    return f"BT /F {size} Tf {x} {842 - y} Td <{text.encode('cp1252').hex()}> Tj ET"


def _isolate(patch, home, cache):
    for kind in ("config", "data", "state", "cache"):
        patch.setenv(f"XDG_{kind.upper()}_HOME", str(cache if kind == "cache" else home / kind))
    # macOS and Windows need not heed those variables.
    for kind in ("config", "data", "state", "log", "cache"):
        variable = f"XDG_{kind.replace('log', 'state').upper()}_HOME"
        folder = property(lambda dirs, v=variable: f"{os.environ[v]}/{dirs.appname or ''}")
        patch.setattr(platformdirs.PlatformDirs, f"user_{kind}_dir", folder)


@pytest.fixture(scope="session", autouse=True)
def session_cache(tmp_path_factory):
    """One cache for the run, so that the weights are hashed once; also covers module fixtures."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        _isolate(patch, home, home / "cache")
        yield home / "cache"


@pytest.fixture(autouse=True)
def user_folders(tmp_path_factory, session_cache):
    """Fresh settings and data folders for each test."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        _isolate(patch, home, session_cache)
        yield home


@pytest.fixture(autouse=True)
def nvidia_driver(monkeypatch, user_folders):
    """No card of this machine is seen. `nvidia_driver.touch()` installs a driver."""
    monkeypatch.setattr(nvidia, "_has_driver", (user_folders / "nvcuda.dll").exists)
    return user_folders / "nvcuda.dll"


@pytest.fixture(autouse=True)
def repeatable_salts(monkeypatch):
    """The layout memory's hashes are short, so under a random salt two words sometimes collide."""
    salts = map(str, itertools.count())
    monkeypatch.setattr("deg.memory.layouts.token_hex", lambda _: next(salts))


_DOWNLOAD_ERROR = pytest.StashKey[str]()


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    """Fetches the default model if a selected test needs it, outside any test's time limit."""
    is_needed = any(item.get_closest_marker("models") for item in session.items)
    if is_needed and not session.config.option.collectonly:
        try:
            with TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
                _isolate(patch, Path(home), Path(home) / "cache")
                download(find_model(DEFAULT_MODEL).parts)
        except RegistryError as error:
            session.stash[_DOWNLOAD_ERROR] = str(error)


def pytest_runtest_setup(item):
    """With no network, only the tests that need the models fail."""
    if item.get_closest_marker("models") and _DOWNLOAD_ERROR in item.session.stash:
        pytest.fail(item.session.stash[_DOWNLOAD_ERROR], pytrace=False)


@pytest.fixture(scope="session")
def folder_of():
    spec = find_model(DEFAULT_MODEL)
    return lambda role: locate(spec.part(role))


@pytest.fixture(scope="session")
def models(folder_of):
    """The real networks on the CPU, loaded once for the whole run."""
    import torch

    from deg.model.models import Models

    return Models(folder_of, torch.device("cpu"))


@pytest.fixture
def engine(models, monkeypatch):
    """A new engine on those networks."""
    from deg.engine import engine, loading

    monkeypatch.setattr(loading, "Models", lambda locate, device, fp32: models)
    return engine.Engine(device="cpu")
