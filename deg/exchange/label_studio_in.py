"""Label Studio's JSON export, as documents and annotations. Predictions are left out."""

import json
from collections import Counter
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from deg import pointers
from deg.documents import Document
from deg.exchange.errors import ExchangeError
from deg.exchange.importing import Imported, unfit
from deg.exchange.json_lines import read_values
from deg.exchange.regions import LabelReader, Region, checked_regions, regions_of
from deg.exchange.tables import decoded, read_bytes
from deg.exchange.wording import some_of
from deg.project import Project, operations
from deg.project.changes import Change
from deg.wording import counted


@dataclass
class _Task:
    name: str
    text: str
    is_annotated: bool
    meta: Any
    regions: list[Region] = field(default_factory=list)


def import_label_studio(project: Project, path: str | PathLike[str]) -> Imported:
    """A task whose text is in the project already annotates that document.

    A project with no schema gets one made from the labels. Raises `ExchangeError`.
    """
    path, notes = Path(path), list[str]()
    text = decoded(path.name, read_bytes(path), None, notes)
    tasks, skipped, lost = [], [], 0
    values = read_values(path.name, text, notes)
    for number, (_, value) in enumerate(values, 1):
        if (task := _task(value, f"{path.stem} task {number}")) is None:
            skipped.append(number)
            continue
        task.regions, unread = regions_of(_results(value), task.text)
        if not task.is_annotated:
            task.regions = checked_regions(task.meta, task.text)
        lost += unread
        tasks.append(task)
    if not tasks:
        raise ExchangeError(
            f"{path.name} holds no Label Studio task with a text; export it as JSON, not JSON-MIN."
        )
    ids, inverses, bare = [], [Change(project.store, "")], 0
    with project.transaction():
        if project.plan is None and (schema := _schema(tasks)):
            if project.schema_source.strip():
                raise ExchangeError("Mend the project's schema before importing annotations.")
            inverses.append(operations.edit_schema(project, schema))
        reader = project.plan and LabelReader(project.plan, project.settings.options.conventions)
        taken: set[int] = set()
        for task in tasks:
            document = _document(project, task, taken, inverses)
            if imported := reader and reader.read_values(task.text, task.regions, task.meta):
                inverses.append(operations.import_annotations(project, document, imported))
            bare += not (imported or task.is_annotated)
            taken.add(document)
            ids.append(document)
    if skipped:
        notes.append(f"Tasks with no usable text were left out: {some_of(skipped)}.")
    if lost:
        notes.append(f"Left out, as no span or choice in the text: {counted(lost, 'annotation')}.")
    if bare:
        notes.append(f"Imported as text alone, having no annotation: {counted(bare, 'task')}.")
    notes += reader.notes() if reader else []
    inverse = operations.joined("Import", inverses)
    return Imported(tuple(ids), tuple(notes), inverse)


def _document(project: Project, task: _Task, taken: set[int], inverses: list[Change]) -> int:
    same = [each for each in project.queries.with_text(task.text) if each not in taken]
    if same:
        return next((each for each in same if project.review(each).name == task.name), same[0])
    (document,), inverse = operations.add_documents(project, [Document(task.name, task.text)])
    inverses.append(inverse)
    return document


def _task(value: Any, fallback: str) -> _Task | None:
    data = value.get("data") if isinstance(value, dict) else None
    if not isinstance(data, dict):
        return None
    texts = [each for each in data.values() if isinstance(each, str)]
    text = data["text"] if isinstance(data.get("text"), str) else max(texts, key=len, default="")
    if unfit(text):
        return None
    names = (data.get(key) for key in ("file", "name", "title"))
    name = next((each for each in names if isinstance(each, str) and each != text), fallback)
    meta = value.get("meta")
    own = meta.get("deg") if isinstance(meta, dict) else None
    return _Task(name, text, _results(value) is not None, own)


def _results(task: Any) -> list[Any] | None:
    """Those of the ground truth if there is one, or else of the last annotation."""
    given = task.get("annotations") or task.get("completions")
    kept = [
        each
        for each in (given if isinstance(given, list) else ())
        if isinstance(each, dict) and isinstance(each.get("result"), list)
        if not each.get("was_cancelled")
    ]
    kept.sort(key=lambda each: bool(each.get("ground_truth")))
    return kept[-1]["result"] if kept else None


def _schema(tasks: list[_Task]) -> str | None:
    """A text field for each label, or a list of them where a task uses the label twice."""
    most: Counter[str] = Counter()
    for task in tasks:
        most |= Counter(region.label for region in task.regions)
    text = {"type": "string"}
    properties = {
        label: {"type": "array", "items": text} if count > 1 else {"type": ["string", "null"]}
        for label, count in most.items()
        if label != pointers.ANY_ITEM
    }
    schema = {"type": "object", "properties": properties}
    return json.dumps(schema, indent=2, ensure_ascii=False) if properties else None
