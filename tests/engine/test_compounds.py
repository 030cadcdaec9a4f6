import pytest

from .test_tables import TEXT, fill

pytestmark = pytest.mark.models


def test_a_part_is_taken_from_the_sibling_that_has_the_whole(engine):
    text = "Name: Ida Marsh\nAddress: 9 Kiln Road, Derby DE1 2PQ\n"
    found = fill(engine, text, dict.fromkeys(("name", "surname", "address", "postcode"), TEXT))
    assert [*found.result.values()] == [
        "Ida Marsh",
        "Marsh",
        "9 Kiln Road, Derby DE1 2PQ",
        "DE1 2PQ",
    ]


def test_a_part_of_an_address_that_cannot_be_divided_is_not_surely_absent(engine):
    text = "Name: Ida Marsh\nAddress: The Old Forge, Kiln Lane, Bakewell, England\n"
    found = fill(engine, text, dict.fromkeys(("address", "town", "country"), TEXT)).fields
    for answer, right in ((found["/town"], "Bakewell"), (found["/country"], "England")):
        assert answer.value == right or "part of “The Old Forge" in answer.doubt


@pytest.mark.parametrize(
    ("text", "first"), [("Name: Ida Marsh", "Ida"), ("First name: Ida May", "Ida May")]
)
def test_a_lone_part_divides_a_name_unless_it_is_labelled_as_that_part(engine, text, first):
    found = fill(engine, f"{text}\nPhone: 555-0142", {"first_name": TEXT})
    assert found.result["first_name"] == first
