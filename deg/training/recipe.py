"""How the shipped weights are made: the reader first, then the ranker on what it never saw."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from deg.evaluation.cases import Case, read_cases
from deg.model.models import Models
from deg.model.weights import RANKER, READER, save_weights
from deg.training.corpus import read_corpus
from deg.training.forms import generate_forms
from deg.training.ranker import fit_ranker
from deg.training.reader import SOURCES, ReaderTraining
from deg.training.shelf import Shelf

READER_STEPS = 800

_RANKER_CASES = {
    "corpus": 1000, "synthetic-scalars": 20, "cord": 30, "sgd": 16, "tasteset": 8, "snips": 12,
    "bfcl": 12, "crossner": 6, "viggo": 4, "contract-nli": 4, "cuad": 4, "ssla-defendants": 4,
}  # fmt: skip
"""At most so many held-out cases of each source."""
_FORMS = 70
_LONGEST_RANKER_CASE = 14_000  # characters


@dataclass(frozen=True)
class Report:
    stage: str
    done: int
    total: int
    remark: str = ""


def read_sources(data: Path) -> dict[str, list[Case]]:
    return {name: read_cases(data / f"{name}.jsonl") for name in SOURCES} | {
        "corpus": read_corpus()
    }


def ranker_cases(sources: Mapping[str, Sequence[Case]]) -> list[Case]:
    chosen = generate_forms(_FORMS)
    for name, most in _RANKER_CASES.items():
        held_out = (case for case in sources[name] if case.is_held_out)
        chosen += [case for case in held_out if len(case.context) <= _LONGEST_RANKER_CASE][:most]
    return chosen


def train(
    sources: Mapping[str, Sequence[Case]], models: Models, work: Path, steps: int = READER_STEPS
) -> Iterator[Report]:
    """Write both files to `models.weights`, going on from whatever `work` holds."""
    checkpoint = work / "reader.checkpoint.safetensors"
    training = ReaderTraining(models.encoder, models.vocabulary, models.embedder, checkpoint)
    recent: list[float] = []
    for step in training.run(sources, steps):
        recent = [*recent, *(loss for _, _, loss in step.losses)][-1000:]
        yield Report("reader", step.number, steps, f"loss {statistics.fmean(recent or [0]):.2f}")
    halved = {name: tensor.half() for name, tensor in training.tuning.state_dict().items()}
    save_weights(halved, models.weights / READER)

    shelf, cases, examples = Shelf(work / "ballots", models), ranker_cases(sources), []
    for case in cases:
        examples.append(shelf.examples(case))
        yield Report("evidence", len(examples), len(cases))
    ranker, fits = fit_ranker(examples)
    ranker.save(models.weights / RANKER)
    right = (f"{fit.accuracy:.3f} of {fit.ballots} {fit.contest} ballots" for fit in fits)
    yield Report("ranker", 1, 1, f"right on unseen documents: {', '.join(right)}")
