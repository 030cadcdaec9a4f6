import pytest

from deg.parsers.postal import address_at, person_at


def texts(text, parts):
    return parts and {name: text[start:end] for name, (start, end) in parts.items()}


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (
            "Home: 8 Ash Lane, San Jose, CA 95112-0001.",
            {"street": "8 Ash Lane", "city": "San Jose", "state": "CA", "zip": "95112-0001"},
        ),
        (
            "Send to 8 Ash Lane, Apt. 4\nTroy, New York 12180",
            {"street": "8 Ash Lane", "unit": "Apt. 4", "city": "Troy"}
            | {"state": "New York", "zip": "12180"},
        ),
        ("8 Ash Lane\nLeeds\nLS1 4AP", {"street": "8 Ash Lane", "city": "Leeds", "zip": "LS1 4AP"}),
        ("an: Ashweg 8, 50667 Köln.", {"street": "Ashweg 8", "zip": "50667", "city": "Köln"}),
        ("8 Ash trees, Monday, in 2024", None),
    ],
)
def test_an_address_is_taken_apart(text, parts):
    at = text.index("Ash")
    assert texts(text, address_at(text, (at, at + 3))) == parts


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Dr. Ida B. van Berg", {"first": "Ida", "middle": "B.", "last": "van Berg"}),
        ("Berg, Ida", {"first": "Ida", "last": "Berg"}),
        ("Ida", None),
    ],
)
def test_a_name_is_taken_apart(text, parts):
    assert texts(text, person_at(text, (0, len(text)))) == parts
