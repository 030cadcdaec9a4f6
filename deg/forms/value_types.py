"""What a label says about its value's type, and about the order of a date."""

import re

from deg.forms.keywords import FORMAT
from deg.schema.keywords import Keywords

_UNIT = r"(?:dd?|tt|jj|mm?m?m?|yy(?:yy)?|jjjj|aa(?:aa)?)"
_DATE_PICTURE = re.compile(rf"(?i)\b{_UNIT}(?: ?[-/. ] ?{_UNIT}){{1,2}}\b|\b(?:mmdd|ddmm)y+\b")
_NAMED_UNIT = r"(?:(?:\d|two|four)[- ]digit )?(?:month|day|year|mo\.|yr\.)"
_DATE_IN_WORDS = re.compile(rf"(?i)\b{_NAMED_UNIT}(?:(?:[,/ -]|and )+{_NAMED_UNIT}){{2}}")
_TIME_PICTURE = re.compile(r"(?i)\bhh?:mm\b")

_DATE = re.compile(
    r"(?i)^date\b(?!.* and | range)|\bdate$|\bdate (?:of|signed)\b(?!.* and )"
    r"|^(?:dob|d\.o\.b|birthday|birthdate|dated|fecha)\b|datum$"
)
_NOT_A_DATE = re.compile(r"(?i)\b(?:to|and|&)[ -]date\b")
_TIME = re.compile(r"(?i)^time\b(?! (?:zone|spent|off|period|in \w))|(?<!full|part)(?<!lead) time$")
_EMAIL = re.compile(r"(?i)\be-?mail(?: address)?$")
_NUMBER = re.compile(
    r"(?i)^(?:total )?(?:number|no\.) of\b|^how many\b|^amount\b(?! in words)"
    r"|\b(?:amount|total|subtotal|price|cost|salary|quantity|qty)$"
)


def type_from_label(title: str, hints: str = "") -> Keywords:
    """`hints` is all that is written by the field, which may show a format."""
    pattern = date_pattern(hints)
    is_whole_date = pattern is not None and all(unit in pattern for unit in "dMy")
    # A month or a year alone is no date, and is copied as the source has it.
    if is_whole_date or (not pattern and _DATE.search(title) and not _NOT_A_DATE.search(title)):
        return {"type": "string", "format": "date"} | ({FORMAT: pattern} if pattern else {})
    if _TIME.search(title) or _TIME_PICTURE.search(hints):
        return {"type": "string", "format": "time"}
    if _EMAIL.search(title):
        return {"type": "string", "format": "email"}
    if _NUMBER.search(title):
        return {"type": "number"}
    return {"type": "string"}


def date_pattern(text: str) -> str | None:
    """The CLDR pattern for a hint such as `mm/dd/yyyy`, `TT.MM.JJJJ` or `Month Day Year`."""
    if found := _DATE_PICTURE.search(text):
        picture = re.sub(r" ?([-/.]) ?", r"\1", found[0].lower())
        # J is the day in French (JJ/MM/AAAA), and the year in German (TT.MM.JJJJ).
        picture = picture.replace("j", "d" if "a" in picture else "y")
        return picture.translate(str.maketrans("tma", "dMy"))
    if found := _DATE_IN_WORDS.search(text):
        units = {"mo": "MM", "da": "dd", "ye": "yyyy", "yr": "yyyy"}
        named = [units[unit] for unit in re.findall("|".join(units), found[0].lower())]
        return "/".join(named) if len(set(named)) == 3 else None
    return None


def without_format_hints(text: str) -> str:
    for hint in (_DATE_PICTURE, _DATE_IN_WORDS, _TIME_PICTURE):
        text = hint.sub("", text)
    return re.sub(r"\s*\(\W*\)|\b(?:Enter|Use)(?: the| as| in)?(?: format)?\s*(?:\.|$)", "", text)
