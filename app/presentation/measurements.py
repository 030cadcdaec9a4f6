"""How measurements are put into words."""

from datetime import datetime

from deg import pointers
from deg.project import Measurement

from .settings import setting_words
from .wording import one_line


def field_words(pointer: str) -> str:
    """Rows are counted from 1."""
    keys = (key for key in pointers.split(pointer) if key != pointers.ANY_ITEM)
    return one_line(" › ".join(str(int(k) + 1) if k.isdecimal() else k for k in keys)) or "value"


def time_words(iso: str) -> str:
    """“at 10:42” for today, and otherwise “on 3 Mar 2025”."""
    then = datetime.fromisoformat(iso).astimezone()
    is_today = then.date() == datetime.now().astimezone().date()
    return f"at {then:%H:%M}" if is_today else f"on {then.day} {then:%b %Y}"


def model_words(measurement: Measurement) -> str:
    options = [setting_words(name, value) for name, value in measurement.options.items()]
    return one_line(", ".join([measurement.model, *["trained"] * measurement.is_taught, *options]))
