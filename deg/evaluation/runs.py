"""A run: every case filled with no pins, or the saved responses of an earlier one."""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from deg.api import FillFailed, RequestError
from deg.api.events import Finished, Progress
from deg.api.review import DEFAULT_THRESHOLD
from deg.documents import Document
from deg.evaluation.cases import Case, CaseError, read_records
from deg.evaluation.marks import Scorecard, mark
from deg.project.fill_all import FillRunner
from deg.project.pages import with_pages
from deg.registry import DEFAULT_MODEL


@dataclass(frozen=True)
class Marked:
    card: Scorecard
    body: Mapping[str, Any]
    """The response or error body, with the case's id under `case`: a line of a saved run."""


def run_cases(
    cases: Iterable[Case],
    engine: FillRunner,
    model: str = DEFAULT_MODEL,
    options: Mapping[str, Any] | None = None,
    document_of: Callable[[Case], Document] | None = None,
    threshold: float = DEFAULT_THRESHOLD,
) -> Generator[Progress | Marked, None, None]:
    """Each case's progress, then its marks. Closing the generator cancels the run.

    `options` overrule the cases' own. A case that fails is marked as an empty fill, but
    `ModelUnavailable`, which would fail them all, is raised. `document_of` gives the file that a
    case was read from, for its pages.
    """
    for case in cases:
        body = FillFailed("the fill ended without a result").body()
        try:
            asked = replace(case, options=case.options | dict(options or {}))
            request = replace(asked.request, model=model)
            if document_of and request.may_use_pages:
                request = with_pages(request, document_of(case))
            with closing(engine.run(request, ())) as events:
                for event in events:
                    if isinstance(event, Finished):
                        body = replace(event.response, threshold=threshold).to_dict()
                    elif isinstance(event, Progress):
                        yield event
        except (RequestError, FillFailed) as error:
            body = error.body()
        yield Marked(mark(case, body), {"case": case.id, **body})


def read_run(path: Path, cases: Sequence[Case]) -> list[Scorecard]:
    """The marks of saved responses, for the cases that have one. Raises `CaseError`.

    Responses go by their `case`; if none has that key, the Nth answers the Nth case.
    """
    records = list(read_records(path, "response"))
    by_id: dict[str, deque[tuple[int, dict[str, Any]]]] = defaultdict(deque)
    if any("case" in body for _, body in records):
        for number, body in records:
            by_id[str(body.get("case"))].append((number, body))
    elif len(records) < len(cases):
        raise CaseError(f"{path} has {len(records):,} responses for {len(cases):,} cases.")
    else:
        for case, record in zip(cases, records, strict=False):
            by_id[case.id].append(record)
    cards = [_marked(path, case, *by_id[case.id].popleft()) for case in cases if by_id[case.id]]
    if not cards:
        raise CaseError(f"{path} answers none of these cases.")
    return cards


def _marked(path: Path, case: Case, number: int, body: dict[str, Any]) -> Scorecard:
    fault = CaseError(f"{path}:{number}: this is neither a response nor an error body.")
    if "result" not in body and "error" not in body:
        raise fault
    try:
        card = mark(case, body)
        if not all(0 <= each.confidence <= 1 for each in card.marks):
            raise fault
    except (AttributeError, LookupError, TypeError, RecursionError):
        raise fault from None
    return card
