"""Fits a ranker's linear adapter and calibration to labelled examples, with an L2 penalty."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from deg.engine.core.candidate_set import Task
from deg.engine.ranking.adapter import terms
from deg.engine.ranking.ranker import Ranker
from deg.registry.linear_adapter import LinearAdapter, is_cue, new_salt, stored_name
from deg.teaching.identifying_words import identifying_words, word_of
from deg.training.examples import Example
from deg.training.ranker import choice_losses, minimise

_PENALTY_ON_ALL_FIELDS = 2.0
_PENALTY_ON_ONE_FIELD = 1.0
_PENALTY_ON_CALIBRATION = 4.0
_IF_FITTED = 10.0
"""On the penalties for all fields and the calibration: a fitted ranker has seen far more."""
_FEWEST_EXAMPLES = 2
_FEWEST_DOCUMENTS = 2  # that a cue must be in, so that no one document's words are kept
_NEGLIGIBLE = 1e-3


class AdapterFit:
    """Examples that the base ranker has scored, as one sparse linear problem.

    `layouts` has each document's. A layout counts by the root of its number of documents, since
    they repeat each other, and what holds for them all may hold for no other layout.
    """

    def __init__(
        self, documents: Sequence[Sequence[Example]], layouts: Sequence[int], is_fitted: bool = True
    ) -> None:
        examples = [example for document in documents for example in document]
        sizes, owners = Counter(layouts), zip(layouts, documents, strict=True)
        self._shares = torch.tensor([sizes[n] ** -0.5 for n, document in owners for _ in document])
        logits = [torch.from_numpy(example.candidate_set.logits).float() for example in examples]
        self._base = pad_sequence([row.clamp(min=-50) for row in logits], True)
        width = self._base.shape[1]
        self._padding = torch.arange(width) >= torch.tensor([[len(row)] for row in logits])
        self._tasks = torch.tensor([list(Task).index(e.candidate_set.task) for e in examples])
        self.right = torch.zeros_like(self._padding)
        for row, example in zip(self.right, examples, strict=True):
            row[example.right] = True

        self._names = _recurring(documents)
        columns = {name: column for column, name in enumerate(self._names)}
        tables = [
            np.array([(n * width + at, columns[k], x) for at, k, x in _entries(e) if k in columns])
            for n, e in enumerate(examples)
        ]
        table = torch.from_numpy(np.concatenate([each.reshape(-1, 3) for each in tables]))
        self._rows, self._columns = table[:, 0].long(), table[:, 1].long()
        self._values = table[:, 2].float()
        factor = _IF_FITTED if is_fitted else 1.0
        penalties = [
            _PENALTY_ON_ONE_FIELD if " " in scope else _PENALTY_ON_ALL_FIELDS * factor
            for scope, _ in self._names
        ]
        self._penalties = torch.tensor(penalties + [_PENALTY_ON_CALIBRATION * factor] * len(Task))

    def untaught(self) -> Tensor:
        """A weight for each name, and then each task's log inverse temperature."""
        return torch.zeros(len(self._penalties))

    def logits(self, weights: Tensor) -> Tensor:
        added = self._values * weights.index_select(0, self._columns)
        offsets = torch.zeros(self._base.numel()).index_add(0, self._rows, added)
        inverse_temperature = weights[len(self._names) :].exp()[self._tasks, None]
        logits = self._base * inverse_temperature + offsets.view_as(self._base)
        return logits.masked_fill(self._padding, -1e4)

    def fit(self, used: Tensor) -> Tensor:
        """The best weights for the examples that the mask picks."""

        def loss(weights: Tensor) -> Tensor:
            missed = choice_losses(self.logits(weights), self.right) @ (self._shares * used)
            return (missed + (self._penalties * weights.square()).sum()) / len(used)

        return minimise(self.untaught(), loss)

    def adapter(self, base: Ranker, weights: Tensor) -> LinearAdapter:
        """It includes the base's own adapter."""
        factors: dict[str, float] = dict(
            zip(Task, weights[len(self._names) :].exp().tolist(), strict=True)
        )
        adapter = {
            scope: {name: x * factors.get(scope.split()[0], 1.0) for name, x in known.items()}
            for scope, known in base.adapter.weights.items()
        }
        salt = base.adapter.salt or new_salt()
        for (scope, feature), weight in zip(self._names, weights.tolist(), strict=False):
            if abs(weight) > _NEGLIGIBLE:
                known, name = adapter.setdefault(scope, {}), stored_name(salt, scope, feature)
                known[name] = round(known.get(name, 0.0) + weight, 4)
        scales = {task.value: base.inverse_temperature[task] * factors[task] for task in Task}
        return LinearAdapter(adapter, salt, scales)


def _recurring(documents: Sequence[Sequence[Example]]) -> list[tuple[str, str]]:
    """The scopes and features that are seen often enough to be given a weight."""
    counts, spread = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for document in documents:
        own = Counter(name for e in document for name in {name for _, name, _ in _entries(e)})
        counts.update(own)
        spread.update(own.keys())
    cues = (name for name, count in spread.items() if count >= _FEWEST_DOCUMENTS)
    private = identifying_words(documents)
    kept = [name for name in cues if is_cue(name[1]) and word_of(name[1]) not in private]
    kept += [name for name, n in counts.items() if n >= _FEWEST_EXAMPLES and not is_cue(name[1])]
    return sorted(kept)


def _entries(example: Example) -> Iterator[tuple[int, tuple[str, str], float]]:
    for index, scope, features in terms(example.candidate_set):
        yield from ((index, (str(scope), name), x) for name, x in features.items() if x)
