"""Fits the weights of a second reader's opinions, on top of the default model's ranker."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from deg.engine.engine import Engine
from deg.engine.features.second_reader import SECOND_READER
from deg.engine.pipeline import FillState
from deg.engine.ranking.ranker import Ranker
from deg.evaluation.cases import Case
from deg.files import write_atomically
from deg.model.weights import RANKER, SHIPPED
from deg.registry import CAREFUL_MODEL
from deg.registry.linear_adapter import LinearAdapter
from deg.training.examples import examples_of
from deg.training.ranker import choice_losses, minimise

_PENALTY = 0.5

Opinions = dict[str, Any]
"""One doubtful candidate set: its task, first logits, second reader's features and right rows."""


def gather(engine: Engine, cases: Sequence[Case], work: Path) -> Iterator[list[Opinions]]:
    """For each case in turn. What is in `work` is not asked again."""
    ranker, folder = Ranker.load(SHIPPED / RANKER), work / "opinions"
    folder.mkdir(parents=True, exist_ok=True)
    for case in cases:
        if not (path := folder / f"{case.id}.json").exists():
            *_, state = engine.run(replace(case.request, model=CAREFUL_MODEL))
            assert isinstance(state, FillState)
            write_atomically(path, json.dumps(list(_opinions(case, state, ranker))).encode())
        yield json.loads(path.read_bytes())


def _opinions(case: Case, state: FillState, ranker: Ranker) -> Iterator[Opinions]:
    for example in examples_of(case, state.scorer).all:
        found = ranker.rank(example.candidate_set)
        rows = [*(each.features for each in found.candidates), found.null, {}]
        rows = [
            {k: float(x) for k, x in row.items() if k.startswith(SECOND_READER)} for row in rows
        ]
        if any(rows):
            logits = found.logits.tolist()
            yield {"task": found.task, "logits": logits, "rows": rows, "right": example.right}


def fit_opinions(documents: Sequence[Sequence[Opinions]]) -> LinearAdapter:
    """A document counts by the root of its size, so that no long list outweighs the rest."""
    by_task = defaultdict(list)
    for document in documents:
        for each in document:
            by_task[each["task"]].append((each, min(3 * len(document) ** -0.5, 1.0)))
    return LinearAdapter({task: _fit(found) for task, found in by_task.items()})


def _fit(found: Sequence[tuple[Opinions, float]]) -> dict[str, float]:
    names = sorted({name for each, _ in found for row in each["rows"] for name in row})
    tables = [[[row.get(name, 0.0) for name in names] for row in each["rows"]] for each, _ in found]
    table = pad_sequence([torch.tensor(rows) for rows in tables], True)
    first = pad_sequence([torch.tensor(each["logits"]) for each, _ in found], True, -1e4)
    right = torch.tensor([[n in each["right"] for n in range(first.shape[1])] for each, _ in found])
    shares = torch.tensor([share for _, share in found])

    def loss(weights: torch.Tensor) -> torch.Tensor:
        missed = choice_losses(first + table @ weights, right) @ shares
        return (missed + _PENALTY * weights.square().sum()) / len(found)

    weights = minimise(torch.zeros(len(names)), loss).tolist()
    return {name: round(weight, 4) for name, weight in zip(names, weights, strict=True)}
