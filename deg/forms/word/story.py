"""The fields of one part of a document: its body, a header or a footer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from deg.documents.office.word_styles import W
from deg.forms.office.fields import ROW_NUMBER, SIGNATURE, Field, choice_keywords, list_label
from deg.forms.office.package import Element
from deg.forms.word.blank import Blank
from deg.forms.word.labelling import (
    has_words,
    is_field_label,
    is_heading,
    label_in_sentence,
    neighbour,
    own_title,
    printed_label,
)
from deg.forms.word.paragraphs import is_after_colon, paragraph_blanks
from deg.forms.word.runs import has_heading_style, nearest, run_text, text_of, within
from deg.forms.word.tables import Table

_SEVERAL = re.compile(r"(?i)\b(?:all that|any that|one or more|all applicable|enclosed|attached)\b")
_JUST_ONE = re.compile(r"(?i)\b(?:check|tick|select|choose|mark) (?:only |just )?one\b(?! or more)")
_VAGUE_TITLE = re.compile(r"(?i)name|date|number|amount|address|value|no|id")


@dataclass(eq=False)
class WordField(Field):
    blanks: list[Blank] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    """For a choice among check boxes, what each of them means."""
    copies: list["WordField"] = field(default_factory=list)
    """The other places that show its value."""


@dataclass(eq=False)
class Repeat(Field):
    """Table rows, or the items of a repeating section. The first is the pattern for more."""

    items: list[Element] = field(default_factory=list)
    columns: list[list[WordField]] = field(default_factory=list)
    """The fields of each item."""
    is_numbered: bool = False
    """Whether its first column counts the rows."""


class Story:
    def __init__(self, root: Element) -> None:
        self._blanks = {each: paragraph_blanks(each) for each in list(root.iter(W + "p"))}
        self._labels: dict[Element, str] = {}
        self._options: dict[Element, tuple[str, str]] = {}
        self._repeats: dict[Element, Repeat] = {}
        self._headers: dict[Repeat, list[str]] = {}
        self.signatures = 0
        self.unlabelled = 0
        for element in list(root.iter(W + "tbl")):
            table = Table(element, self._blanks)
            self._labels |= table.labels
            self._options |= table.options
            for group in table.groups:
                self._add_repeat(Repeat("", items=group.rows), group.headers)
        for marker in root.iter("{*}repeatingSection"):
            self._add_section(marker)
        self.fields: list[WordField | Repeat] = []
        self._read()

    def _add_repeat(self, repeat: Repeat, headers: list[str]) -> None:
        repeat.columns = [[] for _ in repeat.items]
        repeat.is_numbered = bool(headers and ROW_NUMBER.fullmatch(headers[0]))
        self._headers[repeat] = headers
        self._repeats |= dict.fromkeys(repeat.items, repeat)

    def _add_section(self, marker: Element) -> None:
        section = nearest(marker, "sdt")
        items = [] if section is None else section.findall(f"{W}sdtContent/{W}sdt")
        if section is not None and items:
            rows = [row for row in within(section, "tr") if row in self._repeats]
            headers = self._headers[self._repeats[rows[0]]] if rows else []
            for row in rows:
                del self._repeats[row]
            names = (section.find(f"{W}sdtPr/{W}{tag}") for tag in ("alias", "tag"))
            title = next((each.get(W + "val", "") for each in names if each is not None), "")
            self._add_repeat(Repeat(title, items=items), headers)

    def _read(self) -> None:
        section = ""
        boxes: list[tuple[Element, Blank]] = []
        self._drop_introductions()
        for paragraph, blanks in self._blanks.items():
            if boxes and not self._continues(boxes[-1][0], paragraph):
                self._add_boxes(boxes, section)
            if not blanks and self._is_section_heading(paragraph):
                section = text_of(paragraph)
            for blank in blanks:
                if boxes and (not blank.is_box or _asks_anew(blank)):
                    self._add_boxes(boxes, section)
                if blank.is_box:
                    boxes.append((paragraph, blank))
                else:
                    self._add_text(paragraph, blank, section)
        self._add_boxes(boxes, section)

    def _drop_introductions(self) -> None:
        """Drops each blank after a colon that introduces a table, a list, a line or some prose."""
        for paragraph, blanks in self._blanks.items():
            if not blanks or not is_after_colon(blanks[-1]):
                continue
            following = neighbour(paragraph, before=False)
            is_free = following is None or following.tag == W + "p"
            if following is not None and is_free and not blanks[-1].after.strip():
                text, below = text_of(following), self._blanks[following]
                has_label = bool(below) and not below[0].is_box and has_words(below[0].before)
                is_free = has_label or not (text or below) or has_heading_style(following)
                if has_label and not is_after_colon(below[0]):
                    is_free = (
                        len(blanks) > 1 or not is_heading(paragraph) or self._follows_gap(paragraph)
                    )
            if not is_free or has_heading_style(paragraph) or not is_field_label(blanks[-1].before):
                blanks.pop()

    def _follows_gap(self, paragraph: Element) -> bool:
        above = neighbour(paragraph, before=True)
        return above is not None and any(map(is_after_colon, self._blanks.get(above, ())))

    def _is_section_heading(self, paragraph: Element) -> bool:
        row = nearest(paragraph, "tr")
        is_alone = row is None or len(list(within(row, "tc"))) == 1
        return is_alone and is_heading(paragraph)

    def _continues(self, last: Element, paragraph: Element) -> bool:
        """Whether the paragraph's boxes answer the same question as those before it."""
        blanks, cell = self._blanks[paragraph], nearest(paragraph, "tc")
        if not blanks or not blanks[0].is_box or has_words(blanks[0].before):
            return False
        if cell is nearest(last, "tc"):
            return True
        return cell in self._options and nearest(paragraph, "tr") is nearest(last, "tr")

    def _label_around(self, paragraph: Element) -> str:
        """For a blank that is alone on its line: its cell's label, or the line above."""
        above, cell = neighbour(paragraph, before=True), nearest(paragraph, "tc")
        if above is not None and above.tag == W + "p" and not self._blanks[above]:
            text = text_of(above)
            if text.endswith((":", "?", "：", ")")) or (cell is not None and text):
                return text
            if has_heading_style(above):
                return text
        return self._labels.get(cell, "") if cell is not None else ""

    def _caption_below(self, paragraph: Element, blank: Blank) -> str:
        """Lines may have their labels under them, side by side as the lines are."""
        below, blanks = neighbour(paragraph, before=False), self._blanks[paragraph]
        if below is None or below.tag != W + "p" or self._blanks[below]:
            return ""
        captions = [each.strip("() ") for each in re.split(r"\s{3,}|\t+", _raw_text(below).strip())]
        is_caption = len(captions) == len(blanks) and all(len(c.split()) <= 5 for c in captions)
        return captions[blanks.index(blank)] if is_caption else ""

    def _add_text(self, paragraph: Element, blank: Blank, section: str) -> None:
        is_alone = not any(has_words(each.before) for each in self._blanks[paragraph])
        printed = printed_label(blank)
        if is_alone and not printed:
            printed = self._label_around(paragraph)
            if not printed and not blank.is_explicit and not self._is_more_room(paragraph):
                printed = self._caption_below(paragraph, blank)
        title = own_title(blank, self._item_of(paragraph) is not None)
        label = title or printed or blank.hint or label_in_sentence(blank)
        if not blank.key and self._is_for_signing(paragraph, label):
            self.signatures += bool(SIGNATURE.search(label))
        elif has_words(label) or blank.is_explicit:
            keywords = dict(blank.keywords)
            if not keywords and blank.before.rstrip().endswith(tuple("$£€¥₹")):
                keywords = {"type": "number"}
            if _VAGUE_TITLE.fullmatch(title) and not blank.key:
                label = printed or title
            elif blank.title and not (blank.key or is_alone or printed.endswith(":")):
                blank.is_mention = True
            self._add(paragraph, WordField(label or blank.title, keywords, section, [blank]))
        elif is_alone and not self._is_more_room(paragraph):
            self.unlabelled += 1

    def _is_more_room(self, paragraph: Element) -> bool:
        """Whether it is a further line for the blank above it."""
        above = neighbour(paragraph, before=True)
        return above is not None and bool(self._blanks.get(above))

    def _is_for_signing(self, paragraph: Element, label: str) -> bool:
        """The date beside a signature is the day of signing, which no document gives."""
        if SIGNATURE.search(label):
            return True
        if not re.fullmatch(r"(?i)\W*(?:date|dated|datum)\W*", label):
            return False
        row = nearest(paragraph, "tr")
        near = [paragraph, *(neighbour(paragraph, before=each) for each in (True, False)), row]
        lines = (each for each in near if each is not None and each.tag != W + "tbl")
        return any(SIGNATURE.search(part) for each in lines for part in text_of(each).split(":"))

    def _add_boxes(self, boxes: list[tuple[Element, Blank]], section: str) -> None:
        """Empties `boxes`, which make one choice or else a yes-or-no field each."""
        if boxes:
            for each in self._box_fields(boxes):
                each.section = section
                self._add(boxes[0][0], each)
            boxes.clear()

    def _box_fields(self, boxes: Sequence[tuple[Element, Blank]]) -> Iterator[WordField]:
        (paragraph, first), blanks = boxes[0], [blank for _, blank in boxes]
        cells = [nearest(each, "tc") for each, _ in boxes]
        question = printed_label(first) or (first.before.strip() if has_words(first.before) else "")
        answers = [_answer(blank) for blank in blanks]
        if len(blanks) > 1 and question and not has_words(blanks[-1].after):  # Yes ☐ No ☐
            question, _, answer = question.rpartition(" ")
            answers = [answer, *(blank.before.strip() for blank in blanks[1:])]
        in_columns = [self._options[cell] for cell in cells if cell in self._options]
        if len(in_columns) == len(blanks):
            question, answers = in_columns[0][0], [answer for _, answer in in_columns]
        question = question or self._label_around(paragraph)
        is_side_by_side = bool(in_columns) or all(each is paragraph for each, _ in boxes)
        keywords = choice_keywords(answers)
        is_choice = is_side_by_side or _JUST_ONE.search(question) or "enum" not in keywords
        is_distinct = len(blanks) > 1 and all(answers) and len(set(answers)) == len(answers)
        if is_distinct and question and is_choice and not _SEVERAL.search(question):
            yield WordField(question, keywords, blanks=blanks, answers=answers)
            return
        for blank, answer in zip(blanks, answers, strict=True):
            label = answer if answer.lower() not in ("yes", "") else question or answer
            if label := own_title(blank) or label or blank.hint:
                yield WordField(label, {"type": "boolean"}, blanks=[blank])

    def _item_of(self, paragraph: Element) -> Element | None:
        return next((each for each in paragraph.iterancestors() if each in self._repeats), None)

    def _add(self, paragraph: Element, new: WordField) -> None:
        if (item := self._item_of(paragraph)) is None:
            self.fields.append(new)
            return
        repeat = self._repeats[item]
        repeat.columns[repeat.items.index(item)].append(new)
        if repeat not in self.fields:
            prefix = new.blanks[0].title.rpartition(".")[0] if new.blanks[0].key else ""
            heading = self._label_around(next(item.iterancestors(W + "tbl"), item))
            repeat.label = repeat.label or prefix or list_label(heading, self._headers[repeat])
            self.fields.append(repeat)


def _raw_text(paragraph: Element) -> str:
    return "".join(map(run_text, within(paragraph, "r")))


def _answer(box: Blank) -> str:
    """The words after a box, up to the next question."""
    words = re.split(r"[\t\n]| {3,}", box.after.strip())[0]
    return words.strip(" ,;/:") if has_words(words) else ""


def _asks_anew(box: Blank) -> bool:
    return box.before.rstrip().endswith((":", "?"))
