import pytest

from deg.schema.source import check_source

SCHEMA = {
    "type": "object",
    "properties": {
        "paid": {"enum": ["yes", "no", "2025-01-31", "007"], "description": "See http://a/#b"},
        "net": {"type": ["number", "null"], "minimum": 0},
        "gross": {"type": ["number", "null"], "minimum": 1.5},
    },
}
YAML = """\
# An invoice
type: object
properties:
  paid:
    enum: [yes, no, 2025-01-31, 007]
    description: See http://a/#b
  net: &amount
    type: [number, null]
    minimum: 0
  gross:
    <<: *amount
    minimum: 1.5
"""
COMMENTED = """// An invoice
{"type": "object", /* always */ "properties": {
  "paid": {"enum": ["yes", "no", "2025-01-31", "007",], "description": "See http://a/#b"},
  "net": {"type": ["number", "null"], "minimum": 0},  # before tax
  "gross": {"type": ["number", "null"], "minimum": 1.5,},
},} // the end"""


@pytest.mark.parametrize("text", [YAML, "---\n" + YAML + "...\n", COMMENTED])
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_other_ways_to_write_a_schema(text, mark, newline):
    check = check_source(mark + text.replace("\n", newline))
    assert (check.schema, check.problems) == (SCHEMA, ())


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("  gross", "  net", 10, "already on line 7"),
        ("type: object", "type: “object”", 2, "curly"),
        ("type: object", "type: objet", 2, 'did you mean "object"'),
        ("    minimum: 0", "\tminimum: 0", 9, "tab"),
        ("    minimum: 0", "   minimum: 0", 9, "indented"),
        ("See http", "See: http", 6, "colon"),
        ("See http", '"See http', 6, "not valid YAML"),
        ("See http", "See\x07http", 6, "U+0007"),
        ("minimum: 0", "not: *amount", 9, "&amount"),
        ("minimum: 0", "minimum: 1e999", 9, "too large"),
        ("See http://a/#b", '"\\U99999999"', 1, "out of range"),
        ("# An invoice", "%YAML 1.3\n---", 1, "out of range"),
        ("1.5\n", "1.5\n---\na: 1", 14, "second YAML document"),
    ],
)
def test_faults_name_their_cause_and_line(old, new, line, words):
    problem = check_source(YAML.replace(old, new)).problems[0]
    assert (problem.is_error, problem.line) == (True, line)
    assert words in problem.message


def test_aliases_cannot_multiply_without_end():
    levels = (f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    assert "more than" in check_source("a0: &a0 x\n" + "".join(levels)).problems[0].message
