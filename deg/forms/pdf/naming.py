"""The schema of a form's questions, in which each has a name that tells it from the others."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from deg.forms.keywords import LINK, OFF
from deg.forms.labels import described, name_of, subject_of, unique_name, words_of
from deg.forms.pdf.questions import Question
from deg.schema.keywords import Keywords

_WHOSE = re.compile(
    r"(?:(?:full|first|last|middle|given|family)_)?name|title|(?:tele)?phone(?:_number)?|e_?mail"
    r"(?:_address)?|address|(?:address_)?(?:street|city|state|zip|zip_code|postcode|country)"
)
"""Names that leave open whose value is meant."""


def properties_of(questions: list[Question], is_nested: bool = False) -> Keywords:
    names = {question: question.label.name for question in questions}
    for group in () if is_nested else _namesakes(names):
        subjects = [_subject(question) for question in group]
        if len(set(subjects)) > 1 or _WHOSE.fullmatch(names[group[0]]):
            names |= {q: _qualify(q, subject) for q, subject in zip(group, subjects, strict=True)}
    for group in _namesakes(names):
        names |= _told_apart(group, names[group[0]])
    properties: Keywords = {}
    for question, name in names.items():
        properties[unique_name(name or "field", properties)] = _field(question)
    return properties


def _field(question: Question) -> Keywords:
    field = described(question.label) | question.keywords
    if question.members:
        members = {"type": "object", "properties": properties_of(question.members, is_nested=True)}
        return field | (members if field["type"] == "object" else {"items": members})
    if not question.label.title:  # to look for a field without a name could only go wrong
        field = {"title": f"Unlabelled field on page {question.rect.page}", OFF: True} | field
    return field | {LINK: question.link}


def _namesakes(names: dict[Question, str]) -> Iterable[list[Question]]:
    groups: dict[str, list[Question]] = defaultdict(list)
    for question, name in names.items():
        if name:
            groups[name].append(question)
    return groups.values()


def _subject(question: Question) -> str:
    return subject_of(question.label.section or question.controls[0].heading)


def _qualify(question: Question, subject: str) -> str:
    """Puts the section's subject before the title, and gives the new name."""
    label = question.label
    new_words = [
        word for word in name_of(subject).split("_") if word and word not in words_of(label.title)
    ]
    if not new_words:
        return label.name
    title = f"{subject[0].upper()}{subject[1:]}: {label.title}"
    question.label = replace(
        label, title=title, description=described(label).get("description", "")
    )
    return "_".join([*new_words, label.name])


def _told_apart(group: list[Question], name: str) -> dict[Question, str]:
    """Adds the words of each one's description that the others lack."""
    wordings = [words_of(each.label.description) for each in group]
    shared = set.intersection(*map(set, wordings))
    return {
        question: f"{name}_{own}"
        for question, words in zip(group, wordings, strict=True)
        if (own := "_".join(name_of(" ".join(w for w in words if w not in shared)).split("_")[:3]))
    }
