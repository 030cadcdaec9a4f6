"""Gathering a street, a city and so on into one address, which the model fills far better."""

import re
from dataclasses import replace

from deg.forms.labels import Label, subject_of, words_of
from deg.forms.pdf.controls import ControlKind
from deg.forms.pdf.questions import Question

_PARTS = {
    "City, state and ZIP code": r"city(?: or town)? state(?: and)? zip(?: code)?",
    "City and state": r"city(?: and)? state",
    "Street": r"street(?: address| (?:number|no)(?: and)? name)?|number and street|address",
    "City": r"city(?: or)?(?: town)?(?: or post office)?|town(?: or)?(?: city)?",
    "State": r"state(?: or)?(?: province| territory)?|province",
    "ZIP code": r"zip(?: ?code)?",
    "Postal code": r"(?:zip (?:or )?)?postal code|post ?code",
    "Country": r"country",
}
_PEOPLE = re.compile(
    r"(?i)employee|applicant|patient|claimant|student|member|parent|guardian|driver|worker|personal"
)
_FURTHEST = 45.0
"""Points from one part down to the next."""


def join_addresses(questions: list[Question]) -> list[Question]:
    """`questions` are in reading order."""
    addresses: list[dict[str, Question]] = []
    for question in questions:
        owner, part = _owner_and_part(question)
        if part == "Street":
            addresses.append({part: question})
        elif part and addresses and part not in addresses[-1]:
            street, last = addresses[-1]["Street"], [*addresses[-1].values()][-1]
            is_near = question.rect.page == last.rect.page
            is_near = is_near and abs(question.rect.top - last.rect.bottom) < _FURTHEST
            if is_near and set(owner) <= set(_owner_and_part(street)[0]):
                addresses[-1][part] = question
    replaced: dict[Question, list[Question]] = {}
    for parts in (each for each in addresses if len(each) > 1):
        replaced |= {each: [] for each in parts.values()} | {parts["Street"]: [_address(parts)]}
    return [each for question in questions for each in replaced.get(question, [question])]


def _owner_and_part(question: Question) -> tuple[list[str], str]:
    """`Facility address city` gives `facility` and `City`."""
    title = " ".join(words_of(question.label.title))
    if not question.members and question.controls[0].kind is not ControlKind.TICK:
        for part, pattern in _PARTS.items():
            found = re.fullmatch(rf"((?:\w+ ){{0,3}}?)(?:address )?(?:{pattern})", title)
            if found and not re.search(r"mail\b|web|\bip\b|\band\b|\bof\b", found[1]):
                return [word for word in found[1].split() if word != "s"], part
    return [], ""


def _address(parts: dict[str, Question]) -> Question:
    street = parts["Street"]
    owner = " ".join(_owner_and_part(street)[0])
    subject = subject_of(street.label.section or street.controls[0].heading)
    owner = owner or re.sub(r"(?i)\s*\baddress\b", "", subject)
    # A source that gives a person's address calls it their home, whoever they are to the form.
    is_home = _PEOPLE.fullmatch(re.sub(r"['’]s$", "", owner))
    title = f"{owner} home address" if is_home else f"{owner} address".strip()
    members = [replace(question, label=Label(part)) for part, question in parts.items()]
    controls = [control for question in members for control in question.controls]
    label = Label(title[0].upper() + title[1:], section=street.label.section)
    return Question(controls, label, {"type": "object"}, {}, members)
