"""From a form's controls and printed words to its questions, in reading order."""

import re
from collections import Counter
from dataclasses import replace

from deg.forms.keywords import FORMAT
from deg.forms.labels import Label, described, words_of
from deg.forms.pdf.addresses import join_addresses
from deg.forms.pdf.captions import PrintedPage
from deg.forms.pdf.choices import tick_questions
from deg.forms.pdf.controls import Control, ControlKind
from deg.forms.pdf.pages import Word
from deg.forms.pdf.parts import join_lines, join_parts
from deg.forms.pdf.questions import Question, blank_question, columns_of, rows_of
from deg.forms.pdf.tables import join_tables

_OF_THE_US = re.compile(r"\b(?:ZIP|Zip [Cc]ode|OMB|U\.S\.)")


def questions_of(controls: list[Control], words: dict[int, list[Word]]) -> list[Question]:
    pages = {
        number: PrintedPage(on_page, [each for each in controls if each.rect.page == number])
        for number, on_page in words.items()
    }
    for page in pages.values():
        page.label_controls()
    ticks = [each for each in controls if each.kind is ControlKind.TICK]
    questions = [blank_question(each) for each in controls if each.kind is not ControlKind.TICK]
    questions += tick_questions(ticks, pages)
    columns = [join_lines(join_tables(join_parts(each), pages)) for each in columns_of(questions)]
    ordered = [question for column in columns for row in rows_of(column) for question in row]
    questions = join_addresses(ordered)
    _name_signing_dates(questions, words)
    _add_abbreviations(questions, words)
    _share_date_format(questions, words)
    # A line that no label leads to is more likely an ornament than a blank.
    return [each for each in questions if each.label.title or each.controls[0].field_name]


def _name_signing_dates(questions: list[Question], words: dict[int, list[Word]]) -> None:
    """A bare `Date` by a signature would otherwise get any date that the source has."""
    for at, question in enumerate(questions):
        if question.label.title != "Date":
            continue
        rect = question.rect
        near = [word.text for word in words[rect.page] if abs(word.rect.y - rect.y) < 30]
        before = " ".join(each.label.title for each in questions[max(at - 4, 0) : at])
        if done := re.search(r"(?i)\b(\w+ed) by\b", before):
            question.label = Label(f"Date {done[1].lower()}")
        elif any(re.match(r"(?i)sign(?:ature|ed|\b)", text) for text in near):
            question.label = Label("Date signed")


def _add_abbreviations(questions: list[Question], words: dict[int, list[Word]]) -> None:
    """A form that prints `(EIN)` says what sources call an employer identification number."""
    printed = {word.text.strip("().,:;") for page in words.values() for word in page}
    for question in questions:
        initials = "".join(word[0] for word in words_of(question.label.title)).upper()
        if (
            len(initials) > 2
            and initials in printed
            and "description" not in described(question.label)
        ):
            question.label = replace(question.label, description=initials)


def _share_date_format(questions: list[Question], words: dict[int, list[Word]]) -> None:
    """A date without a hint is written like the form's others, or as is usual where it is from."""
    every = [each for question in questions for each in (question, *question.members)]
    dates = [each.keywords for each in every if each.keywords.get("format") == "date"]
    patterns = Counter(each[FORMAT] for each in dates if FORMAT in each)
    if not patterns and any(_OF_THE_US.match(w.text) for page in words.values() for w in page):
        patterns["MM/dd/yyyy"] = 1
    for pattern, _ in patterns.most_common(1):
        for keywords in dates:
            keywords.setdefault(FORMAT, pattern)
