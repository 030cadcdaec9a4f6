"""The ranker of a backbone that has not been taught: close to the model's own probabilities."""

from functools import cache

import torch

from deg.engine.core.candidate_set import Task
from deg.engine.features.catalogue import RESCORING
from deg.engine.ranking.ranker import Network, Ranker

# A feature is a log probability over four, so a weight of four gives the probability back.
_WEIGHTS = {
    Task.SPAN: {"reader log share": 4.0, "fragment": -3.0},
    Task.ANCHOR: {"reader": 4.0},
    Task.CHOICE: {"reader log share": 4.0},
}
_RESCORING_WEIGHTS = {
    "taken by a surer leaf": -2.0,
    "taken by a less sure leaf": -1.0,
    "partly taken": -2.0,
    "taken in another row": -2.0,
    "taken in this row": -3.0,
}


@cache
def untaught_ranker() -> Ranker:
    networks = {}
    for task, weights in _WEIGHTS.items():
        with torch.random.fork_rng([]):
            networks[task] = network = Network(list(weights))
        for tensor in network.parameters():
            tensor.data.zero_()
        network.direct.data += torch.tensor([[weights.get(name, 0.0)] for name in network.names])
    rescoring = {name: _RESCORING_WEIGHTS.get(name, 0.0) for name in RESCORING}
    return Ranker(networks, dict.fromkeys(Task, 1.0), rescoring)
