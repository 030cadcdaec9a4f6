"""Finds values in the user's lists, and fills the fields that come from the matching rows."""

import re
from collections.abc import Container, Mapping
from dataclasses import replace
from typing import Any

from deg import pointers
from deg.api.checks.evaluation import failed
from deg.api.lists import ListError, Lists, LookupTable, table_for
from deg.api.response import Alternative, Answer, Check, Status
from deg.api.review import always_needs_review
from deg.parsers.parsed_value import Form
from deg.schema.plan import FillPlan, Kind, Leaf, Lookup
from deg.schema.values import shown

_MOST_OFFERED = 4
_ERROR = re.compile(r"#(?:N/A|(?:DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC)!|NAME\?)")
_BEFORE_VALUE = re.compile(r"\W*(?:[A-Z]{1,3}\W*)?")
"""A currency may come before a cell's value, but not words, as in "see row 4"."""


class Lookups:
    """A value matches only a cell that is the same text. A near match is offered, never taken."""

    def __init__(
        self,
        plan: FillPlan,
        lists: Lists | None,
        fields: Mapping[str, Answer],
        unanswered: Container[str],
    ) -> None:
        self.answers: dict[str, Answer] = {}
        """Of each field that was looked up or brought."""
        self.checks: list[Check] = []
        self._fields = fields
        self._leaves = {leaf.path: leaf for leaf in plan.leaves} if plan.lookups else {}
        self._keys: dict[str, str] = {}
        """For each field that the list has filled, the pointer of the one that was looked up."""
        for pointer, answer in fields.items() if plan.lookups else ():
            if (lookup := plan.lookups.get(answer.field)) and pointer not in unanswered:
                self._look_up(pointer, lookup, lists)

    def following(self, fields: Mapping[str, Answer]) -> dict[str, Answer]:
        """The brought answers, each as sure as its key is once all the checks are weighed."""
        followed = {}
        for pointer, at in self._keys.items():
            key, answer = fields[at], replace(fields[pointer], confidence=fields[at].confidence)
            doubt = f"It depends on the {self._leaves[key.field].label}, which needs review."
            followed[pointer] = answer.doubted(doubt if always_needs_review(key) else None)
        return followed

    def _look_up(self, pointer: str, lookup: Lookup, lists: Lists | None) -> None:
        answer, table, rows = self._fields[pointer], None, list[int]()
        rule = f"{self._leaves[answer.field].name or 'value'} in {shown(str(lookup.source))}"
        check = Check(rule, None, (pointer,))
        if isinstance(value := answer.value, str):
            try:
                table = table_for(lookup, lists)
            except ListError as error:
                check = replace(failed(check, str(error), self._fields), passed=None)
            else:
                index = table.index(lookup.column)
                if rows := index.rows(value):
                    check = replace(check, passed=True)
                    answer = self._respelled(answer, index.cells[rows[0]])
                else:
                    reason = f"“{value}” is not in your list “{lookup.source}”."
                    check = failed(check, reason, self._fields)
                    answer = _offering(answer, index.near(value))
        self.answers[pointer] = answer
        self.checks.append(check)
        for name, column in lookup.brought:
            at = pointers.child(pointer.rpartition("/")[0], name)
            self._bring(at, pointer, lookup, _cells(table, rows, column))

    def _respelled(self, answer: Answer, cell: str) -> Answer:
        fits = not self._leaves[answer.field].constraints.rejects(cell)
        return replace(answer, value=cell) if fits and not answer.pinned else answer

    def _bring(self, pointer: str, key_pointer: str, lookup: Lookup, cells: list[str]) -> None:
        old, key = self._fields[pointer], self.answers[key_pointer]
        leaf, key_label = self._leaves[old.field], self._leaves[key.field].label
        answer = replace(
            _copied(leaf, cells, f"Your list “{lookup.source}”", f"this {key_label}"),
            rows=old.rows,
            support=(key.span,) if key.span else (),
            source=key.source,
        )
        if not old.pinned:
            self.answers[pointer], self._keys[pointer] = answer, key_pointer
            return
        listed = [answer.value, *(other.value for other in answer.alternatives)]
        self.answers[pointer] = _offering(old, [each for each in listed if each is not None])
        if old.value not in listed:
            given = " or ".join(f"“{cell}”" for cell in cells[:_MOST_OFFERED] if cell) or "nothing"
            check = Check(f"{leaf.name} from {shown(str(lookup.source))}", False, (pointer,))
            reason = f"Your list gives {given} for this {key_label}."
            # The key is part of the signature, so that changing it raises the question again.
            both = failed(replace(check, fields=(pointer, key_pointer)), reason, self.answers)
            self.checks.append(replace(both, fields=check.fields))


def _cells(table: LookupTable | None, rows: list[int], column: str) -> list[str]:
    if table is None:
        return []
    at = table.column(column)
    return list(dict.fromkeys(table.rows[row][at] for row in rows))


def _offering(answer: Answer, values: list[Any]) -> Answer:
    """With those values as its first runners-up."""
    values = [value for value in values if value != answer.value][:_MOST_OFFERED]
    offers = (Alternative(value, answer.span, 0.0, answer.source) for value in values)
    rest = (other for other in answer.alternatives if other.value not in values)
    return replace(answer, alternatives=(*offers, *rest))


def _copied(leaf: Leaf, cells: list[str], source: str, key: str) -> Answer:
    """`cells` are the different things that the matching rows say."""
    absence = Status.ABSENT if leaf.may_be_absent else Status.MISSING
    blank = Answer(leaf.path, Kind.LOOKUP, absence, None, 1.0)
    if not any(cells):
        return replace(blank, notes=(f"{source} gives nothing for {key}.",))
    readings = [_readings(leaf, cell) for cell in cells[:_MOST_OFFERED] if cell]
    values = [value for each in readings for value in each]
    if cells[1:]:
        return _offering(blank, values).doubted(f"{source} has rows for {key} that differ here.")
    if len(values) != 1:
        fault = "can be read in two ways" if values else "this field cannot hold"
        return _offering(blank, values).doubted(f"{source} gives “{cells[0]}”, which {fault}.")
    note = f"{source} gives this for {key}."
    return replace(blank, status=Status.FILLED, value=values[0], notes=(note,))


def _readings(leaf: Leaf, cell: str) -> list[Any]:
    """What a cell may mean, of the values that the field can hold."""
    for form in () if _ERROR.fullmatch(cell) else leaf.forms:
        found: list[Any] = [cell]
        if form is not Form.STRING:
            from deg.parsers.scanner import Scanner  # Its patterns are slow to compile.

            reading = Scanner(cell).parse((0, len(cell)), form)
            if reading and not _BEFORE_VALUE.fullmatch(cell, 0, reading.span[0]):
                continue
            found = [reading.value] if reading else []
            found += reading.others if reading and (reading.doubt or found == [None]) else ()
        if fitting := [v for v in found if v is not None and not leaf.constraints.rejects(v)]:
            return fitting
    return []
