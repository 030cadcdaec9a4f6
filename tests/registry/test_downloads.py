"""The real hub client, against a hub of the test's own on the loopback interface."""

import hashlib
import threading
from dataclasses import replace

import pytest
from filelock import FileLock
from huggingface_hub import constants

from deg.registry import (
    DownloadCancelled,
    ModelSpec,
    Part,
    RegistryError,
    download,
    hashes,
    locate,
    missing_parts,
)
from deg.registry.spec import PartFile
from deg.registry.store import hub_cache, repository

from .hub import REVISION, serving

FILES = {"config.json": b"{}", "model.safetensors": bytes(range(256)) * 8192}
PART = Part(
    role="reader",
    repo="someone/tiny",
    revision=REVISION,
    purpose="Reads",
    licence="MIT",
    digest="0" * 64,
    files=tuple(PartFile(n, len(d), hashlib.sha256(d).hexdigest()) for n, d in FILES.items()),
)
SPEC = ModelSpec("tiny", (PART,))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with serving(FILES, tmp_path, monkeypatch) as server:
        yield server


def test_a_download_reports_bytes_and_then_needs_no_network(hub):
    assert missing_parts(SPEC) == [PART]
    with pytest.raises(RegistryError, match="not downloaded yet"):
        locate(PART)
    progress = []
    download([PART], lambda *done_and_total: progress.append(done_and_total))
    assert progress == sorted(progress)
    assert (progress[0], progress[-1]) == ((0, PART.size), (PART.size, PART.size))

    hub.requests.clear()
    download([PART])
    assert missing_parts(SPEC) == []
    assert (locate(PART) / "model.safetensors").read_bytes() == FILES["model.safetensors"]
    assert hub.requests == []


def test_it_sends_no_token_and_no_telemetry(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    download([PART])
    assert {name for _, name, _ in hub.requests} == set(FILES)
    for _, _, headers in hub.requests:
        assert "Authorization" not in headers
        assert "torch" not in headers["User-Agent"]


def test_cancel_works_while_the_server_stalls(hub):
    hub.flowing.clear()
    cancelled = threading.Event()
    with pytest.raises(DownloadCancelled):
        download([PART], lambda done, _: done > 1000 and cancelled.set(), cancelled)
    assert missing_parts(SPEC) == [PART]
    hub.flowing.set()
    download([PART])
    assert locate(PART).is_dir()


def test_a_failure_is_named_and_a_retry_fetches_only_the_rest(hub):
    del hub.files["model.safetensors"]
    with pytest.raises(RegistryError, match=r"someone/tiny could not be downloaded.*403"):
        download([PART])
    hub.files, hub.requests = dict(FILES), []
    download([PART])
    assert {name for _, name, _ in hub.requests} == {"model.safetensors"}


def test_an_unreachable_hub_is_named(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(RegistryError, match="check the network"):
        download([PART])


def test_wrong_bytes_from_the_hub_are_refused(hub):
    hub.files["config.json"] = b"[]"
    with pytest.raises(RegistryError, match="arrived damaged"):
        download([PART])
    assert missing_parts(SPEC) == [PART]


def test_a_damaged_file_is_caught_and_mended(hub):
    download([PART])
    (locate(PART) / "config.json").write_bytes(b"[]")
    with pytest.raises(RegistryError, match=r"config\.json is damaged"):
        locate(PART)
    download(missing_parts(SPEC))
    assert (locate(PART) / "config.json").read_bytes() == b"{}"


def test_files_are_hashed_once_and_a_spoilt_record_is_rebuilt(hub, monkeypatch):
    download([PART])
    hashed, sha256_of = [], hashes.sha256_of
    monkeypatch.setattr(hashes, "sha256_of", lambda *args: hashed.append(args) or sha256_of(*args))
    locate(PART)
    assert hashed == []
    hashes._record_path().write_text("[not json")
    locate(PART)
    locate(PART)
    assert len(hashed) == len(FILES)


def test_too_little_room_is_refused_at_once(hub):
    huge = replace(PART, files=(PartFile("model.safetensors", 10**18, "0" * 64),))
    with pytest.raises(RegistryError, match="MB free"):
        download([huge])
    assert hub.requests == []


def leave(name):
    path = repository(PART) / "blobs" / f"{name}.incomplete"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"half")
    return path


def test_what_a_killed_download_left_is_deleted_by_the_next_download_or_use(hub):
    etag = PART.files[1].sha256
    killed = leave(f"{etag}.0a1b2c3d")
    download([PART])
    assert not killed.exists()
    superseded = leave(etag)
    locate(PART)
    assert not superseded.exists()


def test_a_download_that_is_running_or_can_be_resumed_is_spared(hub):
    running, resumable = leave("aa.0a1b2c3d"), leave("bb")
    with FileLock(hub_cache() / ".locks" / repository(PART).name / "aa.lock"):
        download([PART])
    assert running.exists() and resumable.exists()


def test_the_lock_that_spares_a_download_is_the_hub_clients_own(hub):
    hub.flowing.clear()
    partials = []

    def sweep_once(done, _total):
        if done > 1000 and not hub.flowing.is_set():
            with pytest.raises(RegistryError, match="not downloaded yet"):
                locate(PART)
            partials.extend(repository(PART).glob("blobs/*.incomplete"))
            hub.flowing.set()

    download([PART], sweep_once)
    assert len(partials) == 1
