"""Caches each case's labelled candidate sets on disk, so that a stopped run can resume."""

import hashlib
import json
from pathlib import Path
from typing import Any

from deg.api.pins import Row
from deg.engine.context.document import EncodedDocument
from deg.engine.core.candidate_set import Candidate, CandidateSet, Task
from deg.engine.core.slots import Slot
from deg.engine.encoder.scorer import EncoderScorer
from deg.evaluation.cases import Case
from deg.files import write_atomically
from deg.layout.text_layout import TextLayout
from deg.model.models import Models
from deg.model.weights import READER, VERIFIER
from deg.schema.plan import Leaf
from deg.training.examples import Example, Examples, examples_of
from deg.training.sources import Source


class FeatureCache:
    """Features depend on the reader's and verifier's weights, so each pair has a folder."""

    def __init__(self, folder: Path, models: Models) -> None:
        tunings = b"".join((models.weights / name).read_bytes() for name in (READER, VERIFIER))
        digest = hashlib.sha256(tunings).hexdigest()
        self._folder, self._models = folder / digest[:16], models
        self._folder.mkdir(parents=True, exist_ok=True)

    def examples(self, source: Source, case: Case) -> Examples:
        request, text = case.request, case.request.context_text
        path = self._folder / f"{hashlib.sha256(case.id.encode()).hexdigest()[:16]}.json"
        if not path.exists():
            document = EncodedDocument(text, request.options.conventions, self._models)
            labelled = examples_of(case, EncoderScorer(document, request.plan))
            records = [_record(example) for example in labelled.all]
            write_atomically(path, json.dumps(records, default=float).encode())
        leaves = {leaf.path: leaf for leaf in request.plan.leaves}
        found = [_example(record, leaves) for record in json.loads(path.read_bytes())]
        return Examples(TextLayout(text), case.group or case.id, found, source.name, source.is_real)


def _record(example: Example) -> dict[str, Any]:
    candidate_set, slot = example.candidate_set, example.slot
    return {
        "task": candidate_set.task,
        "candidates": [(c.value, c.span, c.features) for c in candidate_set.candidates],
        "null": candidate_set.null,
        "shared": candidate_set.shared,
        "right": example.right,
        "slot": slot and (slot.leaf.path, slot.block, bool(slot.rows)),
    }


def _example(record: dict[str, Any], leaves: dict[str, Leaf]) -> Example:
    candidates = [
        Candidate(value, span and (span[0], span[1]), features)
        for value, span, features in record["candidates"]
    ]
    task, slot = Task(record["task"]), None
    candidate_set = CandidateSet(task, candidates, record["null"], record["shared"])
    if record["slot"]:
        path, block, in_row = record["slot"]
        rows = (Row(block, None),) * in_row
        slot = Slot(leaves[path], path, block, rows, candidate_set=candidate_set)
    return Example(candidate_set, record["right"], slot)
