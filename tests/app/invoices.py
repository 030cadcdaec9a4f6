"""Small invoices, and a script that reads them as a middling model would."""

import re

from deg.api import FillFailed

from .scripted import Say
from .texts import NUMBER, STRING, array, record, schema

PROPERTIES = {
    "number": STRING,
    "date": {"type": "string", "format": "date"},
    "po": {"type": ["string", "null"]},
    "paid": {"type": "boolean"},
    "items": array(record(what=STRING, price=NUMBER)),
    "total": NUMBER,
}
SCHEMA = schema(**PROPERTIES)


def invoice(number, date="2025-03-14"):
    return (
        f"Invoice N-{number} for Ada Byron\nDate {date}\nOur ref X-{number}\nUnpaid\n"
        f"- Bolts 40.00\n- Nuts 30.00\nCarriage 5.00\nNet 75.00\nTotal £1,{number:03}.50\n"
    )


def read(request):
    """Sure of the number and the rows, and wrong about the order number and the total."""
    text = request.context_text
    if "EXPLODE" in text:
        raise FillFailed("It exploded.")
    found = re.search(r"N-(\d+).*Date (\S+).*£(\S+)", text, re.DOTALL)
    if not found:
        return {}
    number, date, total = found.groups()
    day = Say(None, date, status="unparsed") if "/" in date else Say(date)
    return {
        "/number": Say(f"N-{number}"),
        "/date": day,
        "/po": Say(f"X-{number}", confidence=0.6 - int(number) / 100),
        "/paid": Say(False, "Unpaid", 0.955),
        "/items/0/what": Say("Bolts"),
        "/items/0/price": Say(40.0, "40.00"),
        "/items/1/what": Say("Nuts"),
        "/items/1/price": Say(30.0, "30.00"),
        "/total": Say(75.0, "75.00", 0.65, others={total: 0.3}),
    }
