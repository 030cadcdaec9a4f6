"""The record of how a request's leaves settled, round by round."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from deg.spans import Span

BlockState = Literal["open", "committed"]


@dataclass(frozen=True)
class Proposal:
    pointer: str
    value: Any
    span: Span | None
    before: float
    """The confidence on the leaf's own evidence."""
    after: float
    """The confidence given what is accepted or pinned."""
    accepted: bool


@dataclass(frozen=True)
class Revision:
    pointer: str
    round: int
    old: Any
    new: Any


@dataclass(frozen=True)
class Round:
    """What one round did in one block, which is named by its JSON Pointer."""

    block: str
    number: int
    open: tuple[str, ...]
    proposals: tuple[Proposal, ...]
    state: BlockState


@dataclass(frozen=True)
class Trace:
    rounds: tuple[Round, ...] = ()
    revisions: tuple[Revision, ...] = ()
    stages: Mapping[str, float] = field(default_factory=dict, compare=False)
    """The seconds that each stage of the fill took, by its name."""

    @property
    def block_states(self) -> dict[str, BlockState]:
        return {step.block: step.state for step in self.rounds}

    def to_dict(self) -> dict[str, Any]:
        return {
            "rounds": [asdict(step) for step in self.rounds],
            "revisions": [asdict(revision) for revision in self.revisions],
            "block_states": self.block_states,
        } | ({"stages": dict(self.stages)} if self.stages else {})


def merge_traces(workers: Iterable[Mapping[str, Trace] | None]) -> dict[str, Trace]:
    """Join workers' traces by request id; a missing worker is skipped and a later trace wins."""
    return {key: trace for traces in workers if traces for key, trace in traces.items()}
