"""No word of the documents can be read from a taught model.

The folders `format-N` were taught on eight notes like `note`'s. They are never made again.
"""

import os
import shutil
from pathlib import Path

import pytest

from deg import registry
from deg.api.events import finish
from deg.api.response import Answer, Status
from deg.documents import Document
from deg.engine.causal_lm.ranking import untaught_ranker
from deg.engine.core.candidate_set import Candidate, CandidateSet, Task
from deg.engine.ranking.adapter import logit_offsets
from deg.evaluation.cases import Case
from deg.memory.recall import recall
from deg.memory.storage import read_layouts
from deg.registry import bundles
from deg.registry.linear_adapter import stored_name
from deg.registry.user_models import data_folder
from deg.teaching.adapter_fitting import AdapterFit
from deg.teaching.identifying_words import identifying_words
from deg.teaching.teacher import teach
from deg.training.examples import Example

NAMES = ["Ottoline Quarrendon", "Barnaby Fizzlewick", "Marisol Okonkwo", "Thaddeus Vrablic"]
SCHEMA = {"properties": {name: {"type": ["string", "null"]} for name in ("patient", "reference")}}
RANKER = "ranker.safetensors"


def note(number):
    name, shelf = NAMES[number % 4], f"K-{1000 + 37 * number}"
    text = f"Seen by: Ingeborg Halloran\nFor: {name}\nReference: T-{7000 + number}\nShelf: {shelf}"
    return Case(str(number), text, SCHEMA, {"patient": name, "reference": shelf})


def readable(folder):
    """The words of the notes that any file under the folder holds."""
    words = " ".join([*NAMES, "Ingeborg Halloran Shelf"]).lower().split()
    files = [path.read_bytes().lower() for path in folder.rglob("*") if path.is_file()]
    return {word for word in words if any(word.encode() in content for content in files)}


def is_private(folder):
    return os.name == "nt" or not any(p.stat().st_mode & 0o077 for p in (folder, *folder.iterdir()))


def fixture(version, folder):
    shutil.copytree(Path(__file__).with_name(f"format-{version}"), folder, dirs_exist_ok=True)
    return folder


def spec_of(folder):
    return registry.with_taught(registry.find_model("deg-latest"), registry.read_taught(folder))


def lead_of_cues(folder):
    """How far the taught weights put a candidate ahead for its words alone."""
    cues = ['holds "quarrendon"', 'has to its left "for"']
    candidates = [Candidate("a", (0, 1), cues=cues), Candidate("b", (2, 3))]
    candidate_set = CandidateSet(Task.SPAN, candidates, subject="patient")
    offsets = logit_offsets(registry.adapter_of(spec_of(folder)), candidate_set)
    return offsets[0] - offsets[1]


@pytest.mark.models
def test_teaching_writes_no_word_of_the_documents(engine, tmp_path):
    assert finish(teach(engine, [note(number) for number in range(8)], tmp_path / "a")).is_better
    assert not readable(tmp_path / "a")
    assert is_private(tmp_path / "a")
    adapter = registry.adapter_of(spec_of(tmp_path / "a"))

    def is_confirmed(guess):
        return stored_name(adapter.salt, "span patient", guess) in adapter.weights["span patient"]

    assert is_confirmed('has to its left "for"')
    assert not is_confirmed('holds "quarrendon"') and not is_confirmed('starts with "ottoline"')


def test_a_word_of_one_document_gets_no_weight_however_many_rows_have_it():
    base = untaught_ranker()

    def row(word):
        candidates = [Candidate("a", (0, 1), cues=[f'holds "{word}"']), Candidate("b", (2, 3))]
        return Example(base.rank(CandidateSet(Task.SPAN, candidates, subject="name")), [0])

    def weights(documents):
        problem = AdapterFit(documents, range(len(documents)))
        return problem.adapter(base, problem.untaught() + 1).weights["span name"]

    alone = weights([[row("ada"), row("ada")], [row("bo")]])
    assert len(weights([[row("ada")], [row("ada"), row("bo")]])) == len(alone) + 1


def test_a_values_word_is_identifying_unless_many_values_or_labels_have_it():
    def document(value):
        found = Candidate(value, (0, 1), reading=object(), cues=['comes after "total"'])
        return [Example(CandidateSet(Task.SPAN, [found]), [0])]

    values = ["Total Ltd", "Okonkwo Ltd", "Okonkwo Ltd", "Okonkwo Ltd", "Vrablic Ltd"]
    words = identifying_words([document(value) for value in values])
    assert {"okonkwo", "vrablic"} <= words and not {"ltd", "total"} & words


@pytest.mark.parametrize(("version", "lead"), [(1, 0.0802), (2, 0.0802), (3, 0.0602)])
def test_each_format_scores_as_it_did_once_it_is_named(tmp_path, version, lead):
    folder = fixture(version, tmp_path / "taught")
    assert bool(readable(folder)) == (version == 1)
    before = spec_of(folder)
    named = registry.add_taught("clinic", folder)
    assert not readable(data_folder())
    assert is_private(data_folder()) and is_private(named.taught[0])
    assert [lead_of_cues(folder), lead_of_cues(named.taught[0])] == pytest.approx([lead] * 2, 1e-4)
    assert registry.model_binding(named) == registry.model_binding(before)


def test_format_3_still_knows_its_layout(tmp_path):
    named = registry.add_taught("clinic", fixture(3, tmp_path / "taught"))
    request, memory = note(41).request, read_layouts(named.taught[0])
    blanks = [Answer(x.path, x.kind, Status.ABSENT, None, 0.5) for x in request.plan.leaves]
    document = Document("", request.context_text)
    found = recall(memory, document, request.plan, request.conventions, blanks, {})
    assert {each.field[1:]: each.value for each in found.answers} == note(41).gold


def test_two_copies_share_no_hash(tmp_path):
    folder = fixture(1, tmp_path / "taught")
    copies = (registry.adapter_of(registry.add_taught(name, folder)) for name in "ab")
    one, other = (adapter.weights["span patient"] for adapter in copies)
    assert one.keys() != other.keys()


def test_a_model_named_in_format_1_is_upgraded_and_exported_without_words(tmp_path, monkeypatch):
    named = registry.add_taught("clinic", fixture(1, tmp_path / "taught"))
    fixture(1, named.taught[0])
    binding = registry.model_binding(named)
    assert readable(data_folder())
    monkeypatch.setattr(bundles, "locate", lambda part, read: None)
    monkeypatch.setattr(bundles, "copy_part", lambda part, folder, meter: None)
    registry.export_model("clinic", tmp_path / "bundle")
    assert not readable(tmp_path / "bundle") and not readable(data_folder())
    assert is_private(tmp_path / "bundle" / "taught-1")
    assert registry.model_binding(registry.find_model("clinic")) == binding


def test_a_damaged_ranker_in_format_1_is_not_passed_on(tmp_path):
    folder = fixture(1, tmp_path / "taught")
    (folder / RANKER).write_bytes((folder / RANKER).read_bytes()[:9000])
    with pytest.raises(registry.RegistryError, match=r"ranker\.safetensors is damaged"):
        registry.add_taught("clinic", folder)
    assert not readable(data_folder())
