"""Small networks that turn candidates' features into probabilities, and their file."""

import json
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor, nn

from deg.engine.core.candidate_set import CandidateSet, Task
from deg.engine.core.timing import stage
from deg.engine.ranking.adapter import logit_offsets
from deg.model.weights import save_weights
from deg.registry.linear_adapter import LinearAdapter

MEMBERS = 5
_HIDDEN = 64
_IS_NULL = "is null"


def feature_names(candidate_sets: Iterable[CandidateSet]) -> list[str]:
    names = {_IS_NULL}
    for candidate_set in candidate_sets:
        names.update(
            candidate_set.null,
            candidate_set.shared,
            *(c.features for c in candidate_set.candidates),
        )
    return sorted(names)


class Network(nn.Module):
    """`MEMBERS` networks side by side. Each scores a row beside a summary of its candidate set."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self.names = list(names)
        self._columns = {name: column for column, name in enumerate(names)}

        def weights(inputs: int, outputs: int, gain: float) -> nn.Parameter:
            return nn.Parameter(torch.randn(MEMBERS, inputs, outputs) * gain / inputs**0.5)

        self.direct = weights(len(names), 1, 0.0)
        self.first = weights(len(names), _HIDDEN, 0.7)
        self.second = weights(_HIDDEN, _HIDDEN, 0.7)
        self.summary = weights(_HIDDEN, _HIDDEN, 0.5)
        self.last = weights(_HIDDEN, 1, 0.3)
        self.unlisted = weights(_HIDDEN, 1, 0.1)
        self.biases = nn.Parameter(torch.zeros(2, MEMBERS, 1, _HIDDEN))

    def table(self, candidate_set: CandidateSet) -> Tensor:
        """[candidates + 1, names], with null last. Unknown features are ignored."""
        rows = [candidate.features for candidate in candidate_set.candidates]
        rows.append(candidate_set.null | {_IS_NULL: 1.0})
        table = np.zeros((len(rows), len(self.names)), np.float32)
        for row, features in zip(table, rows, strict=True):
            for name, value in (candidate_set.shared | features).items():
                if name in self._columns:
                    row[self._columns[name]] = value
        return torch.from_numpy(table)

    def forward(self, tables: Tensor, present: Tensor, dropout: float = 0.0) -> Tensor:
        """From [B, rows, names] and [B, rows], logits [MEMBERS, B, rows + 1]; unlisted is last."""
        shape = (MEMBERS, *present.shape, -1)
        x = tables.flatten(0, 1)
        direct = (x @ self.direct).view(shape)[..., 0]
        hidden = nn.functional.gelu(x @ self.first + self.biases[0]).view(shape)
        # The rows of a candidate set lose the same units, so that they stay comparable.
        hidden = hidden * nn.functional.dropout(torch.ones_like(hidden[:, :, :1]), dropout)
        # The summary leans towards the rows that look best, so that padding and chaff count little.
        lean = direct.detach().masked_fill(~present, -1e4).mul(0.5).softmax(-1)
        summary = (lean[:, :, None] @ hidden)[:, :, 0]
        mixed = (hidden.flatten(1, 2) @ self.second + self.biases[1]).view(shape)
        mixed = nn.functional.gelu(mixed + (summary @ self.summary)[:, :, None])
        logits = direct + (mixed.flatten(1, 2) @ self.last).view(shape)[..., 0]
        logits = logits.masked_fill(~present, -1e4).log_softmax(-1)
        return torch.cat([logits, summary @ self.unlisted - 3], -1)


class Ranker:
    def __init__(
        self,
        networks: Mapping[Task, Network],
        inverse_temperature: Mapping[str, float],
        rescoring: Mapping[str, float],
    ) -> None:
        self.networks = networks
        self.inverse_temperature = inverse_temperature
        """By task, the factor on the logits that calibrates them."""
        self.rescoring = rescoring
        """The weight of each of the rounds' measurements."""
        self.adapter = LinearAdapter()

    def adapted(self, adapter: LinearAdapter) -> "Ranker":
        """The same networks, with what was taught on top of them."""
        taught = copy(self)
        taught.adapter = adapter
        taught.inverse_temperature = {**self.inverse_temperature, **adapter.inverse_temperature}
        return taught

    @stage("Ranking")
    @torch.no_grad()
    def rank(self, candidate_set: CandidateSet) -> CandidateSet:
        """Set the candidate set's logits."""
        network = self.networks[candidate_set.task]
        table = network.table(candidate_set)[None]
        logits = network(table, torch.ones(table.shape[:2], dtype=torch.bool))[:, 0]
        candidate_set.logits = (
            logits.mean(0).double().numpy() * self.inverse_temperature[candidate_set.task]
        )
        candidate_set.logits += candidate_set.offsets + logit_offsets(self.adapter, candidate_set)
        return candidate_set

    def overrule(self, candidate_set: CandidateSet, probabilities: Sequence[float]) -> CandidateSet:
        """A ranked copy with these probabilities, which ranking it again will give too."""
        plain = self.rank(replace(candidate_set, offsets=0.0))
        logits = np.log(np.maximum(probabilities, 1e-30))
        return replace(plain, logits=logits, offsets=logits - plain.logits)

    def capped(self, ranked: CandidateSet, most: float) -> CandidateSet:
        """With at most that probability of any answer. What it loses goes to null."""
        if ranked.presence <= most:
            return ranked
        shares = ranked.probabilities * most / ranked.presence
        shares[-2] += 1 - shares.sum()
        return self.overrule(ranked, shares.tolist())

    def save(self, path: Path) -> None:
        tensors = {
            f"{task}.{name}": tensor
            for task, network in self.networks.items()
            for name, tensor in network.state_dict().items()
        }
        names = {task: network.names for task, network in self.networks.items()}
        about = {"names": names, "sharpness": self.inverse_temperature, "rescoring": self.rescoring}
        save_weights(tensors, path, {"ranker": json.dumps(about, sort_keys=True)})

    @classmethod
    def load(cls, path: Path) -> "Ranker":
        with safe_open(path, "pt") as file:
            about = json.loads(file.metadata()["ranker"])
            networks = {Task(name): Network(names) for name, names in about["names"].items()}
            for task, network in networks.items():
                keys = network.state_dict()
                network.load_state_dict({key: file.get_tensor(f"{task}.{key}") for key in keys})
        return cls(networks, about["sharpness"], about["rescoring"])
