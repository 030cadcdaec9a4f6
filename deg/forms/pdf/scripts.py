"""The type and format that a field's Acrobat format script gives it. No script is ever run."""

import re

from deg.forms.keywords import FORMAT, LOCALE
from deg.schema.keywords import Keywords

_CALL = re.compile(r"AF(Date|Time|Number|Percent|Special)_Format(?:Ex)?\s*\((.*)\)")
_DATES = "m/d|m/d/yy|mm/dd/yy|mm/yy|d-mmm|d-mmm-yy|dd-mmm-yy|yy-mm-dd|mmm-yy|mmmm-yy"
_DATES += "|mmm d, yyyy|mmmm d, yyyy|m/d/yy h:MM tt|m/d/yy HH:MM"
_TIMES = "HH:MM|h:MM tt|HH:MM:ss|h:MM:ss tt"
_SEPARATOR_STYLES = {"0": "en", "1": "en", "2": "de", "3": "de", "4": "de_CH"}


def type_from_script(script: str) -> Keywords:
    if not (call := _CALL.search(script)):
        return {}
    arguments = [each.strip().strip("\"'") for each in re.findall(r'"[^"]*"|[^,\s][^,]*', call[2])]
    first = arguments[0] if arguments else "0"
    match call[1]:
        case "Date" | "Time":
            listed = (_DATES if call[1] == "Date" else _TIMES).split("|")
            return _moment({str(at): each for at, each in enumerate(listed)}.get(first, first))
        case "Number" | "Percent":
            return _number(arguments, is_percent=call[1] == "Percent")
    return {"type": "string"}  # a ZIP code or a telephone number, which may start with a zero


def stored_number(script: str, number: float) -> str | None:
    """A viewer formats such a field itself, so it must hold the bare number."""
    if not (call := _CALL.search(script)) or call[1] not in ("Number", "Percent"):
        return None
    return f"{number / 100 if call[1] == 'Percent' else number:.15g}"


def _moment(picture: str) -> Keywords:
    pattern = re.sub("d{3,}", lambda day: "E" * len(day[0]), picture)
    pattern = re.sub("t+", "a", pattern).translate(str.maketrans("mM", "Mm"))
    has_day, has_time = "d" in pattern, "h" in pattern.lower()
    if not has_time and not (has_day and "y" in pattern):
        return {"type": "string"}  # a month or a year alone is copied as the source has it
    kind = "date-time" if has_day and has_time else "date" if has_day else "time"
    return {"type": "string", "format": kind, FORMAT: pattern}


def _number(arguments: list[str], is_percent: bool) -> Keywords:
    decimals, style, _, _, symbol, leads = [*arguments, *[""] * 6][:6]
    pattern = "0" if style in ("1", "3") else "#,##0"
    if decimals.isdecimal() and int(decimals):
        pattern += "." + "0" * min(int(decimals), 10)
    symbol = re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), symbol)
    if is_percent:
        pattern += "%"
    elif symbol and not re.search(r"[#0-9%;,.'@]", symbol):
        pattern = pattern + symbol if leads == "false" else symbol + pattern
    locale = _SEPARATOR_STYLES.get(style, "en")
    return {"type": "number", FORMAT: pattern} | ({} if locale == "en" else {LOCALE: locale})
