"""Keeps each case's marked ballots on disk, so that gathering them can stop and go on."""

import hashlib
import json
from pathlib import Path
from typing import Any

from deg.api.pins import Row
from deg.engine.ballot import Ballot, Candidate, Contest
from deg.engine.reader_poll import ReaderPoll
from deg.engine.slots import Slot
from deg.engine.study import Study
from deg.evaluation.cases import Case
from deg.layout.page import Page
from deg.model.models import Models
from deg.model.weights import POINTER, READER
from deg.schema.plan import Leaf
from deg.training.examples import Example, Examples, examples_of


class Shelf:
    """Ballots depend on the tunings, so each pair of those has a folder of its own."""

    def __init__(self, folder: Path, models: Models) -> None:
        tunings = b"".join((models.weights / name).read_bytes() for name in (READER, POINTER))
        digest = hashlib.sha256(tunings).hexdigest()
        self._folder, self._models = folder / digest[:16], models
        self._folder.mkdir(parents=True, exist_ok=True)

    def examples(self, case: Case) -> Examples:
        request = case.request
        path = self._folder / f"{hashlib.sha256(case.id.encode()).hexdigest()[:16]}.json"
        if not path.exists():
            study = Study(request.context_text, request.options.conventions, self._models)
            marked = examples_of(case, ReaderPoll(study, request.plan))
            records = [_record(example) for example in marked.all]
            partial = path.with_suffix(".partial")
            partial.write_text(json.dumps(records, default=float), encoding="ascii")
            partial.replace(path)
        leaves = {leaf.path: leaf for leaf in request.plan.leaves}
        found = [_example(record, leaves) for record in json.loads(path.read_bytes())]
        return Examples(Page(request.context_text), case.group or case.id, found)


def _record(example: Example) -> dict[str, Any]:
    ballot, slot = example.ballot, example.slot
    return {
        "contest": ballot.contest,
        "candidates": [(c.value, c.span, c.evidence) for c in ballot.candidates],
        "null": ballot.null,
        "shared": ballot.shared,
        "right": example.right,
        "slot": slot and (slot.leaf.path, slot.block, bool(slot.rows)),
    }


def _example(record: dict[str, Any], leaves: dict[str, Leaf]) -> Example:
    candidates = [
        Candidate(value, span and (span[0], span[1]), evidence)
        for value, span, evidence in record["candidates"]
    ]
    ballot = Ballot(Contest(record["contest"]), candidates, record["null"], record["shared"])
    if not record["slot"]:
        return Example(ballot, record["right"])
    path, block, in_row = record["slot"]
    slot = Slot(leaves[path], path, block, (Row(block, None),) * in_row, ballot=ballot)
    return Example(ballot, record["right"], slot)
