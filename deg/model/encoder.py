"""A frozen BERT or RoBERTa encoder over packed sequences, with adapters and a reusable memory.

transformers' own classes cannot let one sequence attend to another's cached states, which the
reader depends on. Shapes: N tokens, M remembered tokens, H heads, D the model's width.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from deg.model.linear import FrozenLinear

Memory = tuple[Tensor, Tensor]
"""One layer's keys and values, each [H, M, D / H]."""


class LayerAdapter(nn.Module):
    """Low-rank changes (LoRA) to one layer's four projections."""

    def __init__(self, width: int, rank: int) -> None:
        super().__init__()
        shapes = [(width, 3 * width), (width, width), (width, 4 * width), (4 * width, width)]
        self.down = nn.ParameterList(torch.randn(rank, i) / i**0.5 for i, _ in shapes)
        self.up = nn.ParameterList(torch.zeros(o, rank) for _, o in shapes)

    def change(self, which: int, x: Tensor, out: Tensor) -> Tensor:
        return torch.addmm(out, x @ self.down[which].to(x).T, self.up[which].to(x).T)


def _norm(weights: Mapping[str, Tensor], name: str, eps: float) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(weights[f"{name}.weight"]), eps)
    norm.load_state_dict({key: weights[f"{name}.{key}"] for key in ("weight", "bias")})
    return norm.requires_grad_(False)


class Layer(nn.Module):
    def __init__(self, weights: Mapping[str, Tensor], at: str, heads: int, eps: float) -> None:
        super().__init__()

        def linear(*names: str) -> FrozenLinear:
            return FrozenLinear(
                torch.cat([weights[f"{at}.{name}.weight"] for name in names]),
                torch.cat([weights[f"{at}.{name}.bias"] for name in names]),
            )

        self.heads = heads
        qkv = linear("attention.self.query", "attention.self.key", "attention.self.value")
        others = ("attention.output.dense", "intermediate.dense", "output.dense")
        self.projections = nn.ModuleList([qkv, *map(linear, others)])
        self.attention_norm = _norm(weights, f"{at}.attention.output.LayerNorm", eps)
        self.output_norm = _norm(weights, f"{at}.output.LayerNorm", eps)

    def forward(
        self,
        x: Tensor,
        mask: Tensor | None = None,
        memory: Memory | None = None,
        adapter: LayerAdapter | None = None,
    ) -> tuple[Tensor, Memory, Tensor | None]:
        """Take x [N, D] and an additive mask [N, N]; every token sees all of the memory.

        Returns the new states, x's own memory, and the attention [H, N, M] paid to the memory.
        """

        def project(which: int, states: Tensor) -> Tensor:
            # Packing queries together changes their states slightly, and int8 rounding would
            # magnify that, so they are multiplied in floats.
            out: Tensor = self.projections[which](states, exact=memory is not None)
            return out if adapter is None else adapter.change(which, states, out)

        q, k, v = project(0, x).view(len(x), 3, self.heads, -1).permute(1, 2, 0, 3)
        to_memory = None
        if memory is None:
            mixed = nn.functional.scaled_dot_product_attention(q[None], k[None], v[None], mask)[0]
        else:
            q = q * q.shape[-1] ** -0.5
            own = q @ k.mT if mask is None else q @ k.mT + mask
            attention = torch.cat([q @ memory[0].mT, own], -1).softmax(-1)
            to_memory, to_own = attention.split([memory[0].shape[1], len(x)], -1)
            mixed = to_memory @ memory[1] + to_own @ v
        x = self.attention_norm(x + project(1, mixed.transpose(0, 1).reshape(x.shape)))
        x = self.output_norm(x + project(3, nn.functional.gelu(project(2, x))))
        return x, (k, v), to_memory


class Encoder(nn.Module):
    words: Tensor
    positions: Tensor

    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        stored = load_file(folder / "model.safetensors")
        weights = {name.removeprefix("roberta."): tensor for name, tensor in stored.items()}
        eps, heads = config["layer_norm_eps"], config["num_attention_heads"]
        # RoBERTa numbers its positions from the one after the padding token's id.
        first = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
        segment = weights["embeddings.token_type_embeddings.weight"][0]
        self.register_buffer("words", weights["embeddings.word_embeddings.weight"].clone())
        positions = weights["embeddings.position_embeddings.weight"][first:]
        self.register_buffer("positions", positions + segment)
        self.norm = _norm(weights, "embeddings.LayerNorm", eps)
        self.layers = nn.ModuleList(
            Layer(weights, f"encoder.layer.{number}", heads, eps)
            for number in range(config["num_hidden_layers"])
        )

    @property
    def device(self) -> torch.device:
        return self.words.device

    def embed(self, ids: Sequence[int], positions: Sequence[int]) -> Tensor:
        out: Tensor = self.norm(self.words[list(ids)] + self.positions[list(positions)])
        return out

    def packing_mask(self, lengths: Sequence[int]) -> Tensor:
        """The mask that keeps packed sequences from seeing each other."""
        owner = torch.repeat_interleave(torch.tensor(lengths)).to(self.device)
        mask = self.positions.new_zeros(len(owner), len(owner))
        return mask.masked_fill(owner[:, None] != owner, -torch.inf)

    def forward(self, sequences: Sequence[Sequence[int]]) -> list[Tensor]:
        """The last layer's states for each sequence, all read in one pass."""
        lengths = [len(ids) for ids in sequences]
        x = self.embed(
            [token for ids in sequences for token in ids],
            [place for length in lengths for place in range(length)],
        )
        mask = self.packing_mask(lengths) if len(lengths) > 1 else None
        for layer in self.layers:
            x = layer(x, mask)[0]
        return list(x.split(lengths))
