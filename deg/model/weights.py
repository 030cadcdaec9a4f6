"""The small trained weights that ship with the product."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from safetensors.torch import save
from torch import Tensor, nn

from deg.files import write_atomically

SHIPPED = Path(str(files("deg_resources") / "weights"))
READER = "reader.safetensors"
VERIFIER = "verifier.safetensors"
ROW_FILTER = "row_filter.safetensors"
RANKER = "ranker.safetensors"


def save_weights(
    tensors: Mapping[str, Tensor], path: Path, metadata: dict[str, str] | None = None
) -> None:
    """Write a safetensors file, leaving any earlier one whole if the write is cut short."""
    path.parent.mkdir(parents=True, exist_ok=True)
    ready = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_atomically(path, save(ready, metadata))


def save_tuning(tuning: nn.Module, path: Path) -> None:
    save_weights({name: tensor.half() for name, tensor in tuning.state_dict().items()}, path)
