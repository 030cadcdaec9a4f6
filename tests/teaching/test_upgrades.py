"""What was taught still loads and fills after the shipped weights have changed."""

import json
import shutil
from dataclasses import replace

import pytest

from deg import registry
from deg.cli.main import main
from deg.documents import Document
from deg.project import Project, taught_models
from deg.project import operations as ops
from deg.registry import binding, bundles

from .test_privacy import SCHEMA, fixture, note

UNSEEN = note(41)


@pytest.fixture
def upgrade(monkeypatch):
    """Stands in for a release with other weights."""
    return lambda: monkeypatch.setattr(binding, "weight_digests", lambda folder: ["ab" * 32])


def lines(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.models
@pytest.mark.parametrize(("version", "is_deep"), [(1, False), (1, True), (2, False), (3, False)])
def test_a_released_model_keeps_its_fields_weights_and_says_how_to_teach_it_again(
    engine, tmp_path, upgrade, version, is_deep
):
    folder = fixture(version, tmp_path / "taught")
    if is_deep:
        (folder / "reader.safetensors").write_bytes(b"tuned for a reader of another shape")
    upgrade()
    registry.add_taught("clinic", folder)
    taught = engine.fill(replace(UNSEEN.request, model="clinic"))
    assert taught.result == UNSEEN.gold
    assert taught.fields != engine.fill(UNSEEN.request).fields
    [warning] = taught.warnings
    assert 'deg teach CASES.jsonl|PROJECT.deg --name "clinic" --replace' in warning.msg


def test_a_named_model_sheds_its_copy_of_the_ranker_and_can_be_imported(
    tmp_path, upgrade, monkeypatch
):
    named = registry.add_taught("clinic", fixture(1, tmp_path / "taught"))
    assert sorted(path.name for path in named.taught[0].iterdir()) == [
        "adapter.json",
        "taught.json",
    ]
    bundle = tmp_path / "bundle"
    fixture(1, bundle / "taught-1")
    (bundle / "deg-model.json").write_text('{"format": 1, "names": ["deg-latest", "exported"]}')
    monkeypatch.setattr(bundles, "_import_part", lambda *_: None)
    upgrade()
    assert registry.import_model(bundle).is_outdated
    listed = registry.installed_models()[-1]
    assert listed.state is registry.ModelState.READY and "teach it again" in listed.problem
    adapter = registry.adapter_of(registry.find_model("clinic"))
    assert adapter.weights["span reference"] and not adapter.inverse_temperature


@pytest.mark.models
def test_a_named_model_is_taught_again_from_its_source(engine, tmp_path, upgrade, capsys):
    cases, schema, text = (tmp_path / name for name in ("cases.jsonl", "schema.json", "note.txt"))
    records = (
        {"context": c.context, "schema": SCHEMA, "gold": c.gold} for c in map(note, range(4))
    )
    cases.write_text("\n".join(map(json.dumps, records)))
    schema.write_text(json.dumps(SCHEMA))
    text.write_text(UNSEEN.context)
    assert main(["teach", str(cases), "--name", "clinic"]) == 0
    folder = registry.find_model("clinic").taught[0]
    assert not any(b"cases.jsonl" in path.read_bytes() for path in folder.iterdir())
    upgrade()
    [warning] = engine.fill(replace(UNSEEN.request, model="clinic")).warnings
    assert 'deg teach --again --name "clinic"' in warning.msg
    capsys.readouterr()
    assert main(["fill", "--model", "clinic", "--schema", str(schema), str(text)]) == 0
    [response] = lines(capsys)
    assert response["result"] == UNSEEN.gold and not response["warnings"]
    assert main(["teach", "--again", "--name", "clinic"]) == 0
    registry.add_taught(
        "other", shutil.copytree(registry.find_model("clinic").taught[0], tmp_path / "b")
    )
    assert main(["teach", "--again", "--name", "other"]) == 2


@pytest.mark.models
def test_a_project_teaches_itself_again(engine, tmp_path, upgrade, capsys):
    path, notes = tmp_path / "clinic.deg", [*map(note, range(4)), UNSEEN]
    with Project.open(path, create=True) as project:
        ops.edit_schema(project, json.dumps(SCHEMA))
        ids, _ = ops.add_documents(project, (Document(each.id, each.context) for each in notes))
        for document, each in zip(ids[:-1], notes, strict=False):
            ops.correct_to_value(project, document, "/reference", each.gold["reference"])
        ops.learn(project, *taught_models.read_folder(fixture(1, tmp_path / "taught"), ids[:-1]))
        upgrade()
        assert (
            "teaches itself again"
            in engine.fill(project.fill_task(ids[-1]).request).warnings[0].msg
        )
    assert main(["fill", "--project", str(path)]) == 0
    responses = lines(capsys)
    assert [each["result"]["reference"] for each in responses] == [
        n.gold["reference"] for n in notes
    ]
    assert not responses[-1]["warnings"]
    with Project.open(path) as project:
        assert project.taught.is_current and "ranker.safetensors" not in project.taught_files()
