"""Fits the ranker, its calibration and the rounds' weights to labelled candidate sets.

A network is an ensemble, and each member leaves out a different fifth of the documents. The
calibration and the rounds' weights are fitted on those out-of-fold scores.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import dropout
from torch.nn.utils.rnn import pad_sequence

from deg.engine.core.candidate_set import Task
from deg.engine.decoding.conflicts import SpanConflicts, span_taken_by
from deg.engine.features.catalogue import RESCORING
from deg.engine.ranking.ranker import MEMBERS, Network, Ranker, feature_names
from deg.training.examples import Example, Examples

_EPOCHS = 16
_FEWEST_STEPS = 200
_BATCH = 64
_DROPOUT = 0.25
_FEATURE_DROPOUT = 0.15  # on a new kind of document, any one feature may be missing or mislead
_DECAY = 1.0
_PRIOR_PENALTY = 1.0
_REAL_SHARE = 0.6
_SCORED_AT_ONCE = 1024

_PRIORS = {
    Task.SPAN: {"reader log share": 2.4, "verifier share": 1.0, "own is the name": 1.0},
    Task.ANCHOR: {"reader": 3.0},
    Task.CHOICE: {"reader log share": 1.0, "writer log share": 2.0},
}
"""The direct weights start here and are regularised towards it: the models are mostly right."""


@dataclass(frozen=True)
class Fit:
    """A task's network, with its calibration and its accuracy on the documents that it left out."""

    task: Task
    network: Network
    inverse_temperature: float
    candidate_sets: int
    accuracy: float


def _targets(examples: Sequence[Example], width: int) -> Tensor:
    """Which padded logits are right; the unlisted answer is the last."""
    right = torch.zeros(len(examples), width, dtype=torch.bool)
    for row, example in zip(right, examples, strict=True):
        unlisted = len(example.candidate_set.candidates) + 1
        row[[-1 if index == unlisted else index for index in example.right]] = True
    return right


def choice_losses(logits: Tensor, right: Tensor) -> Tensor:
    return logits.logsumexp(-1) - logits.masked_fill(~right, -1e4).logsumexp(-1)


def minimise(start: Tensor, loss: Callable[[Tensor], Tensor]) -> Tensor:
    point = start.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([point], max_iter=40, line_search_fn="strong_wolfe")

    def closure() -> Tensor:
        optimizer.zero_grad()
        value = loss(point)
        value.backward()
        return value

    optimizer.step(closure)
    return point.detach()


def _weights(owners: Sequence[Examples]) -> Tensor:
    """Given each example's case, its share of the fit.

    A source counts by the root of its size, and real documents for most of the whole.
    """
    sizes = Counter(case.source for case in owners)
    weights = torch.tensor([sizes[case.source] ** -0.5 for case in owners])
    is_real = torch.tensor([case.is_real for case in owners])
    real, rest = weights[is_real].sum(), weights[~is_real].sum()
    weights[is_real] *= max(float(rest / real) * _REAL_SHARE / (1 - _REAL_SHARE), 1.0)
    return weights / weights.sum()


def _fit_network(task: Task, cases: Sequence[Examples]) -> Fit:
    """Also sets each candidate set's logits to those of the member that left it out."""
    pairs = [(e, case) for case in cases for e in case.all if e.candidate_set.task is task]
    examples = [example for example, _ in pairs]
    folds = torch.tensor([zlib.adler32(case.group.encode()) % MEMBERS for _, case in pairs])
    shares = _weights([case for _, case in pairs])
    network = Network(feature_names(example.candidate_set for example in examples))
    rows = [network.table(example.candidate_set) for example in examples]
    tables = pad_sequence(rows, batch_first=True)
    lengths = torch.tensor([len(table) for table in rows])
    present = torch.arange(tables.shape[1]) < lengths[:, None]
    right = _targets(examples, tables.shape[1] + 1)

    prior = torch.tensor([[_PRIORS[task].get(name, 0.0)] for name in network.names])
    network.direct.data += prior
    steps = max(_EPOCHS * len(examples) // _BATCH, _FEWEST_STEPS)
    others = [weights for weights in network.parameters() if weights is not network.direct]
    optimizer = torch.optim.AdamW(others, weight_decay=_DECAY, fused=True)
    optimizer.add_param_group({"params": [network.direct], "weight_decay": 0.0})
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, [5e-3, 1e-2], steps, pct_start=0.1)
    for batch in torch.multinomial(shares, steps * _BATCH, replacement=True).split(_BATCH):
        trains = torch.arange(MEMBERS)[:, None] != folds[batch]
        kept = dropout(torch.ones(_BATCH, 1, len(network.names)), _FEATURE_DROPOUT)
        logits = network(tables[batch] * kept, present[batch], _DROPOUT)
        losses = choice_losses(logits, right[batch])
        penalty = (network.direct - prior).square().sum() * _PRIOR_PENALTY / len(examples)
        optimizer.zero_grad()
        ((losses * trains).sum() / _BATCH + penalty).backward()
        optimizer.step()
        schedule.step()

    with torch.no_grad():
        parts = map(network, tables.split(_SCORED_AT_ONCE), present.split(_SCORED_AT_ONCE))
        logits = torch.cat(list(parts), 1)[folds, torch.arange(len(examples))]
    scale = float(minimise(torch.ones(()), lambda x: choice_losses(logits * x, right) @ shares))
    logits = logits * scale
    for example, row, length in zip(examples, logits, lengths, strict=True):
        example.candidate_set.logits = torch.cat([row[:length], row[-1:]]).double().numpy()
    hits = right.gather(1, logits[:, :-1].argmax(1, keepdim=True)).float().mean()
    return Fit(task, network, scale, len(examples), float(hits))


def _fit_rescoring(cases: Sequence[Examples]) -> dict[str, float]:
    examples, tables = [], []
    for case in cases:
        conflicts = SpanConflicts(case.layout)
        slots = [(e, e.slot) for e in case.all if e.slot and e.candidate_set.task is Task.SPAN]
        for _, slot in slots:
            conflicts.hold(slot, span_taken_by(slot))
        for example, slot in slots:
            strength = slot.prediction.confidence
            found = [conflicts.features(slot, c, strength) for c in slot.candidate_set.candidates]
            rows = [[features.get(name, 0.0) for name in RESCORING] for features in [*found, {}]]
            tables.append(torch.tensor(rows))
            examples.append(example)
    logits = [torch.from_numpy(example.candidate_set.logits).float() for example in examples]
    listed = pad_sequence([row[:-1] for row in logits], True, -1e4)
    unlisted = torch.stack([row[-1:] for row in logits])
    table, right = pad_sequence(tables, True), _targets(examples, listed.shape[1] + 1)

    def loss(weights: Tensor) -> Tensor:
        rescored = torch.cat([listed + table @ weights, unlisted], 1)
        return (choice_losses(rescored, right).sum() + 0.2 * weights.square().sum()) / len(examples)

    return dict(zip(RESCORING, minimise(torch.zeros(len(RESCORING)), loss).tolist(), strict=True))


def fit_ranker(cases: Sequence[Examples], seed: int = 0) -> tuple[Ranker, list[Fit]]:
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        fits = [_fit_network(task, cases) for task in Task]
    networks = {fit.task: fit.network for fit in fits}
    inverse_temperature = {fit.task.value: fit.inverse_temperature for fit in fits}
    return Ranker(networks, inverse_temperature, _fit_rescoring(cases)), fits
