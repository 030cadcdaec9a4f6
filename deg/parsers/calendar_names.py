"""Month and weekday names, from the Unicode CLDR data that Babel ships."""

import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

from babel.dates import get_day_names, get_month_names

# Where two languages give one spelling to different months, the earlier language wins.
LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs ro hu tr el ru uk ca id de_AT"
_UNLISTED = {"sept": 9, "mrz": 3, "maerz": 3, "fev": 2, "setiembre": 9}


@dataclass(frozen=True)
class Month:
    number: int
    foreign: bool
    doubtful: bool
    """A short foreign name, which may be an English word instead (`set`, `out`, `ago`)."""


@lru_cache(maxsize=4096)
def _key(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.casefold().rstrip("."))
    return "".join(char for char in letters if not unicodedata.combining(char))


@cache
def _months() -> dict[str, Month]:
    months = {name: Month(number, False, False) for name, number in _UNLISTED.items()}
    for language in LANGUAGES.split():
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    foreign = language != "en"
                    month = Month(number, foreign, foreign and width == "abbreviated")
                    months.setdefault(_key(name.split()[-1]), month)
    return months


@cache
def _weekdays() -> dict[str, int]:
    days = {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}
    days |= {_key(name): day for day, name in get_day_names("abbreviated", locale="en").items()}
    for language in LANGUAGES.split():
        for day, name in get_day_names("wide", locale=language).items():
            days.setdefault(_key(name), day)
    return days


def month_named(word: str) -> Month | None:
    return _months().get(_key(word))


def weekday_named(word: str) -> int | None:
    """Monday is 0."""
    return _weekdays().get(_key(word))
