"""Writing a record into a template."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import islice

from deg.documents.office.word_styles import W
from deg.forms.entries import Entry, Record
from deg.forms.form import Remark
from deg.forms.formatting import as_moment, as_text
from deg.forms.keywords import FORMAT, LINK, linked_fields
from deg.forms.office.fields import chosen, stale_link
from deg.forms.office.package import Element, remove
from deg.forms.word.blank import Blank, Content
from deg.forms.word.field_codes import mark_outdated
from deg.forms.word.paragraphs import empty_paragraph_blank
from deg.forms.word.runs import run_text, set_text, text_of, within
from deg.forms.word.story import Repeat, WordField
from deg.forms.word.tables import COUNTER, has_room
from deg.forms.word.template import Template
from deg.schema.keywords import Keywords


@dataclass
class Filling:
    """Writes into the template's own tree."""

    template: Template
    flatten: bool = False
    places: dict[Element, tuple[str, str]] = field(default_factory=dict)
    """The pointer and the shown text of each value, by the run or control that holds it."""
    misfits: list[Remark] = field(default_factory=list)

    def write(self, schema: Keywords, record: Record) -> None:
        self._check_links(schema)
        rows: defaultdict[str, list[Entry]] = defaultdict(list)
        singles: dict[str, Entry] = {}
        for entry in record.entries:
            if "rows" in entry.link:
                rows[entry.link["rows"]].append(entry)
            else:
                singles[entry.link["blank"]] = entry
        for key, found in self.template.fields.items():
            if isinstance(found, Repeat):
                self._write_rows(key, found, rows[key])
            elif key in singles:
                self._write_field(found, singles[key])
        for root in self.template.roots:
            mark_outdated(root)
        for settings in self.template.settings:
            for source in settings.findall(W + "mailMerge"):  # Word would ask for its data.
                remove(source)
        package = self.template.package
        for part in package.related(package.main, "settings").values():
            package.drop(part, "mailMergeSource", "mailMergeHeaderSource", "recipientData")

    def _check_links(self, schema: Keywords) -> None:
        for path, linked in linked_fields(schema):
            link = linked[LINK]
            blank, rows = str(link.get("blank")), link.get("rows")
            is_single = rows is None and isinstance(self.template.fields.get(blank), WordField)
            if not is_single and blank not in self.template.columns.get(str(rows), ()):
                raise stale_link(path, linked)

    def _write_rows(self, key: str, repeat: Repeat, entries: Sequence[Entry]) -> None:
        """Rows are added as needed. Spare rows stay, with their placeholders emptied."""
        cells = {
            (
                entry.rows[-1] if entry.rows else 0,
                self.template.columns[key][entry.link["blank"]],
            ): entry
            for entry in entries
        }
        count = max((row + 1 for row, _ in cells), default=0)
        items, columns = list(repeat.items), list(repeat.columns)
        while len(items) < count:
            items[-1].addnext(copy := deepcopy(repeat.items[-1]))
            items.append(copy)
            columns.append(list(_copied(repeat, copy)))
            _drop_ids(copy)
        for row, (item, fields) in enumerate(zip(items, columns, strict=True)):
            if row < count:
                _number(item, row + 1, repeat.is_numbered)
            for column, each in enumerate(fields):
                if (entry := cells.get((row, column))) is not None:
                    self._write_field(each, entry)
                elif row >= count:
                    for blank in each.blanks:
                        blank.write(blank.elements, Content(flatten=self.flatten))

    def _write_field(self, found: WordField, entry: Entry) -> None:
        misfits = set()
        for each in (found, *found.copies):
            answer = chosen(entry, each.answers)
            if each.answers and answer is None and entry.text:
                misfits.add("The form has no box for it.")
            for index, blank in enumerate(each.blanks):
                if blank.is_box:
                    content = Content(is_ticked=index == answer if each.answers else _is_yes(entry))
                else:
                    content, misfit = _content(blank, entry, is_copy=each is not found)
                    misfits.add(misfit)
                shown = "☐☒"[content.is_ticked] if blank.is_box else content.text
                place = blank.write(blank.elements, replace(content, flatten=self.flatten))
                self.places[place] = entry.pointer, shown
        self.misfits += [entry.remark(reason) for reason in sorted(misfits) if reason]


def _is_yes(entry: Entry) -> bool:
    return chosen(entry, ["Yes", "No"]) == 0


def _content(blank: Blank, entry: Entry, is_copy: bool) -> tuple[Content, str]:
    """With the reason why the value cannot be written, if there is one."""
    if not entry.text:
        return Content(), ""
    if blank.options:
        if (option := chosen(entry, blank.options)) is None:
            return Content(), "It is not in the form's list, so it was left out."
        return Content(blank.options[option], option=option), ""
    if len(entry.text) > (most := blank.keywords.get("maxLength", len(entry.text))):
        return Content(), f"The form takes only {most} characters there, so it was left out."
    has_own_format = is_copy and FORMAT in blank.keywords
    text = as_text(entry.value, blank.keywords) if has_own_format else entry.text
    return Content(text, moment=as_moment(entry.value, entry.schema)), ""


def _copied(repeat: Repeat, copy: Element) -> Iterator[WordField]:
    """The fields of a copy of the repeat's last item."""
    twins = dict(zip(repeat.items[-1].iter(), copy.iter(), strict=True))
    for each in repeat.columns[-1]:
        blanks = [replace(b, elements=[twins[part] for part in b.elements]) for b in each.blanks]
        yield replace(each, blanks=blanks)


def _drop_ids(item: Element) -> None:
    """They must be unique in a document, and a copy needs none."""
    for each in [
        *item.iter(W + "bookmarkStart", W + "bookmarkEnd"),
        *item.iterfind(f".//{W}sdtPr/{W}id"),
    ]:
        remove(each)
    for each in item.iter(W + "p", W + "tr"):
        for key in [key for key in each.attrib if str(key).endswith(("}paraId", "}textId"))]:
            del each.attrib[key]


def _number(item: Element, number: int, is_numbered: bool) -> None:
    """Puts the number in a first cell that has one, or that is empty under a header such as No."""
    for cell in islice(within(item, "tc"), 1):
        text, runs = text_of(cell), [run for run in within(cell, "r") if run_text(run)]
        if COUNTER.match(text):
            for run in runs:
                set_text(run, COUNTER.sub(str(number), text) if run is runs[0] else "")
        elif is_numbered and not text and has_room(cell):
            blank = empty_paragraph_blank(next(within(cell, "p")))
            blank.write(blank.elements, Content(str(number)))
