"""Fields proposed from the values in running text, such as a mail, named by the words near them."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import regex

from deg.authoring.field_types import BY_FORM, BaseType, FieldType
from deg.authoring.proposals import FieldProposal
from deg.layout.text_layout import TextLayout
from deg.layout.words import in_english, spelled_out
from deg.parsers.parsed_value import Form
from deg.parsers.postal import addresses_in
from deg.parsers.scanner import Scanner
from deg.spans import Span, overlap

_FILLER = regex.compile(
    "a|about|after|also|am|an|and|any|are|around|as|at|be|been|before|between|but|by|could|down"
    "|for|from|had|has|have|he|her|here|his|i|if|in|into|is|it|its|just|me|my|new|next|no|not|of"
    "|off|on|only|or|our|over|per|please|said|she|should|since|so|some|still|than|that|the|their"
    "|then|there|these|they|this|those|to|under|until|up|us|was|we|were|which|will|with|would|you"
    "|your|bis|das|dem|den|der|des|die|ein|eine|für|ist|mit|um|und|unsere?|vom|von|zum|zur|au|du"
    "|est|la|le|les|notre|votre|"
)
_WHEN = {
    "delivery": "deliver|liefer|livr",
    "due": "due|overdue|pay|deadline|fällig",
    "start": "start|begin|commenc|effective",
    "end": "ends?$|ending|terminat|until",
    "arrival": "arriv|anreise",
    "departure": "depart|leav|abreise",
    "purchase": "bought|purchas",
    "order": "ordered|placed",
    "shipping": "ship|dispatch",
    "payment": "paid|charged",
    "expiry": "expir",
    "birth": "born|birth",
    "closing": "apply|closes",
    "reply": "reply|respond",
    "signing": "signed",
    **{noun: noun for noun in ("meeting", "interview", "appointment", "agreement", "accident")},
}
_HOW_MUCH = {
    **{noun: noun for noun in ("total", "deposit", "price", "salary", "rent", "budget", "balance")},
    **{noun: noun for noun in ("discount", "bonus", "premium", "tax", "vat", "interest", "cost")},
    "fee": "fees?$",
    "refund_amount": "refund|reimburs",
    "amount_charged": "charged",
    "amount_paid": "paid",
    "amount_due": "owe[sd]?$|outstanding|due",
}
_HOW_LONG = {
    "notice_period": "notice",
    "probation_period": "probation",
    "warranty_period": "warrant|guarantee",
    "term": "term$|runs|lasts",
    "stay": "stay|nights?$",
}
_CUES: dict[BaseType, tuple[dict[str, str], str, str]] = {
    BaseType.DATE: (_WHEN, "{}_date", "date"),
    BaseType.TIME: (_WHEN, "{}_time", "time"),
    BaseType.NUMBER: (_HOW_MUCH, "{}", "amount"),
    BaseType.DURATION: (_HOW_LONG, "{}", "duration"),
}
"""By type: how the words that name a value start, the name that they make, and the plain name."""

_CURRENCY = r"(?:[$£€¥₹]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|JPY|INR|SEK|NOK|DKK|PLN)\b)"
_FIGURE = r"\d(?:[\d.,']*\d)?"
_NAME = r"\p{Lu}[\p{L}'’-]+(?: \p{Lu}[\p{L}'’-]+){0,3}"
_SIGN_OFF = "regards|sincerely|faithfully|thanks|thank you|best|wishes|cheers|grüßen?|cordialement"
_MONEY = regex.compile(
    rf"{_CURRENCY} ?{_FIGURE}|(?<![\d.,']){_FIGURE} ?(?:{_CURRENCY}|(?:dollar|euro|pound)s?\b)"
)
_PERCENTAGE = regex.compile(rf"(?<![\d.,']){_FIGURE} ?%")
_PATTERNS = [
    (regex.compile(pattern), name, base)
    for pattern, name, base in [
        (r"\b(?P<value>[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?)\b", "iban", BaseType.TEXT),
        (
            r"(?i:(?:\b(?P<name>\p{L}+) )?(?:\b(?:number|no|nr|id|ref|reference|code)\b\.?|#)"
            r"|\b(?P<name>\p{L}+)nummer)(?<!\b(?i:phone|mobile|tel|fax|cell) ?\p{L}*)"
            r"(?: ist?| was|:)? ?#?(?P<value>(?=[\w/-]*\d)\w[\w/-]{2,})(?! \d)",
            "{}_number",
            BaseType.TEXT,
        ),
        (
            r"(?<![\w/-])(?P<value>\+\d[\d ().-]{7,16}\d|\(?0\d{1,4}\)?[ /-]?\d{2,4}[ -]?\d{2,4}"
            r"(?:[ -]?\d\d){1,2}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4})\b",
            "phone",
            BaseType.TEXT,
        ),
        (
            r"\b(?P<name>\p{L}+) (?P<value>\p{Lu}{1,5}[/-]?\d[\w/-]{2,}|\d{4,}\b(?![.,]\d| \d))"
            r"(?<! (?:19|20)\d\d)",
            "{}_number",
            BaseType.TEXT,
        ),
        (rf"(?P<value>{_NAME}) \((?:the )?[\"“](?P<name>[\p{{L}} ]+)[\"”]\)", "{}", BaseType.TEXT),
        (
            rf"(?P<value>{_NAME},? (?:Ltd|Limited|LLC|Inc|Corp|plc|GmbH|AG|BV|SA|SAS|Pty))\b",
            "company",
            BaseType.TEXT,
        ),
        (rf"\b(?:position|role|post|job) (?:of|as) (?P<value>{_NAME})", "job_title", BaseType.TEXT),
        (
            rf"(?m)(?:\b(?i:{_SIGN_OFF})(?:[,!.]?\s*\n\s*|, )(?P<value>{_NAME})[ \t]*$"
            rf"|\b(?i:my name is) (?P<value>{_NAME}))",
            "sender_name",
            BaseType.TEXT,
        ),
        (
            r"(?<![\w.,:/-])(?P<value>\d{1,4}) (?P<name>\p{Ll}{2,}[^\Wsu]s)\b",
            "number_of_{}",
            BaseType.INTEGER,
        ),
    ]
]
"""Each has a `value`, and may have a `name` for its field. An earlier one takes a place first."""
_NOUN_BEFORE = regex.compile(
    r"(?i)\b(?:an?|the|our|your|my) (?:next |new )?(\p{L}{3,}) "
    r"(?:is|was|will be|of)(?: on| at| up to| about)? $"
)


class _Mention(NamedTuple):
    span: Span
    base: BaseType
    name: str = ""
    """Empty where the words around it decide."""


def from_prose(text: str) -> list[FieldProposal]:
    """In the order of the text. Of several values that get one name, the first gives the field."""
    layout, taken = TextLayout(text), list[_Mention]()
    for mention in _mentions(text):
        if not any(overlap(mention.span, other.span) for other in taken):
            taken.append(mention)
    found: dict[str, FieldProposal] = {}
    taken.sort(key=lambda each: each.span)
    names = [each.name or _named_by_context(layout, each, taken) for each in taken]
    for at, (low, high) in enumerate(pairwise(taken)):
        link = layout[low.span[1], high.span[0]].strip()
        is_between = link == "and" and text[: low.span[0]].rstrip().endswith("between")
        if low.base is high.base is BaseType.NUMBER and (is_between or link in ("to", "-", "–")):
            names[at : at + 2] = f"minimum_{names[at]}", f"maximum_{names[at]}"
    for name, mention in zip(names, taken, strict=True):
        found.setdefault(name, FieldProposal(name, FieldType(mention.base), layout[mention.span]))
    return list(found.values())


def _mentions(text: str) -> Iterator[_Mention]:
    """The surest kinds come first, since a phone number or a date holds other figures."""
    scanner = Scanner(text)

    def parsed(form: Form, name: str = "") -> Iterator[_Mention]:
        spans = (each.span for each in scanner.scan(form) if not each.fragment)
        for span in sorted(spans, key=lambda span: span[0] - span[1]):
            if form is Form.DURATION or not text[slice(*span)].isalpha():  # not "Sunday" or "noon"
                yield _Mention(span, BY_FORM[form], name)

    yield from parsed(Form.EMAIL, "email")
    yield from parsed(Form.URI, "web_address")
    yield from (_Mention(span, BaseType.TEXT, "address") for span in addresses_in(text))
    yield from (_Mention(match.span(), BaseType.NUMBER) for match in _MONEY.finditer(text))
    yield from parsed(Form.DATE)
    yield from parsed(Form.TIME)
    yield from (each for each in parsed(Form.DURATION) if " " in text[slice(*each.span)])
    for match in _PERCENTAGE.finditer(text):
        noun = _noun_before(text, match.start())
        yield _Mention(match.span(), BaseType.NUMBER, f"{noun}_percent" if noun else "percentage")
    for pattern, name, base in _PATTERNS:
        for match in pattern.finditer(text):
            word = (match.groupdict().get("name") or "").lower()
            if _FILLER.fullmatch(word):
                is_code = base is BaseType.TEXT and not match["value"].isdigit()
                if "{}" in name and not (is_code or "#" in match[0] or len(match[0].split()) > 2):
                    continue
                word = "reference"
            words = map(spelled_out, in_english(word).split())
            yield _Mention(match.span("value"), base, name.format("_".join(words)))


def _named_by_context(layout: TextLayout, mention: _Mention, others: list[_Mention]) -> str:
    """By the nearest cue in its sentence, on this side of the next value of its type."""
    cues, named, plain = _CUES[mention.base]
    (start, end), (first, last) = mention.span, layout.sentence_at(mention.span[0])
    rivals = [each.span for each in others if each.base is mention.base]
    first = max([first, *(span[1] for span in rivals if span[1] <= start)])
    last = min([last, end + 20, *(span[0] for span in rivals if span[0] >= end)])
    before, after = layout[first, start], layout[start, last]
    if noun := _noun_before(before, len(before)):
        is_enough = mention.base is BaseType.NUMBER and noun in cues
        if not any(regex.match(cue, noun) for cue in cues.values()) or is_enough:
            return noun if is_enough or noun == plain else f"{noun}_{plain}"
    sides = [in_english(before).split()[::-1], in_english(after).split()]
    is_duration = mention.base is BaseType.DURATION  # "60 days' notice" is named afterwards
    for word in chain(*sides[:: -1 if is_duration else 1]):
        for name, cue in cues.items():
            if regex.match(cue, word):
                return named.format(name)
    heading = in_english(layout.label(first) or layout[layout.line_at(start).span][:20]).split()
    return next((named.format(word) for word in heading[:1] if word in cues), plain)


def _noun_before(text: str, offset: int) -> str:
    """Of "a deposit of …" or "the hearing is on …"."""
    match = _NOUN_BEFORE.search(text[max(0, offset - 60) : offset].replace("\n", " "))
    return match[1].lower() if match and not _FILLER.fullmatch(match[1].lower()) else ""
