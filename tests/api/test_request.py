import argparse
import pickle

import pytest

from deg.api import (
    ArrayDecode,
    FillFailed,
    FillOptions,
    ModelUnavailable,
    RequestError,
    generate_arg,
    parse_fill_request,
)
from deg.limits import MAX_CONTEXT
from deg.parsers import DateOrder

SCHEMA = {"type": "object", "properties": {"total": {"type": "number"}}}
NAN, INFINITY = float("nan"), float("inf")


def parse(**body):
    return parse_fill_request({"context": "Total 5", "schema": SCHEMA} | body)


def faults(**body):
    with pytest.raises(RequestError) as caught:
        parse(**body)
    return {".".join(map(str, error["loc"])): error["msg"] for error in caught.value.errors}


def test_defaults():
    request = parse(options=None)
    assert (request.model, request.options) == ("deg-latest", FillOptions())
    assert request.options.to_dict() == {
        **{"max_new_tokens": 256, "max_items": None, "date_order": None, "decimal_mark": None},
        **{"default_offset": "Z", "temperature": 0, "seed": None, "array_decode": "count_peaks"},
        "null_margin": None,
    }


@pytest.mark.parametrize(
    ("context", "text"),
    [
        ("\ufeff a\r\n\0\ud800 ", "\ufeff a\r\n\0\ud800 "),
        ({"é": [1, None, "😀"]}, '{"é": [1, null, "😀"]}'),
        (0, "0"),
        (False, "false"),
    ],
    ids=["string", "object", "zero", "false"],
)
def test_the_text_that_is_read(context, text):
    request = parse(context=context)
    assert (request.context, request.context_text) == (context, text)


def circular():
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    ("context", "msg"),
    [
        (None, "field required"),
        *[(empty, "context must not be empty") for empty in ("", " \n", {}, [])],
        *[(odd, "context must be finite JSON") for odd in (NAN, {"a": [INFINITY]}, b"x", {1})],
        (circular(), "context must not be nested more than 100 levels deep"),
        ([10**5000], "context must not hold an integer of more than 4,000 digits"),
        ("a" * (MAX_CONTEXT + 1), "context has 2,000,001 characters, and the limit is 2,000,000"),
    ],
    ids=lambda value: "",
)
def test_bad_contexts(context, msg):
    assert faults(context=context) == {"body.context": msg}


@pytest.mark.parametrize("model", ["gpt", "../model", "", 3, ["deg-latest"], {}])
def test_unknown_models(model):
    assert faults(model=model) == {"body.model": "unknown model"}


@pytest.mark.parametrize(
    ("name", "values"),
    {
        "max_new_tokens": [0, True, 1.5, None, "5"],
        "max_items": [0, True],
        "date_order": ["YMD", "dmy", []],
        "decimal_mark": [";", ""],
        "default_offset": ["+24:00", "+01:60", "+1:00", "UTC", "Z\n", "+٠١:00", None],
        "temperature": [-1, NAN, INFINITY, True, None, 10**400],
        "seed": [1.5, False, "1"],
        "array_decode": ["peaks", None, {}],
        "null_margin": [NAN, True, "0"],
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_options(name, values):
    for value in values:
        assert list(faults(options={name: value})) == [f"body.options.{name}"]


def test_options_take_their_exact_types():
    given = {"date_order": "DMY", "array_decode": "hybrid", "default_offset": "-03:30"}
    options = parse(options=given | {"temperature": 1, "seed": 0}).options
    assert options.array_decode is ArrayDecode.HYBRID
    assert options.conventions.date_order is DateOrder.DMY
    assert options.conventions.default_offset == "-03:30"
    assert parse(options=options.to_dict()).options == options


def test_options_made_directly_are_checked_too():
    with pytest.raises(RequestError, match="seed"):
        FillOptions(temperature=0.5)


def test_all_faults_come_at_once():
    body = {
        "schema": {"type": "txt"},
        "model": 1,
        "options": {"temperature": 1, "top_k": 1},
        "x": 1,
    }
    with pytest.raises(ValueError, match=r"options\.top_k: unknown option") as caught:
        parse_fill_request(body)
    error = caught.value.body()["error"]
    assert (error["type"], error["status"], caught.value.status) == ("invalid_request", 422, 422)
    assert [fault["loc"] for fault in error["detail"]] == [
        ["body", "x"],
        ["body", "context"],
        ["body", "schema", "type"],
        ["body", "model"],
        ["body", "options", "top_k"],
        ["body", "options", "seed"],
    ]


def test_parts_of_the_wrong_sort():
    assert faults(schema=None, options=[]).keys() == {"body.schema", "body.options"}
    with pytest.raises(RequestError, match="JSON object"):
        parse_fill_request([])


@pytest.mark.parametrize(
    ("kind", "name", "status"),
    [(ModelUnavailable, "model_unavailable", 503), (FillFailed, "fill_failed", 500)],
)
def test_other_failures_have_the_same_shape_in_any_process(kind, name, status):
    error = pickle.loads(pickle.dumps(kind("no luck")))
    detail = [{"loc": [], "msg": "no luck"}]
    assert error.body() == {"error": {"type": name, "status": status, "detail": detail}}
    assert str(error) == "no luck"


def test_generate_arg():
    assert str(generate_arg("base")) == "base"
    with pytest.raises(argparse.ArgumentTypeError, match="self, base"):
        generate_arg("best")
