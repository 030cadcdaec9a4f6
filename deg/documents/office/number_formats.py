"""A number as an Excel format shows it, but with no thousands marks and always a decimal point.

A format has up to four sections, parted by semicolons: positive, negative, zero and text.
"""

import operator
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"?|\[[^\]]*\]|[\\_*].|general|e[+-]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*([+-]?\d*\.?\d+(?:[eE][+-]?\d+)?)\]")
_COMPARISONS = {
    **{"<": operator.lt, "<=": operator.le, "=": operator.eq},
    **{">": operator.gt, ">=": operator.ge, "<>": operator.ne},
}
_WRITTEN_THOUSANDS = re.compile(r"(?<=#)\\?[, '\xa0](?=[#\\, '\xa0]*##0(?!\d))")
"""Marks that are typed into a format, as in `# ##0` or the Indian `##\\,##\\,##0`."""
_PLACEHOLDERS = ("0", "#", "?")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class _Section:
    condition: tuple[str, Decimal] | None
    prefix: str
    digits: tuple[str, ...]
    """The tokens from the first placeholder to the last, and any commas after it."""
    suffix: str
    percent_signs: int

    @property
    def words(self) -> str:
        return re.sub(r"[\W\d]", "", self.prefix + self.suffix)


def format_number(value: float, form: str) -> tuple[str, float | None]:
    """The text, and the amount that it stands for: None for a code, a word or an empty cell."""
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
    sections = _sections(form)
    section = _section_for(number, sections)
    if not section.digits and number == 0 and re.fullmatch(r"\W*[–—-]\W*", section.prefix):
        section = sections[0]  # an accountant's dash, with or without a currency sign
    if not section.digits:
        return section.prefix.strip(), None
    number = (number * 100**section.percent_signs).normalize(_EXACT)
    pattern = _WRITTEN_THOUSANDS.sub("", "".join(section.digits))
    prefix, suffix = section.prefix, section.suffix
    if match := re.fullmatch(r"([#0?,]*?)(,*)(?:\.([#0?]*)(,*))?", pattern):
        whole, fraction = match[1], match[3] or ""
        thousands = len(match[2] + (match[4] or ""))
        step = Decimal(1).scaleb(-min(len(fraction), 15))
        shown = abs(number).scaleb(-3 * thousands).quantize(step, context=_EXACT)
        figure = f"{shown:f}" if fraction else f"{shown:f}".zfill(whole.count("0"))
        number = number if thousands else shown.copy_sign(number)
    elif re.search(r"(?i)general|@|e[+-]|\?.*/", pattern):  # exponents and fractions, in full
        figure = f"{abs(number):f}"
    else:  # digits in groups, as in a telephone number or the Japanese 0\.0,"万"
        thousands = len(pattern) - len(pattern.rstrip(","))
        figure = _grouped(number.scaleb(-3 * thousands), section)
        if not thousands:
            return ("-" * (number < 0) + prefix + figure + suffix).strip(), None
    if value < 0:
        signed = prefix + suffix
        if section is not sections[0]:
            prefix, suffix = (re.sub(r"[()−▲△▼-]", "", part) for part in (prefix, suffix))
        # A section with its own word, such as CR, shows the sign by that word.
        has_word = signed == prefix + suffix and section.words not in ("", sections[0].words)
        prefix = "-" * (number < 0 and not has_word) + prefix.lstrip()
    amount = int(number) if number == number.to_integral_value() else float(number)
    return (prefix + figure + suffix).strip(), amount


def hides_text(form: str) -> bool:
    """Whether it has an empty fourth section, as `;;;` has."""
    tokens = _TOKEN.findall(form)
    return tokens.count(";") == 3 and tokens[-1] == ";"


def _section_for(number: Decimal, sections: tuple[_Section, ...]) -> _Section:
    usual = [(">" if len(sections) > 2 else ">=", Decimal(0)), ("<", Decimal(0))]
    for section, default in zip(sections[:-1], usual, strict=False):
        comparison, bound = section.condition or default
        if _COMPARISONS[comparison](number, bound):
            return section
    last = sections[-1]
    if last.condition and not _COMPARISONS[last.condition[0]](number, last.condition[1]):
        return _sections("General")[0]
    return last


@lru_cache(maxsize=256)
def _sections(form: str) -> tuple[_Section, ...]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(form or "General"):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    return tuple(_section(part) for part in parts[:3] if "@" not in part or part is parts[0])


def _section(tokens: list[str]) -> _Section:
    found = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
    places = [at for at, t in enumerate(tokens) if t.lower() in (*_PLACEHOLDERS, "general", "@")]
    is_dash = any(_literal(token).strip() in ("-", "–", "—") for token in tokens)
    if is_dash and "/" not in tokens and all(tokens[at] == "?" for at in places):  # only padding
        tokens, places = [token for token in tokens if token != "?"], []
    start, end = (places[0], places[-1] + 1) if places else (len(tokens), len(tokens))
    if places and tokens[start - 1 : start] == ["."]:
        start -= 1
    if places and tokens[end - 1] == "?" and "/" in tokens[end : end + 1]:  # in eighths, say
        end = len(tokens)
    while places and tokens[end : end + 1] in ([","], ["."]):
        end += 1
    prefix, suffix = ("".join(map(_literal, part)) for part in (tokens[:start], tokens[end:]))
    condition = (found[1], Decimal(found[2])) if found else None
    return _Section(condition, prefix, tuple(tokens[start:end]), suffix, tokens.count("%"))


def _literal(token: str) -> str:
    match token[0]:
        case '"':
            return token.strip('"')
        case "\\":
            return token[1:]
        case "[":  # a currency, as in [$€-407], or a colour or a condition
            return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
        case "_" | "*":  # padding
            return ""
    return token


def _grouped(number: Decimal, section: _Section) -> str:
    """Placeholders take digits from the right, and the first takes all that are left."""
    point = section.digits.index(".") if "." in section.digits else len(section.digits)
    places = sum(token in _PLACEHOLDERS for token in section.digits[point:])
    digits = list(f"{abs(number).scaleb(places).quantize(Decimal(1), context=_EXACT):f}")
    parts: list[str] = []
    for token in reversed(section.digits):
        if token in _PLACEHOLDERS:
            parts.append(digits.pop() if digits else "0" * (token == "0"))
        elif token != ",":
            parts.append(_literal(token))
    return "".join([*digits, *reversed(parts)])
