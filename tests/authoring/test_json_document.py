import json

from hypothesis import given, settings
from hypothesis import strategies as st

from deg.authoring.json_document import JsonDocument, containers
from deg.schema.jsontext import read_json

_keys = st.sampled_from(["a", "b", "é", "//", "\ud83d", ""])
_values = st.recursive(
    st.sampled_from([0, 1, 1.0, True, None, "x", "# no", '"\n']),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_keys, inner, max_size=3),
    max_leaves=10,
)


@settings(max_examples=150)
@given(st.dictionaries(_keys, _values), _values, st.sampled_from([None, 2, "\t"]), st.data())
def test_what_is_written_reads_as_the_changed_value(start, new, indent, data):
    text = json.dumps(start, indent=indent).replace(",\n", ", // why\n")
    json_document = JsonDocument(text)
    assert json_document.written() == text
    _, part = data.draw(st.sampled_from(list(containers(json_document.value))))
    if isinstance(part, list):
        part.insert(0, new)
        part.reverse()
    else:
        part[data.draw(_keys)] = new
    assert json.dumps(read_json(json_document.written()).value) == json.dumps(json_document.value)


def test_comments_spellings_indents_and_line_endings_stay_with_what_is_moved():
    text = (
        '// top\r\n{\r\n\t// about a\r\n\t"a": {\r\n\t\t"x": 1.50 /* exact */\r\n\t}, '
        '// after a\r\n\r\n\t"b": {"y": "\\u00e9"},\r\n\t// last\r\n}\r\n'
    )
    json_document = JsonDocument(text)
    json_document.value["b"]["c"] = json_document.value.pop("a")
    assert json_document.written() == (
        '// top\r\n{\r\n\r\n\t"b": {\r\n\t\t"y": "\\u00e9",\r\n\t\t// about a\r\n'
        '\t\t"c": {\r\n\t\t\t"x": 1.50 /* exact */\r\n\t\t} // after a\r\n\t}\r\n\t// last\r\n}\r\n'
    )
