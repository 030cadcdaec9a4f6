"""The contract, end to end on the real models."""

import json

import pytest
import torch

import deg
from deg import filling
from deg.api import FillFailed, ModelUnavailable, parse_fill_request
from deg.api.events import Draft, Finished, Progress
from deg.engine import engine as engine_module
from deg.engine.engine import Engine
from deg.model import parse_generate
from deg.model.models import Models

pytestmark = pytest.mark.models

TEXT, NUMBER = {"type": ["string", "null"]}, {"type": ["number", "null"]}
DATE = TEXT | {"format": "date"}
BILL = """🧾 Larkfield Joinery\r
Invoice number: LJ-2207\r
Due date: 05/06/2026\r
\r
Item          Quantity    Price\r
Oak shelf            2    48.00\r
Oak shelf            2    48.00\r
Brass hook                 3.50\r
\r
Total: 99.50\r
"""
ROW = {"properties": {"item": TEXT, "quantity": NUMBER, "price": NUMBER}}
FIELDS = {"invoice_number": TEXT, "due_date": DATE, "total": NUMBER, "fax": TEXT}
ITEMS = {"items": {"type": "array", "items": ROW}}


def request(context, properties, required=(), **options):
    schema = {"type": "object", "properties": properties, "required": list(required)}
    return parse_fill_request({"context": context, "schema": schema, "options": options})


def untimed(response):
    return response.to_dict() | {"usage": None}


def test_an_invoice_is_filled_with_its_evidence(engine):
    events = list(engine.run(request(BILL, FIELDS | ITEMS, date_order="DMY")))
    response = events[-1].response
    feature_cache = {"item": "Oak shelf", "quantity": 2, "price": 48}
    assert response.result == {
        "invoice_number": "LJ-2207",
        "due_date": "2026-06-05",
        "total": 99.5,
        "fax": None,
        "items": [
            feature_cache,
            feature_cache,
            {"item": "Brass hook", "quantity": None, "price": 3.5},
        ],
    }
    assert response.valid and len(response.binding) == 64
    assert all(BILL[slice(*a.span)] == a.text for a in response.fields.values() if a.span)
    assert response.fields["/items/0/item"].span < response.fields["/items/1/item"].span
    assert json.loads(json.dumps(response.to_dict()))["arrays"]["/items"]["count"] == 3
    assert set(response.trace.block_states.values()) == {"committed"}
    sizes = [len(event.fields) for event in events if isinstance(event, Draft)]
    assert sizes[0] == 1 and sizes == sorted(sizes)
    done = [e.fraction for e in events if isinstance(e, Progress) and e.fraction is not None]
    assert done == sorted(done) and done[0] >= 0 and done[-1] <= 1


def test_options_and_pins(engine):
    due = engine.fill(request(BILL, FIELDS | ITEMS)).fields["/due_date"]
    assert (due.status, due.value, due.text) == ("unparsed", None, "05/06/2026")
    assert "date_order" in due.notes[0]
    assert {other.value for other in due.alternatives[:2]} == {"2026-05-06", "2026-06-05"}

    assert set(engine.fill(request(BILL, FIELDS, null_margin=99)).result.values()) == {None}
    assert engine.fill(request(BILL, FIELDS, null_margin=-99)).result["fax"] is not None

    capped = engine.fill(request(BILL, ITEMS, max_items=1))
    assert len(capped.result["items"]) == 1 and "max_items" in capped.warnings[0].msg

    hook = engine.fill(request(BILL, ITEMS)).fields["/items/2/quantity"]
    row = deg.Row("mine", hook.rows[0].anchor)
    pins = [deg.Pin("/total", 1), deg.Pin(hook.field, 7, rows=(row,))]
    response = engine.fill(request(BILL, FIELDS | ITEMS), pins)
    assert response.result["total"] == 1 and response.fields["/total"].confidence == 1
    assert response.result["items"][2:] == [{"item": "Brass hook", "quantity": 7, "price": 3.5}]
    assert response.arrays["/items"].rows[2] == row


def test_order_and_caching_change_nothing(engine):
    fresh = engine.fill(request(BILL, FIELDS))
    other = Engine(device="cpu")
    other.fill(request(BILL, {"total": NUMBER, "seller": TEXT}))
    again = other.fill(request(BILL, dict(reversed(FIELDS.items()))))
    assert again.result == fresh.result
    for pointer, answer in fresh.fields.items():
        assert again.fields[pointer].confidence == pytest.approx(answer.confidence, abs=2e-3)
    assert untimed(engine.fill(request(BILL, FIELDS))) == untimed(fresh)


def test_required_leaves_are_never_made_up(engine):
    properties = {
        "sent_on": {"type": "string", "format": "date", "default": "2020-01-01"},
        "phone_number": {"type": "string"},
        "code": {"type": "string", "pattern": "^[A-Z]{2}[0-9]{2}$"},
    }
    response = engine.fill(request("Name: Ada Lund\nLocker: XK41", properties, properties))
    statuses = [answer.status for answer in response.fields.values()]
    assert statuses[:2] == ["missing", "doubtful"] and response.result["code"] == "XK41"
    assert response.result["sent_on"] is None and not response.valid


def test_a_long_document_is_read_to_its_end(engine):
    text = "The crew walked the fence and found it sound. " * 50 + "\nPermit number: PN-7731"
    response = engine.fill(request(text, {"permit_number": TEXT}))
    assert response.usage.context_tokens > 500
    assert response.fields["/permit_number"].span == (len(text) - 7, len(text))


def test_a_very_long_document_is_searched_to_its_end(engine, models, monkeypatch):
    read, windows = models.reader.read, []
    monkeypatch.setattr(
        models.reader,
        "read",
        lambda token_features: windows.append(token_features) or read(token_features),
    )
    text = "The crew walked the fence and found it sound. " * 250 + "\nPermit number: PN-7731"
    response = engine.fill(request(text, {"permit_number": TEXT}))
    assert response.fields["/permit_number"].span == (len(text) - 7, len(text))
    assert len(windows) <= 3 < response.usage.context_tokens / 384


def test_choices(engine):
    properties = {
        "payment_method": {"enum": ["cash", "card", "cheque", None]},
        "gift_wrapped": {"type": ["boolean", "null"]},
        "version": {"const": 2},
        "toppings": {"type": "array", "items": {"enum": ["olives", "ham", "anchovies"]}},
    }
    text = "Toppings: olives and ham. Paid by card. Gift wrapped: no."
    response = engine.fill(request(text, properties, ["version"]))
    assert response.result == {
        "payment_method": "card",
        "gift_wrapped": False,
        "version": 2,
        "toppings": ["olives", "ham"],
    }
    method = response.fields["/payment_method"]
    assert "card" in method.text
    assert {other.value for other in method.alternatives} == {"cash", "cheque", None}


def test_generated_fields_heed_their_options(engine, models, monkeypatch):
    def written(keywords=None, **options):
        field = {"type": "string", "x-deg-mode": "generate", "description": "A short summary"}
        text = "The boiler in flat 4 has been leaking since Monday and the floor is now damaged."
        fields = {"summary": field | (keywords or {})}
        return engine.fill(request(text, fields, **{"max_new_tokens": 8} | options)).fields[
            "/summary"
        ]

    greedy = written()
    assert (greedy.kind, greedy.span) == ("generate", None)
    assert 0 < len(written(max_new_tokens=2).value) < len(greedy.value)
    assert 0 < len(written({"maxLength": 10}).value) <= 10
    sampled = [written(temperature=3, seed=seed).value for seed in (1, 1, -(10**30))]
    assert sampled[0] == sampled[1] != sampled[2]
    monkeypatch.setattr(models.writer, "write", None)  # A refill does not write it again.
    assert written() == greedy


@pytest.mark.parametrize(
    ("context", "schema", "expected"),
    [
        ("Weight: 12 kg", {"type": "integer", "description": "Weight"}, 12),
        ("Sizes: 3, 5, 8", {"type": "array", "title": "Sizes", "items": NUMBER}, [3, 5, 8]),
        ({"name": "Zoë Ek"}, {"properties": {"name": TEXT}}, {"name": "Zoë Ek"}),
        ("a\0b \ud800\nName: Ada Lund", {"properties": {"name": TEXT}}, {"name": "Ada Lund"}),
        (
            "Latitude: 51.5\nLongitude: 7.25",
            {"prefixItems": [NUMBER | {"title": "Latitude"}, NUMBER | {"title": "Longitude"}]},
            [51.5, 7.25],
        ),
    ],
    ids=["scalar", "array", "json", "nul and surrogate", "positions"],
)
def test_shapes_of_context_and_schema(engine, monkeypatch, context, schema, expected):
    monkeypatch.setattr(filling, "_engine", lambda device: engine)
    assert deg.fill(context, schema).to_dict()["result"] == expected


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("Sizes: S, M, L, XL", ["S", "M", "L", "XL"]),
        ("Sizes: 1; 2; 7", ["1", "2", "7"]),
        ("Colours:\n- red\n- teal\n\nSizes:\n- small\n- tall\n- wide", ["small", "tall", "wide"]),
    ],
)
def test_a_labelled_list_loses_no_member(engine, text, sizes):
    fields = {"sizes": {"type": "array", "items": TEXT}}
    assert engine.fill(request(text, fields)).result["sizes"] == sizes


@pytest.mark.parametrize(
    "text",
    [
        "Hive,Frames,Honey\nH1,110,864\nH2,12,330\nH3,8,5",
        "Hive: H1\nFrames: 110\nHoney: 864\n\nHive: H2\nFrames: 12\nHoney: 330\n\n"
        "Hive: H3\nFrames: 8\nHoney: 5",
        "- hive: H1\n  frames: 110\n  honey: 864\n- hive: H2\n  frames: 12\n  honey: 330\n"
        "- hive: H3\n  frames: 8\n  honey: 5",
        "Hive     H1    H2    H3\nFrames   110   12    8\nHoney    864   330   5",
    ],
    ids=["csv", "blocks", "yaml", "columns"],
)
def test_records_are_found_in_any_layout(engine, text):
    hive = {"properties": {"hive": TEXT, "frames": NUMBER, "honey": NUMBER}}
    found = engine.fill(request(text, {"hives": {"type": "array", "items": hive}})).result["hives"]
    assert [[*row.values()] for row in found] == [["H1", 110, 864], ["H2", 12, 330], ["H3", 8, 5]]


@pytest.mark.parametrize(
    "text",
    [
        "Heated: Yes\nFenced: No\nLit: Yes\nSurface: Clay",
        "[x] Heated\n[ ] Fenced\n[x] Lit\n\nSurface: [ ] grass [x] clay [ ] hard",
        "Heated?  Yes ☒  No ☐\nFenced?  Yes ☐  No ☒\nLit?  Yes ☒  No ☐\n"
        "Surface:  grass ☐  clay ☒  hard ☐",
    ],
    ids=["words", "boxes", "boxes after"],
)
def test_a_form_is_taken_at_its_word(engine, text):
    fields = {key: {"type": ["boolean", "null"]} for key in ("heated", "fenced", "lit", "staffed")}
    fields["surface"] = {"enum": ["grass", "clay", "hard", None]}
    found = engine.fill(request(text, fields)).result
    assert [*found.values()] == [True, False, True, None, "clay"]


@pytest.mark.parametrize("text", ["-----", "\0", "|", "\ud800", "{}  []", "😀", '{"a": ""}'])
def test_a_text_without_words_breaks_nothing(engine, text):
    inner = {"properties": {"name": TEXT, "tags": {"type": "array", "items": TEXT}}}
    response = engine.fill(request(text, {"n": NUMBER, "rows": {"type": "array", "items": inner}}))
    assert response.result["n"] is None
    assert not response.result["rows"] or response.arrays["/rows"].needs_review


def test_the_writer_loads_only_when_it_is_needed(engine, monkeypatch):
    loaded = []
    monkeypatch.setattr(Models, "is_loaded", lambda self, role: False)
    monkeypatch.setattr(Models, "load", lambda self, role: loaded.append(role))
    engine.fill(request("Total: 5", {"total": NUMBER}))
    assert loaded == ["embedder", "reader"]


def test_a_cancelled_fill_leaves_the_engine_sound(engine):
    events = engine.run(request("Total: 5", {"total": NUMBER}))
    next(e for e in events if isinstance(e, Progress) and e.fraction)
    events.close()
    assert engine.fill(request("Total: 5", {"total": NUMBER})).result == {"total": 5}


def test_a_gpu_out_of_memory_falls_back_to_the_cpu_and_says_so(models, monkeypatch):
    def on(locate, device, fp32):
        if device.type == "cuda":
            raise torch.OutOfMemoryError("CUDA out of memory")
        return models

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr("deg.model.devices._failure", lambda device: None)
    monkeypatch.setattr("deg.engine.loading.Models", on)
    *_, last = Engine().run(request("Total: 5", {"total": NUMBER}))
    assert isinstance(last, Finished) and last.response.result == {"total": 5}
    assert last.response.usage.device == "cpu"
    assert "out of memory" in last.response.warnings[0].msg


def test_failures_have_their_types(engine, monkeypatch):
    asked = request("Total: 5", {"total": NUMBER})
    with pytest.raises(ModelUnavailable, match="cuda:99"):
        Engine(device="cuda:99").fill(asked)
    with pytest.raises(ModelUnavailable, match="moe"):
        Engine(generate=parse_generate("moe")).fill(asked)
    monkeypatch.setattr(engine_module, "run_fill", lambda *_: 1 / 0)
    with pytest.raises(FillFailed, match="ZeroDivisionError"):
        engine.fill(asked)


def test_the_trace_names_each_stage_that_ran(engine):
    stages = engine.fill(request("Total: 5", {"total": NUMBER})).trace.to_dict()["stages"]
    assert {"Reading", "Candidates and features", "Ranking", "Rounds"} <= stages.keys()
    assert "Language model" not in stages
