"""How the shipped weights are made: the reader, the verifier, the row filter, then the ranker."""

import hashlib
import json
import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from deg.files import write_atomically
from deg.model.models import Models
from deg.model.weights import RANKER, READER, ROW_FILTER, VERIFIER, save_tuning
from deg.training.conditions import digest_of, read_conditions
from deg.training.curriculum import batches, rate_schedule
from deg.training.feature_cache import FeatureCache
from deg.training.ranker import fit_ranker
from deg.training.reader import ReaderTraining
from deg.training.sources import CONFIG, Source
from deg.training.threads import thread_map
from deg.training.verifier import RowFilterTraining, VerifierTraining

MANIFEST = "manifest.json"

_CASES_AT_ONCE = 3  # much of the work is in Python, which holds the GIL


@dataclass(frozen=True)
class Report:
    stage: str
    done: int
    total: int
    remark: str = ""


def train(
    sources: Sequence[Source], models: Models, work: Path, steps: int | None = None
) -> Iterator[Report]:
    """Write the weights and their manifest to `models.weights`, resuming from what is in `work`.

    `steps` are the reader's; the other counts of steps are in proportion.
    """
    scale = (steps or CONFIG["steps"]["reader"]) / CONFIG["steps"]["reader"]
    counts = {name: max(round(count * scale), 1) for name, count in CONFIG["steps"].items()}

    networks = models.encoder, models.vocabulary, models.embedder
    reader = ReaderTraining(*networks, work / f"checkpoint-{READER}")
    losses = reader.run(batches(sources, counts["early"]), rate_schedule(counts["reader"]))
    yield from _reports("reader", losses, reader.done, counts["reader"])
    save_tuning(reader.tuning, models.weights / READER)

    verifier = VerifierTraining(models, work / f"checkpoint-{VERIFIER}")
    losses = verifier.run(sources, rate_schedule(counts["verifier"]))
    yield from _reports("verifier", losses, verifier.done, counts["verifier"])
    save_tuning(verifier.tuning, models.weights / VERIFIER)

    conditions = read_conditions()
    row_filter = RowFilterTraining(models, work / f"checkpoint-{ROW_FILTER}")
    early, late = rate_schedule(counts["row_filter"]), rate_schedule(counts["row_filter_late"], 0.6)
    losses = row_filter.run(conditions, sources, early, late)
    yield from _reports("row filter", losses, row_filter.done, len(early) + len(late))
    save_tuning(row_filter.tuning, models.weights / ROW_FILTER)

    yield from _train_ranker(sources, models, work)
    manifest = {
        "steps": counts,
        "sources": {
            each.name: {"cases": len(each.cases), "sha256": each.digest} for each in sources
        },
        "conditions": {"lists": len(conditions), "sha256": digest_of(conditions)},
        "weights": {n: _digest(models.weights / n) for n in (READER, VERIFIER, ROW_FILTER, RANKER)},
    }
    write_atomically(models.weights / MANIFEST, f"{json.dumps(manifest, indent=2)}\n".encode())


def _train_ranker(sources: Sequence[Source], models: Models, work: Path) -> Iterator[Report]:
    feature_cache = FeatureCache(work / "features", models)
    cases = [(source, case) for source in sources for case in source.ranker_cases]
    examples = []
    models.load("writer")  # or several threads would import and load it at once
    with thread_map(models.device, _CASES_AT_ONCE) as each:
        for found in each(feature_cache.examples, *zip(*cases, strict=True)):
            examples.append(found)
            yield Report("features", len(examples), len(cases))
    ranker, fits = fit_ranker(examples)
    ranker.save(models.weights / RANKER)
    right = (f"{fit.accuracy:.3f} of {fit.candidate_sets} {fit.task} decisions" for fit in fits)
    yield Report("ranker", 1, 1, f"right on unseen documents: {', '.join(right)}")


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _reports(stage: str, run: Iterable[list[float]], done: int, steps: int) -> Iterator[Report]:
    recent: list[float] = []
    for number, losses in enumerate(run, done + 1):
        recent = [*recent, *losses][-1000:]
        yield Report(stage, number, steps, f"loss {statistics.fmean(recent or [0]):.2f}")
