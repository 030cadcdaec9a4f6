"""A seeded generator of plain forms and tables, with values in unusual spellings.

The reader has seen few such spellings. From these cases the ranker learns how far an exact label
or header outweighs a reader that is merely unsure.
"""

import random
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

from babel.dates import format_date
from babel.numbers import format_decimal

from deg.evaluation.cases import Case

_Spelled = tuple[str, Any]

_LOCALES = ("en_US", "en_GB", "de_DE", "fr_FR", "de_CH", "en_IN", "es_ES", "nl_NL", "sv_SE")
_WORDS = {4: "four", 12: "twelve", 15: "fifteen", 42: "forty-two", 60: "sixty", 90: "ninety"}
_FRACTIONS = {"½": 0.5, "1/4": 0.25, "2 1/4": 2.25, "3½": 3.5, "⅛": 0.125, "2 3/4": 2.75}
_TEXTS = (
    "Mirela Osei", "Tarn & Hollow Ltd", "awaiting parts", "Bay 14, North Yard", "J. K. Aldous",
    "blue", "Skövde", "second attempt", "Wu Lifen", "galvanised steel", "CLOSED", "Pinemoor School",
)  # fmt: skip
_BLANKS = ("", "", "-", "n/a", "____", "TBC")
_WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


def _amount(rng: random.Random) -> _Spelled:
    value = round(10 ** rng.uniform(0.5, 6), 2)
    text = format_decimal(value, "#,##0.00", locale=rng.choice(_LOCALES))
    if rng.random() < 0.3:
        return rng.choice(("({})", "-{}", "−{}", "{}-")).format(text), -value
    return rng.choice(("{}", "£{}", "{} kr", "USD {}", "{} €", "¥{}")).format(text), value


def _measure(rng: random.Random) -> _Spelled:
    small = rng.randrange(11, 99) / 10
    word, size = rng.choice((("k", 10**3), (" million", 10**6), ("M", 10**6), ("bn", 10**9)))
    fraction = rng.choice(list(_FRACTIONS))
    return rng.choice(
        (
            (f"{rng.choice('$€£')}{small}{word}", round(small * size)),
            (f"{small}{rng.choice(('%', ' kg', ' per cent', 'mm'))}", small),
            (f"{fraction} {rng.choice(('in', 'tsp', 'hours'))}", _FRACTIONS[fraction]),
        )
    )


def _count(rng: random.Random) -> _Spelled:
    value, word = rng.choice(list(_WORDS.items()))
    spelled = word, word.title(), f"{word} ({value})", str(value).translate(_WIDE), f"{value} pcs"
    return rng.choice((*spelled, str(value), str(value))), value


def _date(rng: random.Random) -> _Spelled:
    day = date(2019, 1, 1) + timedelta(rng.randrange(3000))
    style = rng.choice(("long", "full", "dd-MMM-yy", "yyyy-MM-dd", "dd.MM.yyyy", "d MMM yyyy"))
    locale = "en_GB" if "yy" in style else rng.choice((*_LOCALES, "ja_JP"))
    return format_date(day, style, locale), day.isoformat()


def _date_time(rng: random.Random) -> _Spelled:
    (text, day), hour = _date(rng), rng.randrange(13, 23)
    clock = rng.choice((f"{hour}:15", f"{hour - 12}:15 PM", f"{hour}:15:00"))
    zone, offset = rng.choice((("", "Z"), (" +0300", "+03:00"), (" UTC-4", "-04:00")))
    return f"{text} {clock}{zone}", f"{day}T{hour}:15:00{offset}"


def _code(rng: random.Random) -> _Spelled:
    text = rng.choice(("{:07}", "R-{}", "{}/B", "zq{}x", "{}")).format(rng.randrange(99999))
    return text, text


def _words(rng: random.Random) -> _Spelled:
    return (text := rng.choice(_TEXTS)), text


def _email(rng: random.Random) -> _Spelled:
    text = f"desk{rng.randrange(99)}@mail.example.org"
    return rng.choice(("{}", "<{}>", "({})")).format(text), text


def _link(rng: random.Random) -> _Spelled:
    text = f"https://example.net/p/{rng.randrange(999)}"
    return rng.choice(("{}", "<{}>", "see {}.")).format(text), text


_KINDS: tuple[tuple[Callable[[random.Random], _Spelled], dict[str, str], str], ...] = (
    (_amount, {"type": "number"}, "fee,credit,net,adjustment,cost,refund,opening figure,levy"),
    (_measure, {"type": "number"}, "turnover,yield,depth,share,size,budget,margin,portion"),
    (_count, {"type": "integer"}, "seats,crates,floors,term months,copies,visitors,attempts"),
    (_date, {"type": "string", "format": "date"}, "shipped,review date,expiry,signed on,born"),
    (_date_time, {"type": "string", "format": "date-time"}, "opens,logged at,departure,deadline"),
    (_code, {"type": "string"}, "serial,batch,meter,member,docket,route,asset tag,pass"),
    (_words, {"type": "string"}, "owner,remarks,site,finish,checked by,condition,holder,venue"),
    (_email, {"type": "string", "format": "email"}, "reply to,helpdesk,sender"),
    (_link, {"type": "string", "format": "uri"}, "source,portal,more"),
)


def _fields(rng: random.Random, count: int, kinds: int = len(_KINDS)) -> dict[str, int]:
    """Names, each with the index of its kind."""
    drawn = rng.choices(range(kinds), (4, 3, 3, 2, 1, 2, 3, 1, 1)[:kinds], k=count)
    return {rng.choice(_KINDS[kind][2].split(",")): kind for kind in drawn}


def _value(rng: random.Random, kind: int, blank: float) -> _Spelled:
    return (rng.choice(_BLANKS), None) if rng.random() < blank else _KINDS[kind][0](rng)


def _object(fields: dict[str, int]) -> dict[str, Any]:
    return {"type": "object", "properties": {name: _KINDS[n][1] for name, n in fields.items()}}


def _form(rng: random.Random) -> tuple[str, Any, Any]:
    printed = _fields(rng, rng.randint(2, 6))
    values = {name: _value(rng, kind, 0.12) for name, kind in printed.items()}
    style = rng.choice(("{}: {}", "{}: {}", "{:<18}{}", "{}\t{}", "{} = {}"))
    text = "\n".join(style.format(name.capitalize(), values[name][0]) for name in printed)
    asked = dict(rng.sample(list(printed.items()), max(len(printed) - 1, 1)))
    asked = {name: kind for name, kind in _fields(rng, 1).items() if name not in printed} | asked
    return text, _object(asked), {name: values.get(name, ("", None))[1] for name in asked}


def _table(rng: random.Random) -> tuple[str, Any, Any]:
    columns = {rng.choice(("entry", "lot", "label")): 5} | _fields(rng, rng.randint(2, 3), 4)
    rows = [
        {name: _value(rng, kind, 0.12 * (kind != 5)) for name, kind in columns.items()}
        for _ in range(rng.choice((2, 3, 5, 9)))
    ]
    lines = [[name.title() for name in columns], *([text for text, _ in r.values()] for r in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    gap = rng.choice(("   ", " | ", "\t"))
    text = "\n".join(gap.join(map(str.ljust, line, widths)) for line in lines)
    schema = {"properties": {"rows": {"type": "array", "items": _object(columns)}}}
    return text, schema, {"rows": [{name: value for name, (_, value) in r.items()} for r in rows]}


def generate_forms(count: int, seed: int = 0) -> list[Case]:
    rng = random.Random(seed)
    made = (_table(rng) if number % 5 == 4 else _form(rng) for number in range(count))
    options = {"date_order": "DMY"}
    return [Case(f"form-{seed}-{number}", *case, options) for number, case in enumerate(made)]
