"""Makes a `moe` checkpoint: a reader's LoRA and a writer's, beside one copy of a backbone."""

import random
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from deg.evaluation.cases import Case
from deg.model.causal.adapters import bind
from deg.model.causal.backbone import EXPERTS, EXPERTS_FORMAT, ROLES, Backbone
from deg.registry import Part, RegistryError
from deg.registry.bundles import check_empty, copy_part
from deg.registry.records import write_record
from deg.registry.store import check_room
from deg.training.expert_examples import Reply, replies_of

STEPS = 1000

_RANK = 16
_RATE = 3e-4
_WARMUP = 20


@dataclass(frozen=True)
class ExpertStep:
    role: str
    done: int
    total: int
    """0 for an expert that the cases have nothing for; it is then the backbone as it was."""
    loss: float


def train_experts(
    part: Part, cases: Sequence[Case], out: Path, device: torch.device, steps: int = STEPS
) -> Iterator[ExpertStep]:
    """Trains each role on one reply a step, and writes the checkpoint at the end."""
    if part.expert_files:
        raise RegistryError(f"{part.repo} has experts already; train on a plain backbone.")
    check_empty(out)
    check_room(out, part.size)
    backbone = Backbone(part, device, None, fp32=device.type != "cuda")
    replies = [reply for case in cases for reply in replies_of(case, backbone)]
    if not replies:
        raise RegistryError("No case has an answer to train on, in a text that the model can hold.")
    tuned, report = _with_experts(backbone.reader.model), {}
    for role in ROLES:
        own = [reply for reply in replies if reply.role == role]
        tuned.set_adapter(role)
        yield from _train(tuned, role, own, steps) if own else [ExpertStep(role, 0, 0, 0.0)]
        report[role] = {"replies": len(own), "steps": steps if own else 0}
    copy_part(part, out)
    tuned.save_pretrained(str(out / "experts"), save_embedding_layers=False)
    (out / "experts" / "README.md").unlink(missing_ok=True)  # peft's empty model card
    for role in ROLES:
        bind(out / "experts" / role, part)
    write_record(out / EXPERTS, EXPERTS_FORMAT, {"backbone": part.repo, "report": report})


def _with_experts(model: Any) -> Any:
    from peft import LoraConfig, PeftModel

    layers: Any = {"target_modules": "all-linear", "exclude_modules": ".*vis(ual|ion).*"}
    reader, writer = (LoraConfig(r=_RANK, lora_alpha=_RANK, **layers) for _ in ROLES)
    # peft warns of what it has put right by itself, such as GPT-2's transposed layers.
    with torch.random.fork_rng([]), warnings.catch_warnings(action="ignore"):
        torch.manual_seed(0)
        tuned = PeftModel(model, reader, ROLES[0])
        tuned.add_adapter(ROLES[1], writer)
    for each in tuned.peft_config.values():
        each.base_model_name_or_path = None  # a path on this machine; the binding names the model
    return tuned


def _train(tuned: Any, role: str, replies: Sequence[Reply], steps: int) -> Iterator[ExpertStep]:
    weights = [tensor for tensor in tuned.parameters() if tensor.requires_grad]
    optimizer = torch.optim.AdamW(weights, _RATE, weight_decay=0.0)
    warmup = min(_WARMUP, steps // 10) + 1
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warmup, 1 - step / steps)
    )
    rng, waiting, mean = random.Random(0), list[Reply](), 0.0
    for done in range(1, steps + 1):
        waiting = waiting or rng.sample(replies, len(replies))
        reply = waiting.pop()
        ids = torch.tensor([*reply.document, *reply.question, *reply.answer], device=tuned.device)
        count = len(reply.answer)
        logits = tuned(input_ids=ids[None, :-1], use_cache=False, logits_to_keep=count).logits
        loss = torch.nn.functional.cross_entropy(logits[0, -count:].float(), ids[-count:])
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        mean += (loss.item() - mean) / min(done, 50)
        yield ExpertStep(role, done, steps, mean)
