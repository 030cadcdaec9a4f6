"""The training data, as resources/training.toml lists it."""

import hashlib
import json
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

from deg.evaluation.cases import Case, read_cases
from deg.training.corpus import HARD, MIXED, UNTIDY, read_corpus
from deg.training.synthetic.forms import generate_forms
from deg.training.synthetic.lists import generate_lists
from deg.training.synthetic.long_tables import generate_long_tables
from deg.training.synthetic.questionnaires import generate_answer_tables, generate_questionnaires
from deg.training.synthetic.relayout import generate_relayouts
from deg.training.synthetic.scanned_forms import generate_scanned_forms

CONFIG = tomllib.loads((files("deg_resources") / "training.toml").read_text(encoding="utf-8"))

_LONGEST_RANKER_CASE = 24_000  # characters
_LONGEST_SECOND_READER_CASE = 2_500


@dataclass(frozen=True)
class Source:
    """The config's comments say what the numbers mean."""

    name: str
    cases: Sequence[Case]
    reader: float = 0
    verifier: float = 0
    questions: int = 0
    ranker: int = 0
    second_reader: int = 0
    is_real: bool = True
    is_late: bool = False

    @property
    def network_cases(self) -> list[Case]:
        return [case for case in self.cases if not case.is_held_out]

    @property
    def ranker_cases(self) -> list[Case]:
        """Only cases that the reader and the verifier are not trained on."""
        return self._unseen(_LONGEST_RANKER_CASE)[: self.ranker]

    @property
    def second_reader_cases(self) -> list[Case]:
        """The last of those, which the ranker has not seen either where there are enough."""
        return self._unseen(_LONGEST_SECOND_READER_CASE)[::-1][: self.second_reader]

    def _unseen(self, longest: int) -> list[Case]:
        unseen = [c for c in self.cases if c.is_held_out or not (self.reader or self.verifier)]
        return [case for case in unseen if len(case.context) <= longest]

    @property
    def digest(self) -> str:
        whole = [(c.id, c.context, c.schema, c.gold, c.accept, c.spans) for c in self.cases]
        return hashlib.sha256(json.dumps(whole).encode()).hexdigest()


def read_sources(data: Path) -> list[Source]:
    sources, own = [], _own_cases()
    for name, entry in CONFIG["public"].items():
        cases, settings = read_cases(data / f"{name}.jsonl"), dict(entry)
        if part := settings.pop("group", None):
            cases = [replace(case, group=case.id.split("-")[part]) for case in cases]
        sources.append(Source(name, cases, **settings))
    return sources + [Source(n, own[n], is_real=False, **e) for n, e in CONFIG["own"].items()]


def _own_cases() -> dict[str, list[Case]]:
    written = {"corpus": read_corpus(), "hard": read_corpus(HARD), "mixed": read_corpus(MIXED)}
    whole = [case for each in written.values() for case in each]
    held_out = [case for case in written["corpus"] if case.is_held_out]
    written |= {topic: read_corpus([topic]) for topic in UNTIDY}
    return written | {
        "lists": generate_lists(600),
        "relayouts": generate_relayouts(whole, 2000),
        "questionnaires": generate_questionnaires(whole, 800),
        "forms": generate_forms(160),
        "scanned-forms": generate_scanned_forms(150),
        "long-tables": generate_long_tables(24),
        "short-tables": generate_long_tables(40, seed=1, short=True),
        "answer-tables": generate_answer_tables(held_out, 50),
    }
