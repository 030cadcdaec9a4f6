"""What stands round a numeral and changes its value: signs, brackets and magnitudes."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import regex

from deg.parsers.numerals import CURRENCY, to_number
from deg.parsers.parsed_value import ParsedValue, Scalar
from deg.parsers.source import LETTER, Source
from deg.spans import Span

_MAGNITUDES = {
    word: 10**power
    for power, words in {
        2: "hundred",
        3: "k thousand tsd tausend teur t€ mille grand 千",
        4: "万 萬 만",
        5: "lakh lakhs lac lacs",
        6: "m mm mn mil mio mill mln million millions millionen millones milioni miljoen milhões "
        "百万",
        7: "crore crores 千万",
        8: "億 亿 억",
        9: "b bn bln mrd mia md mds billion billions milliard milliards milliarde "
        "milliarden miliardi miljard",
        12: "t tn trn trillion 兆",
    }.items()
    for word in words.split()
}
_MAY_BE_UNITS = {"k", "m", "mm", "mil", "b", "t", "grand", "lac", "mille", "mill", "mia", "md"}
_MAGNITUDE = regex.compile(
    r"(?P<gap>[- ]?| ?\r?\n(?=[a-z]{4}))(?P<word>\L<words>)"
    rf"(?:(?<!{LETTER})|(?!{LETTER}|[0-9²³]))",
    words=list(_MAGNITUDES),
)
_REST_OF_A_NAME = regex.compile(rf"[-.&']{LETTER}")
_EXTENT_AFTER = regex.compile(r" ?[x×] ?[0-9]| (?:wide|long|high|tall|deep|away|by [0-9])")
_EXTENT_BEFORE = regex.compile(r"(?r)[0-9] ?m? ?(?:[x×]|by) ?")
_UP_TO = regex.compile(rf"(?: ?- ?| to | and ){CURRENCY}?(?P<high>[0-9]{{1,3}}(?:\.[0-9]{{1,2}})?)")
_PENCE = regex.compile(r"(?:p|¢| cents?| pence)(?!\w|\.m)")
_PRICED = regex.compile(rf"(?r)(?<!{LETTER}){CURRENCY} ?")
_MONEY = regex.compile(rf" ?(?:{CURRENCY}|dollars|euros)(?!{LETTER}| ?[0-9])")
_MINUS = regex.compile(
    rf"(?r)(?:(?<![\w%)\]/.+\-])(?<![0-9%] )|(?<=(?<!{LETTER}){CURRENCY})"
    rf"|(?<=[^\W0-9])(?<!{LETTER})|(?<=[0-9]/))"
    rf"(?:-(?:{CURRENCY} ?)?|minus )"
)
# A dash that follows a number and one space joins a range, unless the numbers are columns.
_LOOSE_MINUS = regex.compile(rf"(?r)(?<= )- ?(?:{CURRENCY} ?)?|(?<={LETTER})-(?:{CURRENCY} ?)")
_TRAILING_MINUS = regex.compile(r"-(?![\w\-\p{Sc}>]| [0-9\p{Sc}])")
_LEDGER_SIDE = regex.compile(r" ?(?:cr|dr|od)\b")
_OPEN = regex.compile(rf"(?r)\( ?(?:{CURRENCY} ?)?")
_CLOSE = regex.compile(rf" ?(?:%|{CURRENCY})?\)")
_GUTTER = r"(?:\t| {2}| ?\|)[\t |\p{Sc}]*"
_CELL_BEFORE = regex.compile(rf"(?r)(?P<figure>[0-9]\)?)?{_GUTTER}")
_CELL_AFTER = regex.compile(rf"{_GUTTER}(?P<figure>\(?[0-9])?| ?(?:\r?\n|$)")
_SENTENCE_GOES_ON = regex.compile(r"[.,;:]| \p{Ll}")
_SPELLED_OUT = regex.compile(r"(?r)(?:dollars|pounds|euros|cents?|/100)\s{1,3}")
_CENTS = regex.compile(r"[.,][0-9]{2}")
_DECIMALS = regex.compile(r"[0-9][.,][0-9]")


def _scaled(
    reading: ParsedValue, span: Span, factor: int | Fraction, rule: str, *notes: str
) -> ParsedValue:
    def times(value: Scalar | None) -> int | float:
        return to_number(Fraction(str(value)) * factor)

    return replace(
        reading,
        span=span,
        value=times(reading.value),
        others=tuple(map(times, reading.others)),
        rule=rule,
        notes=reading.notes + notes,
    )


def is_amount(source: Source, span: Span) -> bool:
    return bool(_DECIMALS.search(source.plain, *span) or source.before(_PRICED, span[0]))


def may_mean(source: Source, reading: ParsedValue) -> tuple[Span, Scalar, int | Fraction] | None:
    """Of a number before an `m` or a `p`: both together, the number alone, and the factor."""
    (start, end), value = reading.span, Fraction(str(reading.value))
    if reading.rule == "pence or cents":
        return reading.span, to_number(value * 100), Fraction(1, 100)
    if coins := source.after(_PENCE, end):
        return (start, coins.end()), to_number(value), Fraction(1, 100)
    if reading.rule == "magnitude or unit":
        factor = _MAGNITUDES[regex.split(r"[^a-z]", source.plain[start:end])[-1]]
        return reading.span, to_number(value / factor), factor
    match = source.after(_MAGNITUDE, end)
    if match and _is_magnitude(source, start, match) is None:
        return (start, match.end()), to_number(value), _MAGNITUDES[match["word"]]
    return None


def _is_magnitude(source: Source, start: int, match: regex.Match[str]) -> bool | None:
    """Of the word after a number; None where it may as well be a unit."""
    word = match["word"]
    if (
        len(word) == 1
        and word.isascii()
        and match["gap"]
        and _CENTS.match(source.plain, match.start() - 3)
    ):
        return False  # the tax code after a price on a receipt
    if word in _MAY_BE_UNITS and match["gap"] and source.after(_REST_OF_A_NAME, match.end()):
        return False  # as in "2 K-cups"
    if word not in _MAY_BE_UNITS or source.before(_PRICED, start):
        return True
    if source.after(_MONEY, match.end()):
        return True
    is_length = source.after(_EXTENT_AFTER, match.end()) or source.before(_EXTENT_BEFORE, start)
    if word in ("t", "mm") or (len(word) == 1 and word != "k" and (match["gap"] or is_length)):
        return False
    return True if word == "k" else None


def _low_end(source: Source, bare: ParsedValue) -> ParsedValue:
    """The 10 of "10-15 million" is ten million."""
    high = source.after(_UP_TO, bare.span[1])
    match = source.after(_MAGNITUDE, high.end()) if high else None
    if not (high and match and 0 < float(bare.value or 0) < float(high["high"])):
        return bare
    if match["word"] in _MAY_BE_UNITS - {"k"} and not source.before(_PRICED, bare.span[0]):
        return bare
    note = f"It shares the “{source.string(match.span('word'))}” at the end of its range."
    large = _scaled(bare, bare.span, _MAGNITUDES[match["word"]], "magnitude", note)
    return replace(large, support=(match.span("word"),), others=(bare.value or 0,))


def with_magnitude(source: Source, bare: ParsedValue) -> Iterator[ParsedValue]:
    """The reading, and the one that a following `k`, `million` or `cents` makes of it."""
    start, end = bare.span
    match = source.after(_MAGNITUDE, end)
    if match is None:
        yield _low_end(source, bare)
        if coins := source.after(_PENCE, end):
            note = f"“{source.string((start, coins.end()))}” was read as hundredths."
            yield _scaled(bare, (start, coins.end()), Fraction(1, 100), "pence or cents", note)
        return
    sure = _is_magnitude(source, start, match)
    if sure is False:
        yield bare
        return
    factor, written = _MAGNITUDES[match["word"]], source.string(match.span("word"))
    notes = () if sure else (f"“{written}” was read as × {factor:,}; it may be a unit.",)
    rule = "magnitude" if sure else "magnitude or unit"
    glued_on = bool(regex.match(r"[\w\-/]", source.plain[max(0, start - 1) : start]))
    is_piece = bare.fragment and glued_on and match["word"] in _MAY_BE_UNITS
    large = _scaled(bare, (start, match.end()), factor, rule, *notes)
    yield replace(large, fragment=is_piece and not source.before(_PRICED, start))
    yield replace(bare, fragment=bare.fragment or bool(sure))


def _is_among_figures(source: Source, span: Span) -> bool:
    """Whether it is a whole cell of a row, beside a cell with a figure."""
    before, after = source.before(_CELL_BEFORE, span[0]), source.after(_CELL_AFTER, span[1])
    return bool(before and after and (before["figure"] or after["figure"]))


def with_sign(source: Source, unsigned: ParsedValue) -> Iterator[ParsedValue]:
    """The reading and its negative, where a sign or brackets mark one.

    Both are given because a field may want either (a discount of 5, printed as -5); the less
    likely is flagged as a fragment.
    """
    start, end = unsigned.span
    is_money = is_amount(source, unsigned.span)
    notes: tuple[str, ...] = ()
    if sign := source.before(_MINUS, start):
        span, rule, likely = (sign.start(), end), "minus sign", True
    elif sign := source.before(_LOOSE_MINUS, start):
        span, rule = (sign.start(), end), "minus sign"
        likely = is_money and sign[0][1:2] != " " and source.plain[sign.start() - 1] == " "
        if not is_money and sign[0][1:2] == " ":
            yield unsigned
            return
    elif is_money and (sign := source.after(_TRAILING_MINUS, end)):
        span, rule, likely = (start, sign.end()), "trailing minus", True
    elif is_money and (sign := source.after(_LEDGER_SIDE, end)):
        span, rule, likely = (start, sign.end()), "credit or debit mark", False
        notes = (f"“{source.text[end : sign.end()].strip()}” was read as a minus sign.",)
    elif (left := source.before(_OPEN, start)) and (right := source.after(_CLOSE, end)):
        span, rule = (left.start(), right.end()), "accounting brackets"
        notes = ("Brackets were read as a minus sign.",)
        is_aside = _SENTENCE_GOES_ON.match(source.text, right.end()) or "%" in right[0]
        is_figure = is_money or _is_among_figures(source, span)
        likely = is_figure and not is_aside and not source.before(_SPELLED_OUT, left.start())
    else:
        yield unsigned
        return
    if unsigned.rule == "magnitude" and rule != "credit or debit mark":
        rule = unsigned.rule
    negative = _scaled(unsigned, span, -1, rule, *notes)
    yield replace(negative, fragment=unsigned.fragment or not likely)
    yield replace(unsigned, fragment=unsigned.fragment or likely)
