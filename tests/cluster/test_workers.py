"""`deg fill` on real worker processes, with an engine that needs no model."""

import json
import os
import socket
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import cloudpickle
import openpyxl
import pytest
from distributed import LocalCluster

from deg.api.events import Finished
from deg.api.trace import Round, Trace
from deg.cli import engines, extras
from deg.cli.main import main
from deg.cluster import cluster

from ..project import scripted

SCHEMA = json.loads(scripted.schema())


@dataclass(frozen=True)
class Recipe:
    folder: Path
    home: int

    def __call__(self):
        with (self.folder / "loads").open("a") as log:
            log.write(f"{os.getpid()}\n")
        return MortalEngine(self)


class MortalEngine:
    """In a worker, it ends its own process at every POISON, and at the first ACCIDENT."""

    def __init__(self, recipe):
        self.recipe = recipe

    def run(self, request, pins):
        text, mark = request.context_text, self.recipe.folder / "died"
        print("a library's chatter")
        is_fatal = "POISON" in text or ("ACCIDENT" in text and not mark.exists())
        if is_fatal and os.getpid() != self.recipe.home:
            mark.touch()
            os._exit(1)
        response = scripted.ScriptedEngine().fill(request, pins)
        trace = Trace((Round("", len(text), (), (), "committed"),))
        cells = [value for _, value in request.conventions.typed_values]
        yield Finished(replace(response, trace=trace, binding=str(cells)))


@pytest.fixture
def deg(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    for library in ("OMP", "MKL", "OPENBLAS"):  # Dask leaves its workers' variables set
        monkeypatch.setenv(f"{library}_NUM_THREADS", "1")
    monkeypatch.setattr(engines, "recipe", lambda args: Recipe(tmp_path, os.getpid()))
    modules = sys.modules[__name__], scripted
    for module in modules:
        cloudpickle.register_pickle_by_value(module)

    def run(*args):
        status = main(["fill", "--quiet", *args])
        out, err = capfd.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    yield run
    for module in modules:
        cloudpickle.unregister_pickle_by_value(module)


@pytest.fixture
def scheduler():
    """A cluster that is already running, as `--scheduler` finds one."""
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=False,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as running:
        yield running


def write_requests(*texts):
    lines = (json.dumps({"context": text, "schema": SCHEMA}) for text in texts)
    Path("requests.jsonl").write_text("\n".join(lines))
    return "--requests", "requests.jsonl"


def invoices(count):
    return [f"number: {n}\n" + "- Bolts | 4.00\n" * n for n in range(count)]


def test_two_workers_give_what_one_process_does_though_one_is_killed(deg):
    texts = invoices(24)
    texts[5:5] = ["total: 7\nACCIDENT", "", "EXPLODE", "note: \ud800"]
    requests = write_requests(*texts)
    alone = deg(*requests, "--trace", "alone.json")
    Path("loads").unlink()
    spread = deg(*requests, "--trace", "spread.json", "--workers", "2")
    assert Path("died").exists()
    assert spread[:2] == alone[:2]
    assert spread[1][5]["result"]["total"] == 7
    assert Path("spread.json").read_text() == Path("alone.json").read_text()
    loads = Path("loads").read_text().split()
    assert len(loads) == len(set(loads)) <= 3
    assert str(os.getpid()) not in loads


def test_a_document_that_kills_every_worker_fails_alone(deg, monkeypatch):
    monkeypatch.setattr(cluster, "RETRIES", 0)
    status, lines, err = deg(*write_requests("POISON", *invoices(5)), "--workers", "2")
    assert status == 1
    assert "died" in lines[0]["error"]["detail"][0]["msg"]
    assert [line["result"]["number"] for line in lines[1:]] == list("01234")
    assert "Traceback" not in err


def test_a_project_is_filled_on_a_running_cluster(deg, scheduler):
    Path("schema.json").write_text(scripted.schema())
    Path("in").mkdir()
    for number, text in enumerate([*invoices(5), "EXPLODE"]):
        Path(f"in/{number}.txt").write_text(text)
    common = "--schema", "schema.json", "in"
    spread = deg("--project", "a.deg", *common, "--scheduler", scheduler.scheduler_address)
    assert spread[:2] == deg("--project", "b.deg", *common)[:2]
    assert [line["result"]["number"] for line in spread[1][:5]] == list("01234")
    assert len(scheduler.scheduler.workers) == 2


def test_a_scheduler_that_does_not_answer_is_named(deg, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        status, lines, err = deg(*write_requests("a"), "--scheduler", address)
    assert (status, lines) == (2, [])
    assert f"{address} cannot be reached" in err


def test_a_missing_extra_gives_the_command_that_installs_it(deg, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    status, _, err = deg(*write_requests("a"), "--workers", "2")
    assert status == 2
    assert 'pip install ".[cluster]"' in err


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_spreadsheets_typed_cells_reach_the_engine(deg, scheduler, is_remote):
    book = openpyxl.Workbook()
    book.active.append(["total:", 6.125])
    book.save("rates.xlsx")
    Path("schema.json").write_text(json.dumps(SCHEMA))
    where = ["--scheduler", scheduler.scheduler_address] if is_remote else []
    _, (response,), _ = deg("--schema", "schema.json", "rates.xlsx", *where)
    assert response["binding"] == "[6.125]"
