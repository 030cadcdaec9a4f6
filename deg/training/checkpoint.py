"""A training run's weights and optimizer on disk, so that it can be resumed."""

import json
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file
from torch import nn
from torch.optim import Optimizer

from deg.model.weights import save_weights


class Checkpoint:
    def __init__(self, path: Path, tuning: nn.Module, optimizer: Optimizer) -> None:
        self._path, self._tuning, self._optimizer = path, tuning, optimizer

    def save(self, steps: int) -> None:
        tensors = {f"tuning.{name}": value for name, value in self._tuning.state_dict().items()}
        for number, state in self._optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer.{number}.{name}": value for name, value in state.items()}
        save_weights(tensors, self._path, {"steps": json.dumps(steps)})

    def restore(self) -> int:
        """The number of steps that were done; 0 where nothing was saved."""
        if not self._path.exists():
            return 0
        weights, state = {}, self._optimizer.state_dict()
        for key, tensor in load_file(self._path).items():
            owner, name = key.split(".", 1)
            if owner == "tuning":
                weights[name] = tensor
            else:
                number, name = name.split(".")
                state["state"].setdefault(int(number), {})[name] = tensor.clone()
        self._tuning.load_state_dict(weights)
        self._optimizer.load_state_dict(state)
        with safe_open(self._path, "pt") as file:
            return int(file.metadata()["steps"])
