import pytest

from deg.engine.features.qualifiers import Qualifiers
from deg.layout.text_layout import TextLayout
from deg.model.query import Query, Role
from deg.parsers.parsed_value import Form

BILLING = Query(Role.VALUE, Form.STRING, "city", parent="billing")
SHIPPING = Query(Role.VALUE, Form.STRING, "shipping city")
NOTE = Query(Role.VALUE, Form.STRING, "note")


@pytest.mark.parametrize(
    "text",
    [
        "Bill to\nName: Ada\nCity: Leeds\n\nShip to\nName: Bo\nCity: Derby",
        "Billing          Shipping\nCity: Leeds      City: Derby",
        '{"billing": {"city": "Leeds"}, "shipping": {"city": "Derby"}}',
        "Bill it to Leeds, and ship it to Derby.",
    ],
)
def test_a_value_belongs_to_the_qualifier_beside_or_above_it(text):
    qualifiers = Qualifiers(TextLayout(text), [BILLING, SHIPPING, NOTE])

    def is_own(query, city):
        (name,) = qualifiers.features(query, text.index(city))
        return "its own" in name

    assert is_own(BILLING, "Leeds") and is_own(SHIPPING, "Derby")
    assert not is_own(BILLING, "Derby") and not is_own(SHIPPING, "Leeds")
    assert qualifiers.features(NOTE, text.index("Leeds")) == {}
