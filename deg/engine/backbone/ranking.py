"""The ranker of a backbone that has not been taught: the model's own probabilities, nearly."""

from functools import cache

import torch

from deg.engine.ballot import Contest
from deg.engine.claims import MEASURES
from deg.engine.ranker import Network, Ranker

# Evidence is log probability over four, so a weight of four gives the probability back.
_WEIGHTS = {
    Contest.SPAN: {"reader log share": 4.0, "fragment": -3.0},
    Contest.ANCHOR: {"reader": 4.0},
    Contest.CHOICE: {"reader log share": 4.0},
}
_RESCORING = {
    "taken by a surer leaf": -2.0,
    "taken by a less sure leaf": -1.0,
    "partly taken": -2.0,
    "taken in another row": -2.0,
    "taken in this row": -3.0,
}


@cache
def untaught_ranker() -> Ranker:
    networks = {}
    for contest, weights in _WEIGHTS.items():
        with torch.random.fork_rng([]):
            networks[contest] = network = Network(list(weights))
        for tensor in network.parameters():
            tensor.data.zero_()
        network.direct.data += torch.tensor([[weights.get(name, 0.0)] for name in network.names])
    rescoring = {name: _RESCORING.get(name, 0.0) for name in MEASURES}
    return Ranker(networks, dict.fromkeys(Contest, 1.0), rescoring)
