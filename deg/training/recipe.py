"""How the shipped weights are made: the reader, the cross-encoder, then the ranker."""

import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from deg.evaluation.cases import Case, read_cases
from deg.model.models import Models
from deg.model.weights import CROSS_ENCODER, RANKER, READER, save_tuning
from deg.training import curriculum
from deg.training.corpus import HARD, MIXED, read_corpus
from deg.training.cross_encoder import CrossEncoderTraining
from deg.training.feature_cache import FeatureCache
from deg.training.ranker import fit_ranker
from deg.training.reader import ReaderTraining
from deg.training.synthetic.forms import generate_forms
from deg.training.synthetic.lists import generate_lists
from deg.training.synthetic.long_tables import generate_long_tables
from deg.training.synthetic.questionnaires import generate_answer_tables, generate_questionnaires
from deg.training.synthetic.relayout import generate_relayouts
from deg.training.synthetic.scanned_forms import generate_scanned_forms

READER_STEPS = curriculum.STEPS
_CROSS_ENCODER_STEPS = 740

_RANKER_CASES = {
    "hard": 1000, "mixed": 1000, "corpus": 200, "lists": 50,
    "relayouts": 300, "questionnaires": 170,
    "synthetic-scalars": 20, "cord": 30, "sgd": 16, "tasteset": 8, "snips": 12,
    "bfcl": 12, "crossner": 6, "viggo": 4, "contract-nli": 17, "cuad": 8, "ssla-defendants": 4,
}  # fmt: skip
"""The most held-out cases that are taken from each source."""
_FORMS, _SCANNED_FORMS, _LONG_TABLES, _LISTS = 160, 150, 24, 600
_RELAYOUTS, _QUESTIONNAIRES, _ANSWER_TABLES, _SHORT_TABLES = 2000, 800, 50, 40
_UPWEIGHTED = ("tills", "notices", "ledger-0")
"""Receipts, notices and long tables count three times, or short, tidy cases would outweigh them."""
_LONGEST_RANKER_CASE = 24_000  # characters


@dataclass(frozen=True)
class Report:
    stage: str
    done: int
    total: int
    remark: str = ""


def read_sources(data: Path) -> dict[str, list[Case]]:
    public = {name: read_cases(data / f"{name}.jsonl") for name in curriculum.SOURCES}
    written = {"corpus": read_corpus(), "hard": read_corpus(HARD), "mixed": read_corpus(MIXED)}
    whole = [case for each in written.values() for case in each]
    generated = {
        "lists": generate_lists(_LISTS),
        "relayouts": generate_relayouts(whole, _RELAYOUTS),
        "questionnaires": generate_questionnaires(whole, _QUESTIONNAIRES),
    }
    return public | written | generated


def ranker_cases(sources: Mapping[str, Sequence[Case]]) -> list[Case]:
    """Only cases that the reader and the cross-encoder were not trained on."""
    chosen = generate_forms(_FORMS) + generate_scanned_forms(_SCANNED_FORMS)
    chosen += generate_long_tables(_LONG_TABLES)
    chosen += generate_long_tables(_SHORT_TABLES, seed=1, short=True)
    corpus = [case for case in sources["corpus"] if case.is_held_out]
    chosen += generate_answer_tables(corpus, _ANSWER_TABLES)
    for name, most in _RANKER_CASES.items():
        held_out = (case for case in sources[name] if case.is_held_out)
        chosen += [case for case in held_out if len(case.context) <= _LONGEST_RANKER_CASE][:most]
    return chosen


def train(
    sources: Mapping[str, Sequence[Case]], models: Models, work: Path, steps: int = READER_STEPS
) -> Iterator[Report]:
    """Write all three files to `models.weights`, resuming from the checkpoints in `work`.

    `steps` are the reader's; the cross-encoder's are in proportion.
    """
    encoder, vocabulary = models.encoder, models.vocabulary
    reader = ReaderTraining(encoder, vocabulary, models.embedder, work / f"checkpoint-{READER}")
    losses = reader.run(curriculum.batches(sources, steps), curriculum.rates(steps))
    yield from _reports("reader", losses, reader.done, steps)
    save_tuning(reader.tuning, models.weights / READER)

    squad, steps = models.locate("reader"), max(steps * _CROSS_ENCODER_STEPS // READER_STEPS, 1)
    checkpoint = work / f"checkpoint-{CROSS_ENCODER}"
    cross_encoder = CrossEncoderTraining(encoder, vocabulary, squad, checkpoint)
    losses = cross_encoder.run(sources, steps)
    yield from _reports("cross-encoder", losses, cross_encoder.done, steps)
    save_tuning(cross_encoder.tuning, models.weights / CROSS_ENCODER)

    feature_cache = FeatureCache(work / "features", models)
    cases, examples = ranker_cases(sources), []
    for case in cases:
        examples.append(feature_cache.examples(case))
        yield Report("features", len(examples), len(cases))
    upweighted = [e for c, e in zip(cases, examples, strict=True) if c.id.startswith(_UPWEIGHTED)]
    ranker, fits = fit_ranker(examples + upweighted * 2)
    ranker.save(models.weights / RANKER)
    right = (f"{fit.accuracy:.3f} of {fit.candidate_sets} {fit.task} decisions" for fit in fits)
    yield Report("ranker", 1, 1, f"right on unseen documents: {', '.join(right)}")


def _reports(stage: str, run: Iterable[list[float]], done: int, steps: int) -> Iterator[Report]:
    recent: list[float] = []
    for number, losses in enumerate(run, done + 1):
        recent = [*recent, *losses][-1000:]
        yield Report(stage, number, steps, f"loss {statistics.fmean(recent or [0]):.2f}")
