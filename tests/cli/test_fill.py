"""The command, with an engine that answers with the context and options that it was given."""

import io
import json
import os
import re
import subprocess
import sys
import tempfile
from types import SimpleNamespace

import pytest

from deg.api import ModelUnavailable
from deg.api.events import Finished, Progress
from deg.api.response import Response, Usage
from deg.api.trace import Round, Trace
from deg.cli import downloads, engines, inputs
from deg.cli.main import main
from deg.registry import RegistryError

from ..explanation.scripted import ScriptedEngine

SCHEMA = {"type": "object", "properties": {"total": {"type": "number"}}}
COMMAND = [sys.executable, "-c", "import sys; from deg.cli.main import main; sys.exit(main())"]


class EchoEngine:
    def run(self, request, pins):
        print("a library's chatter")
        yield Progress("Reading", 0.5)
        if request.context == "crash":
            raise RuntimeError("out of luck")
        if request.context == "interrupt":
            raise KeyboardInterrupt
        result = {"text": request.context_text, "pins": [pin.value for pin in pins]}
        trace = Trace((Round("", 1, ("/total",), (), "committed"),))
        result |= request.options.to_dict()
        yield Finished(
            Response(request.model, "00", result, {}, {}, (), (), Usage(1, 0, "cpu"), trace)
        )


@pytest.fixture
def deg(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(engines, "recipe", lambda args: EchoEngine)
    (tmp_path / "schema.json").write_text(json.dumps(SCHEMA))
    (tmp_path / "a.txt").write_bytes(b"Total 5\r\n")

    def run(*args, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        status = main(["fill", *args])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


def request(context="Total 5", **more):
    return json.dumps({"context": context, "schema": SCHEMA} | more).encode() + b"\n"


def outcomes(lines):
    return [
        line["error"]["status"] if "error" in line else line["result"]["text"] for line in lines
    ]


def test_a_line_for_each_document_even_one_that_cannot_be_read(deg):
    status, lines, err = deg("--schema", "schema.json", "a.txt", "gone.txt", "-", stdin=b"piped")
    assert (status, outcomes(lines)) == (1, ["Total 5\r\n", 422, "piped"])
    assert "gone.txt does not exist" in err


def test_every_option_is_a_flag(deg):
    options = {
        **{"max_new_tokens": 9, "max_items": 2, "date_order": "DMY", "decimal_mark": ","},
        **{"default_offset": "-05:00", "temperature": 0.5, "seed": -3, "array_decode": "hybrid"},
        "null_margin": -1.5,
    }
    flags = [word for k, v in options.items() for word in (f"--{k.replace('_', '-')}", str(v))]
    status, (line,), _ = deg("--schema", "schema.json", "a.txt", *flags)
    assert status == 0
    assert options.items() <= line["result"].items()


def test_a_requests_own_options_come_before_the_flags(deg):
    own = [None, {"date_order": "MDY"}, {"date_order": None}]
    stdin = b"".join(request(options=options) for options in own)
    _, lines, _ = deg("--requests", "-", "--date-order", "DMY", "--max-items", "3", stdin=stdin)
    got = [(line["result"]["date_order"], line["result"]["max_items"]) for line in lines]
    assert got == [("DMY", 3), ("MDY", 3), (None, 3)]


@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        (b"not json\n", 422),
        (b"[1]\n", 422),
        (request(float("nan")), 422),
        (request(1).replace(b"1", b"9" * 5000), 422),
        (b"[" * 200_000 + b"\n", 422),
        (bytes(range(128, 256)) + b"\n", 422),
        (request(**{"\ud800": 1}), 422),
        (request("crash"), 500),
        (request("a\ud800\0\u2028\x85b"), "a\ud800\0\u2028\x85b"),
        (request("cafe").replace(b"cafe", b"caf\xe9"), "café"),
    ],
    ids=lambda value: "",
)
def test_a_batch_goes_on_after_any_line(deg, line, outcome):
    status, lines, _ = deg("--requests", "-", stdin=request("first") + line + request("last"))
    assert outcomes(lines) == ["first", outcome, "last"]
    assert status == isinstance(outcome, int)


def test_no_requests_at_all_is_told(deg):
    assert deg("--requests", "-", stdin=b"\n") == (0, [], "- holds no requests.\n")


def test_an_overlong_line_is_one_error(deg, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_FILE_BYTES", 200)
    _, lines, _ = deg("--requests", "-", stdin=request("a" * 900) + request("last"))
    assert outcomes(lines) == [422, "last"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_requests_file_however_it_was_saved(deg, tmp_path, encoding, newline):
    line = json.dumps({"context": "é\u2028", "schema": SCHEMA}, ensure_ascii=False)
    (tmp_path / "r.jsonl").write_bytes(newline.join([line, "", line]).encode(encoding))
    status, lines, _ = deg("--requests", "r.jsonl")
    assert (status, outcomes(lines)) == (0, ["é\u2028"] * 2)


@pytest.mark.parametrize("text", ['{\n"type": “number”\n}', '{\n"type": "nubmer"\n}'])
def test_a_bad_schema_file_is_told_by_line(deg, tmp_path, text):
    (tmp_path / "schema.json").write_text(text, encoding="utf-8")
    status, (line,), err = deg("--schema", "schema.json", "a.txt")
    assert (status, line["error"]["detail"][0]["loc"][:2]) == (1, ["body", "schema"])
    assert "schema.json:2: error:" in err


def test_pins(deg, tmp_path):
    (tmp_path / "pins.json").write_text('{"/total": 7}')
    other = request(schema={"type": "string"})
    _, (pinned, refused), _ = deg("--requests", "-", "--pins", "pins.json", stdin=request() + other)
    assert pinned["result"]["pins"] == [7]
    assert refused["error"]["detail"][0]["loc"][0] == "pins"


def test_traces_are_kept_by_line_even_after_an_interrupt(deg, tmp_path):
    stdin = request() + b"\n{}\n" + request("interrupt") + request()
    status, lines, err = deg("--requests", "-", "--trace", "t.json", stdin=stdin)
    assert (status, len(lines)) == (130, 2)
    assert "interrupted" in err
    saved = json.loads((tmp_path / "t.json").read_text())
    assert (saved["version"], list(saved["traces"])) == (1, ["1", "3"])
    assert saved["traces"]["1"]["block_states"] == {"": "committed"}
    assert saved["traces"]["3"] == {"rounds": [], "revisions": [], "block_states": {}}


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("--schema schema.json", "at least one FILE"),
        ("--schema gone.json a.txt", "does not exist"),
        ("--requests gone.jsonl", "does not exist"),
        ("--requests - a.txt", "no other FILE"),
        ("--schema - -", "only once"),
        ("--schema schema.json a.txt --temperature 1", "--seed"),
        ("--schema schema.json a.txt --null-margin nan", "--null-margin"),
        ("--schema schema.json a.txt --model gpt", "unknown model"),
        ("--schema schema.json a.txt --pins a.txt", "a.txt:1:"),
        ("--schema schema.json a.txt --trace a.txt", "overwrite"),
        ("--schema schema.json a.txt --trace gone/t.json", "cannot be written"),
    ],
)
def test_a_command_that_cannot_start(deg, args, words):
    status, lines, err = deg(*args.split())
    assert (status, lines) == (2, [])
    assert words in err


PARTS = [SimpleNamespace(repo="some/model", size=500_000_000)]


def test_a_download_is_announced_and_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr(downloads, "download", lambda parts, report: report(2 * 10**8, 5 * 10**8))
    downloads.Downloader(offline=False)(PARTS)
    assert capsys.readouterr().err.splitlines() == [
        "Downloading some/model (500 MB). This is needed only once.",
        "Downloaded 200 MB of 500 MB",
    ]


@pytest.mark.parametrize(
    ("flag", "variable", "tries"), [(True, False, 0), (False, True, 0), (False, False, 1)]
)
def test_no_download_offline_and_no_second_try(monkeypatch, flag, variable, tries):
    calls = []

    def failing(*args):
        calls.append(args)
        raise RegistryError("some/model could not be fetched.")

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", variable)
    monkeypatch.setattr(downloads, "download", failing)
    downloader = downloads.Downloader(flag)
    for _ in range(2):
        with pytest.raises(ModelUnavailable, match="some/model"):
            downloader(PARTS)
    assert len(calls) == tries


def test_each_answer_comes_before_the_next_request_and_without_torch():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "fill", "--requests", "-"]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            command, stderr=log, env=os.environ | {"PYTHONIOENCODING": "ascii"}, **pipes
        ) as child,
    ):
        child.stdin.write(request(**{"é": 1}))
        child.stdin.flush()
        assert json.loads(child.stdout.readline())["error"]["detail"][0]["loc"] == ["body", "é"]
        child.stdout.close()  # as `head -1` does
        child.stdin.write(b"{}\n")
        child.stdin.close()
        assert child.wait() == 141
        log.seek(0)
        assert not re.search(rb"\| +torch\b|Traceback|Exception ignored", log.read())


@pytest.mark.parametrize(("flag", "words"), [("--help", "--date-order"), ("--version", "deg ")])
def test_help_and_version(capsys, flag, words):
    with pytest.raises(SystemExit, match="0"):
        main(["fill", flag])
    assert words in capsys.readouterr().out


def test_explain_adds_the_facts_and_the_trace(deg, monkeypatch):
    monkeypatch.setattr(engines, "recipe", lambda args: ScriptedEngine)
    status, (line,), _ = deg("--requests", "-", "--explain", stdin=request("total: 5\nsub: 4"))
    told = line["explanation"]
    assert (status, line["result"]) == (0, {"total": 5})
    assert [each["value"] for each in told["fields"]["/total"]["contenders"]] == [5, 4]
    assert told["trace"]["block_states"] == {"": "committed"}


def test_a_model_that_can_look_at_pages_is_given_the_document(deg, monkeypatch):
    given, run = [], EchoEngine.run
    monkeypatch.setattr(EchoEngine, "run", lambda *args: given.append(args[1]) or run(*args))
    deg("--schema", "schema.json", "a.txt", "--model", "deg-qwen3.5-0.8b-0.1")
    assert given[0].document.name == "a.txt"
