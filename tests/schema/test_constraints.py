import pytest

from deg.schema import compile_schema

UUID = "123e4567-e89b-12d3-a456-426614174000"


@pytest.mark.parametrize(
    ("schema", "good", "bad", "keyword"),
    [
        ({"type": "integer"}, 2.0, 2.5, "type"),
        ({"type": "number"}, 1, True, "type"),
        ({"minLength": 2}, "ab", "😀", "minLength"),
        ({"allOf": [{"maxLength": 3}, {"maxLength": 2}]}, "ab", "abc", "maxLength"),
        ({"allOf": [{"pattern": "^A"}, {"pattern": "1$"}]}, "A-1", "A-2", "pattern"),
        ({"minimum": 1}, 1, 0.9, "minimum"),
        ({"maximum": 1.5}, 1, 10**400, "maximum"),
        ({"exclusiveMinimum": 0}, 0.1, 0, "exclusiveMinimum"),
        ({"maximum": 5, "exclusiveMaximum": True}, 4, 5, "exclusiveMaximum"),
        ({"maximum": 5, "exclusiveMaximum": False}, 5, 6, "maximum"),
        ({"multipleOf": 0.01}, 19.99, 19.995, "multipleOf"),
        ({"format": "uuid"}, UUID, UUID[:-1], "format"),
        ({"format": "ipv4"}, "10.0.0.1", "10.0.0.256", "format"),
        ({"format": "ipv6"}, "::ffff:1.2.3.4", "12:30:00", "format"),
        ({"format": "iri"}, "https://münchen.example/ö", "no scheme", "format"),
        ({"format": "date"}, "2024-02-29", "2025-02-29", "format"),
        ({"type": "string", "not": {"enum": ["N/A"]}}, "A", "N/A", "not"),
        ({"type": "string", "not": {"pattern": " "}}, "ab", "a b", "not"),
        ({"enum": ["a", "b"], "x-deg-mode": "extract"}, "a", "c", "enum"),
        ({"anyOf": [{"maxLength": 1}, {"minLength": 3}]}, "abc", "ab", "anyOf"),
    ],
)
def test_each_keyword(schema, good, bad, keyword):
    constraints = compile_schema(schema).root.constraints
    assert constraints.rejects(good) is None
    assert constraints.rejects(bad) == keyword


def test_alternatives_are_summed_up_for_finding_candidates():
    either = [{"pattern": "^A", "maxLength": 3}, {"pattern": "^B", "maxLength": 5}]
    constraints = compile_schema({"anyOf": either}).root.constraints
    assert (constraints.patterns, constraints.max_length) == (("^A", "^B"), 5)
    assert constraints.rejects("B1234") is None
