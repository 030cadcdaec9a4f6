import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from deg.cli import engines
from deg.cli.main import main
from deg.project import Project, Refused, taught_models
from deg.project import operations as ops
from deg.project.taught_folders import TaughtFolders

from .scripted import INVOICE, ScriptedEngine, populate, schema
from .taught_folders import WORDS, binding_of, report, write_taught_folder


def answer(project, document):
    task = project.fill_task(document)
    return task, ScriptedEngine(binding_of(task.request)).fill(task.request)


@pytest.fixture
def learned(project, document, tmp_path):
    project.save_result(*answer(project, document))
    return taught_models.read_folder(write_taught_folder(tmp_path / "taught", report()), [document])


def test_learning_makes_results_stale_and_undoing_it_makes_them_current(project, document, learned):
    early = answer(project, document)
    undo = ops.learn(project, *learned)
    project.save_result(*early)  # a fill that was running meanwhile
    assert project.review(document).stale == "The model"
    redo = undo.apply()
    assert (project.review(document).stale, project.taught) == (None, None)
    assert project.fill_task(document).request.taught is None
    redo.apply()
    project.save_result(*answer(project, document))
    assert project.review(document).stale is None
    ops.forget_taught(project)
    assert project.review(document).stale == "The model"


def test_a_version_1_project_learns_and_is_unpacked_only_while_open(tmp_path, learned):
    path = shutil.copyfile(Path(__file__).with_name("version-1.deg"), tmp_path / "old.deg")
    with Project.open(path) as project:
        assert project.taught is None and project.measurements.all() == []
        ops.learn(project, *learned)
    with Project.open(path, read_only=True) as project:
        assert project.taught == learned[0]
        shutil.rmtree(project.fill_task(1).request.taught)  # as a cache cleaner might
        folder = project.fill_task(1).request.taught
        assert WORDS in (folder / "adapter.json").read_bytes()
    assert not folder.exists()
    left = TaughtFolders(path, is_sole_holder=False).folder(learned[0], lambda _: None)
    Project.open(path).close()
    assert not left.exists()


def test_version_2_opens(tmp_path):
    """The fixture is never made again: every release must open this very file."""
    path = shutil.copyfile(Path(__file__).with_name("version-2.deg"), tmp_path / "old.deg")
    with Project.open(path) as project:
        assert (project.taught.gain.after, project.taught.sources) == (0.9, {1, 2})
        assert project.taught_files()["ranker.safetensors"] == WORDS
        [measurement] = project.measurements.all()
        assert measurement.is_taught and measurement.options == {"date_order": "DMY"}
        assert project.measurements.responses(measurement)[1]["result"]["total"] == 108


def test_a_taught_model_is_not_used_with_another_model(project, document, learned):
    ops.learn(project, replace(learned[0], model="mine"), learned[1])
    assert "taught on mine" in project.taught.obstacle(project.settings.model)
    assert project.fill_task(document).request.taught is None
    assert project.review(document).stale is None


def test_only_a_taught_folders_files_are_unpacked(project, document, learned):
    ops.learn(project, learned[0], learned[1] | {"../notes.safetensors": b""})
    assert sorted(project.taught_files()) == ["adapter.json", "taught.json"]


def test_erasing_a_document_takes_what_was_learned_from_it_past_undoing(project, document, learned):
    ops.learn(project, *learned)
    folder = project.fill_task(document).request.taught
    project.measurements.save(*answer(project, document))
    undo = ops.learn(project, *learned)
    project.erase(document)
    undo.apply()
    with pytest.raises(Refused, match="has been erased"):
        ops.learn(project, *learned)
    assert project.taught is None and not folder.exists()
    project.close()
    assert not any(words in project.path.read_bytes() for words in (WORDS, b"Washers"))


def test_a_taught_model_survives_erasing_if_it_is_kept_or_is_from_others(
    project, document, learned
):
    ops.learn(project, *learned)
    project.erase(*populate(project, "total: 1", filled=False))
    project.erase(document, keep_taught=True)
    ops.forget_taught(project).apply()
    assert project.taught == learned[0]


def test_the_commands_use_the_taught_model(project, document, learned, monkeypatch, capsys):
    used = []

    class Engine(ScriptedEngine):
        def use_taught(self, folder):
            self.taught = folder

        def run(self, request, pins=()):
            used.append(WORDS in ((request.taught or self.taught) / "adapter.json").read_bytes())
            return super().run(request, pins)

    monkeypatch.setattr(engines, "recipe", lambda args: Engine)
    ops.confirm(project, document, "/total")
    ops.learn(project, *learned)
    project.close()
    assert main(["fill", "--project", str(project.path)]) == 0
    assert main(["eval", str(project.path)]) == 0
    assert used == [True, True] and "taught on 1 of these" in capsys.readouterr().err


def test_measurements_outlast_refills_but_not_edits_of_the_text(project, document):
    measurements = project.measurements
    for number in range(23):
        ops.edit_schema(project, schema(note={"type": "string", "maxLength": 50 + number}))
        measurements.save(*answer(project, document))
        if number != 21:
            measurements.finish(next(each for each in measurements.all() if each.is_current))
    kept = measurements.all()
    assert [each.is_current for each in kept] == [True] + [False] * 19
    assert measurements.plan(kept[1]).schema["properties"]["note"]["maxLength"] == 70
    assert {each.schema for each in kept} <= {each.id for each in project.schema_revisions()}
    assert measurements.responses(kept[-1])[document]["result"]["total"] == 108
    ops.edit_text(project, document, len(INVOICE), "", "P.S.")
    assert measurements.responses(kept[-1]) == {}
