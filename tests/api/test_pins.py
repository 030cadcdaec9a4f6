import json

import pytest

from deg.api import RequestError, parse_fill_request
from deg.api.pins import Pin, Row, check_pins

REQUEST = parse_fill_request(
    {
        "context": "Total 12.50 for nuts",
        "schema": {
            "properties": {
                "total": {"type": "number", "minimum": 0},
                "day": {"type": "string", "format": "date"},
                "level": {"enum": [1, 2]},
                "tags": {"items": {"enum": ["a", "b"]}},
                "pair": {"prefixItems": [{"type": "integer"}], "items": {"type": "string"}},
                "lines": {"items": {"properties": {"name": {}, "codes": {"items": {}}}}},
            },
            "required": ["total"],
        },
    }
)
ROW = Row("r1", (16, 20))


def test_the_stored_form():
    pin = Pin("/lines/*/name", "nuts", (16, 20), (ROW,))
    stored = {
        "version": 1,
        "field": "/lines/*/name",
        "value": "nuts",
        "span": [16, 20],
        "rows": [{"id": "r1", "anchor": [16, 20]}],
    }
    assert json.loads(json.dumps(pin.to_dict())) == stored
    assert Pin.from_dict(stored) == pin
    with pytest.raises(RequestError, match="version"):
        Pin.from_dict(stored | {"version": 2})


def test_each_way_to_give_pins():
    expected = (Pin("/total", 12.5),)
    for pins in (expected, [{"field": "/total", "value": 12.5}], {"/total": 12.5}):
        assert check_pins(pins, REQUEST) == expected
    assert check_pins(None, REQUEST) == ()


def test_pins_that_fit():
    pins = (
        Pin("/total", None),
        Pin("/pair/0", 3),
        Pin("/pair/*", "x", rows=(ROW,)),
        Pin("/tags/*", "a", rows=(Row("a", None),)),
        Pin("/tags/*", "b", rows=(Row("b", None),)),
        Pin("/lines/*/name", "nuts", (16, 20), (ROW,)),
        Pin("/lines/*/name", "nuts", None, (Row("r2", None),)),
        Pin("/lines/*/codes/*", "N", None, (ROW, Row("r1", (0, 5)))),
    )
    assert check_pins(pins, REQUEST) == pins


def test_values_take_the_schemas_spelling():
    assert [repr(p.value) for p in check_pins({"/level": 2.0, "/pair/0": 3.0}, REQUEST)] == [
        "2",
        "3",
    ]


@pytest.mark.parametrize(
    ("pins", "loc", "words"),
    [
        ("/total", [], "must be a list"),
        ([5], [0], "must be an object"),
        ([{"field": "/total"}], [0, "value"], "field required"),
        ([{"field": "/total", "value": 1, "spam": 1}], [0, "spam"], "unknown field"),
        ({"/totl": 1}, ["/totl", "field"], 'did you mean "/total"?'),
        ({"/lines/0/name": "x"}, ["/lines/0/name", "field"], "never by its index"),
        ({"/lines": []}, ["/lines", "field"], "only single values"),
        ({"/lines/*/name": "x"}, ["/lines/*/name", "rows"], "one row for each array"),
        ([Pin("/total", 1, rows=(ROW,))], [0, "rows"], "one row for each array"),
        ([Pin("/total", 1, (5, 21))], [0, "span"], "within the context"),
        ([Pin("/total", 1, (5, 4))], [0, "span"], "within the context"),
        ([Pin("/total", 1, (True, 4))], [0, "span"], "[start, end]"),
        (
            [Pin("/lines/*/name", "x", rows=(Row("r", (-1, 2)),))],
            [0, "rows", 0, "anchor"],
            "within",
        ),
        ([Pin("/lines/*/name", "x", rows=(Row("", None),))], [0, "rows", 0], '"id"'),
        ([Pin("/total", "12")], [0, "value"], '"type"'),
        ([Pin("/total", -1)], [0, "value"], '"minimum"'),
        ([Pin("/total", float("nan"))], [0, "value"], "finite"),
        ([Pin("/total", [1])], [0, "value"], "single value"),
        ([Pin("/day", "1 May")], [0, "value"], '"format"'),
        ([Pin("/level", True)], [0, "value"], "not one of"),
        ([Pin("/total", 1), Pin("/total", 1)], [1], "twice"),
        ([Pin("/tags/*", "a", rows=(Row(name, None),)) for name in "xy"], [1], "twice"),
        (
            [
                Pin("/lines/*/name", "x", rows=(ROW,)),
                Pin("/lines/*/codes/*", "x", rows=(Row("r1", None), ROW)),
            ],
            [1, "rows", 0, "anchor"],
            "another anchor",
        ),
    ],
)
def test_refusals(pins, loc, words):
    with pytest.raises(RequestError) as caught:
        check_pins(pins, REQUEST)
    (fault,) = caught.value.errors
    assert fault["loc"] == ["pins", *loc]
    assert words in fault["msg"]
