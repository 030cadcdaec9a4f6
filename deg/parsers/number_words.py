"""Numbers written out in English: cardinals, ordinals and everyday fractions."""

from collections.abc import Iterator
from fractions import Fraction

import regex

from deg.parsers.numerals import meanings, to_number
from deg.parsers.parsed_value import ParsedValue
from deg.parsers.source import GAP, Source


def _counted(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(words.split())}


_UNITS = _counted("one two three four five six seven eight nine", 1)
_TEENS = _counted(
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10
)
_TENS = _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_UNITHS = _counted("first second third fourth fifth sixth seventh eighth ninth", 1)
_TEENTHS = {("twelf" if n == 12 else word) + "th": n for word, n in _TEENS.items()}
_TENTHS = {word[:-1] + "ieth": n for word, n in _TENS.items()}
_SMALL = _UNITS | _TEENS | _TENS | _UNITHS | _TEENTHS | _TENTHS | {"zero": 0}
_SCALES = {"thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
_SCALES |= {"billion": 10**9, "trillion": 10**12}
_PARTS = {"half": 2, "halve": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6}
_PARTS |= {"eighth": 8, "tenth": 10}
_IDIOMS = {"once": 1, "twice": 2, "thrice": 3, "single": 1, "double": 2, "triple": 3, "pair": 2}
_IDIOMS |= {"couple": 2, "both": 2, "nil": 0, "none": 0}


def _any(*tables: dict[str, int]) -> str:
    return "(?:" + "|".join(word for table in tables for word in table) + r")\b"


_J = rf"-?{GAP}"
_AND = rf",?{_J}(?:and{_J})?"
_BELOW_100 = rf"(?:{_any(_TENS)}(?:{_J}{_any(_UNITS)})?|{_any(_UNITS, _TEENS)})"
_HUNDREDS = rf"(?:(?:(?:{_BELOW_100}|a){_J})?hundred\b(?:{_AND}{_BELOW_100})?|{_BELOW_100})"
_SCALED = rf"(?:{_HUNDREDS}|a\b){_J}{_any(_SCALES)}"
_CARDINAL = rf"(?:{_SCALED}(?:{_AND}{_SCALED}){{0,4}}(?:{_AND}{_HUNDREDS})?|{_HUNDREDS}|zero\b)"
ORDINAL = rf"(?:(?:{_any(_TENS)}{_J})?{_any(_UNITHS)}|{_any(_TEENTHS, _TENTHS)})"
_SHARE = rf"(?:(?P<top>an?|{_any(_UNITS)}){_J}(?P<part>{'|'.join(_PARTS)})s?\b|(?P<part>half)\b)"
_PHRASE = regex.compile(
    rf"""\b(?=[abcdefhmnopstz])(?:
      (?P<ordinal>{ORDINAL})
    | (?P<minus>(?:minus|negative)\ )?
      (?: {_SHARE} | (?P<whole>{_CARDINAL})
          (?:{_J}and{_J}{_SHARE}|\ point(?P<decimals>(?:\ (?:{_any(_UNITS)}|zero\b)){{1,9}}))? )
      (?:{_J}(?:(?:of\ )?a\ )?(?P<scale>{_any(_SCALES)}|dozen\b))?
    | (?:a\ )?(?P<scale>dozen)\b
    | (?P<idiom>{_any(_IDIOMS)}))""",
    regex.X,
)
_RESTATED = regex.compile(rf"{GAP}\((?P<digits>[0-9][0-9.,]{{0,20}})(?:st|nd|rd|th)?\)")
_WORD = regex.compile("[a-z]+")


def spelled(words: str) -> int:
    """The value of a cardinal or an ordinal in lower-case words."""
    total = group = 0
    for word in _WORD.findall(words):
        if word == "hundred":
            group = (group or 1) * 100
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        else:
            group += _SMALL.get(word, 0)
    return total + group


def _value(match: regex.Match[str]) -> Fraction:
    if match["idiom"]:
        return Fraction(_IDIOMS[match["idiom"]])
    value = Fraction(spelled(match["whole"] or match["ordinal"] or ""))
    if match["part"]:
        value += Fraction(_UNITS.get(match["top"], 1), _PARTS[match["part"]])
    if match["decimals"]:
        value += Fraction("0." + "".join(str(_SMALL[w]) for w in match["decimals"].split()))
    if match["scale"]:
        value = (value or Fraction(1)) * _SCALES.get(match["scale"], 12)
    return -value if match["minus"] else value


def scan_number_words(source: Source) -> Iterator[ParsedValue]:
    for match in _PHRASE.finditer(source.plain):
        value = _value(match)
        number = to_number(value)
        rule = "ordinal word" if match["ordinal"] else "number words"
        restated = source.after(_RESTATED, match.end())
        if restated and value in meanings(restated["digits"]).values():
            yield ParsedValue((match.start(), restated.end()), number, "words and digits")
            yield ParsedValue(match.span(), number, rule, fragment=True)
        else:
            yield ParsedValue(match.span(), number, "counting word" if match["idiom"] else rule)
        if match["whole"] and match["scale"]:
            yield ParsedValue(match.span("whole"), spelled(match["whole"]), rule, fragment=True)
