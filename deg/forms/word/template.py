"""A Word template: its fields by name, and their schema."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from deg.documents.office.word_styles import W
from deg.forms.form import FormError
from deg.forms.keywords import LINK, OFF
from deg.forms.office.fields import array_schema, check_count, named, object_schema
from deg.forms.office.package import Element, Package
from deg.forms.word.blank import Blank
from deg.forms.word.story import Repeat, Story, WordField
from deg.schema.keywords import Keywords
from deg.wording import counted


class Template:
    def __init__(self, data: bytes, name: str) -> None:
        self.package = package = Package(data, name)
        self.body = package.edit(package.main)
        self.headers, self.footers, notes = (
            [package.edit(part) for part in package.related(package.main, *roles).values()]
            for roles in (["header"], ["footer"], ["footnotes", "endnotes"])
        )
        self.roots = [self.body, *self.headers, *self.footers, *notes]
        self.settings = [*map(package.edit, package.related(package.main, "settings").values())]
        self._check_unlocked()
        self._stories = [Story(root) for root in self.roots]
        found = list(_without_copies([each for story in self._stories for each in story.fields]))
        check_count(name, len(found))
        self.fields: dict[str, WordField | Repeat] = {}
        self.columns: dict[str, dict[str, int]] = {}
        """For each repeat, the index of each of its fields among an item's."""
        self._keeps_text = 2 * sum(each.is_filled for each in self.blanks) < len(self.blanks)
        self._kept = 0
        properties = {}
        for key, (each, schema) in named(found).items():
            self.fields[key] = each
            properties[key] = self._property(key, each, schema)
        self.schema = object_schema(properties)

    @property
    def blanks(self) -> list[Blank]:
        found = (each for story in self._stories for each in story.fields)
        fields = (
            f for each in found for f in (each.columns[0] if isinstance(each, Repeat) else [each])
        )
        return [blank for each in fields for blank in each.blanks]

    @property
    def notes(self) -> tuple[str, ...]:
        counts = {
            "Left for signing: {}.": ("signature line", sum(s.signatures for s in self._stories)),
            "Left alone for want of a label: {}.": (
                "blank",
                sum(s.unlabelled for s in self._stories),
            ),
            "Switched off, to keep what the template has there: {}.": ("field", self._kept),
        }
        return tuple(
            note.format(counted(count, noun)) for note, (noun, count) in counts.items() if count
        )

    def _check_unlocked(self) -> None:
        """Protection for filling in forms, or with ranges that stay editable, invites filling."""
        locks = (lock for each in self.settings for lock in each.iter(W + "documentProtection"))
        for lock in locks:
            is_enforced = lock.get(W + "enforcement") in ("1", "true", "on")
            is_read_only = lock.get(W + "edit") in ("readOnly", "comments")
            if is_enforced and is_read_only and self.body.find(f".//{W}permStart") is None:
                raise FormError(
                    f"{self.package.name} is locked against editing; "
                    "stop its protection in Word, or use an unlocked copy."
                )

    def _property(self, key: str, found: WordField | Repeat, schema: Keywords) -> Keywords:
        if isinstance(found, WordField):
            # Text in a few fields is the template's own. Text in most is left from its last use.
            is_kept = self._keeps_text and any(blank.is_filled for blank in found.blanks)
            self._kept += is_kept
            return schema | {LINK: {"blank": key}} | ({OFF: True} if is_kept else {})
        # A row with other fields than the first would take its values in the wrong places.
        alike = len(list(takewhile(lambda row: len(row) == len(found.columns[0]), found.columns)))
        del found.items[alike:], found.columns[alike:]
        columns = named(found.columns[0])
        self.columns[key] = {name: index for index, name in enumerate(columns)}
        linked = {
            name: column | {LINK: {"rows": key, "blank": name}}
            for name, (_, column) in columns.items()
        }
        return array_schema(schema, linked)


def _without_copies(fields: Sequence[WordField | Repeat]) -> Iterator[WordField | Repeat]:
    """Joins the fields that show one value, such as a placeholder that is used twice."""
    firsts: dict[object, WordField] = {}
    for each in fields:
        if isinstance(each, Repeat):
            if each.columns[0] and _text_box_of(each.items[0], "Fallback") is None:
                yield each
            continue
        blank = each.blanks[0]
        first = firsts.setdefault(_sharing_key(each), each)
        if blank.title and first is each:
            namesake = firsts.setdefault(("title", blank.title), each)
            first = namesake if blank.is_mention or namesake.blanks[0].is_mention else each
        if first is each:
            yield each
        else:
            first.copies.append(each)
            first.keywords = each.keywords | first.keywords


def _sharing_key(field: WordField) -> object:
    blank = field.blanks[0]
    if blank.key and not field.answers:
        return blank.key
    # A text box is stored twice, the second time for older programs.
    if (box := _text_box_of(blank.elements[0], "AlternateContent")) is not None:
        return box, field.label
    return field


def _text_box_of(element: Element, tag: str) -> Element | None:
    return next(element.iterancestors("{*}" + tag), None)
