import json
import shutil
import threading
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMenu

from deg import registry
from deg.api.response import UNCALIBRATED
from deg.project import Project, Settings
from deg.project import operations as ops
from deg.registry import DEFAULT_MODEL, RegistryError
from deg_app.dialogs.add_model import AddModelDialog, name_for, plain_source
from deg_app.dialogs.models import ModelsDialog
from deg_app.dialogs.settings import SettingsDialog
from deg_app.panes.document.model_button import ModelButton
from deg_app.services.backend import LocalBackend
from deg_app.widgets.prompts import PromptDialog

from ...backbone import tiny
from ...registry.hub import serving
from ..scripted import ScriptedBackend

QWEN = "deg-qwen3.5-0.8b-0.1"


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    return tiny.llama(tmp_path_factory.mktemp("llama"))


@pytest.fixture
def hub(llama, tmp_path, monkeypatch):
    """With an empty model cache, so that nothing of the real one can be removed."""
    with serving({p.name: p.read_bytes() for p in llama.iterdir()}, tmp_path, monkeypatch) as hub:
        yield hub


class RegistryBackend(ScriptedBackend):
    """Scripted fills, with the real registry's answers for every model but the default."""

    def __init__(self):
        super().__init__()
        self.real = LocalBackend()

    def missing_parts(self, model):
        return () if model == DEFAULT_MODEL else self.real.missing_parts(model)

    def download(self, parts, on_progress, cancelled):
        self.threads.add(threading.get_ident())
        self.real.download(parts, on_progress, cancelled)

    def binding(self, model, taught):
        self.real.binding(
            model, taught
        )  # It may refuse; scripted responses have a binding of their own.


@pytest.fixture
def keeper(hub, launch):
    return launch(RegistryBackend())


def open_models(user):
    user.press("Ctrl+Shift+M")
    dialog = user.dialog(ModelsDialog)
    user.settle()
    return dialog


def listed(dialog):
    items = map(dialog.list.topLevelItem, range(dialog.list.topLevelItemCount()))
    return {item.text(0).split("  ")[0]: (item.text(1), item.text(2)) for item in items}


def add(user, source, name=""):
    user.click("Add a Model")
    dialog = user.dialog(AddModelDialog)
    dialog.source.setText(str(source))
    dialog.name.setText(name)
    user.press("Return")
    user.settle()


def remove(user):
    user.click("Remove…")
    user.click("Remove", user.dialog(PromptDialog))
    user.settle()


def choose(user, name):
    [menu] = user.window.findChild(ModelButton).findChildren(QMenu)
    menu.aboutToShow.emit()
    [action] = (each for each in menu.actions() if each.text().startswith(name))
    action.trigger()
    user.settle()
    return action.text()


def test_the_careful_model_is_not_offered(keeper):
    assert list(listed(open_models(keeper))) == [DEFAULT_MODEL, QWEN]
    [menu] = keeper.window.findChild(ModelButton).findChildren(QMenu)
    menu.aboutToShow.emit()
    assert [each.text().split("\t")[0] for each in menu.actions()[:2]] == [DEFAULT_MODEL, QWEN]


def test_a_folder_is_added_verified_exported_removed_and_imported(keeper, llama, tmp_path):
    dialog = open_models(keeper)
    assert listed(dialog)[QWEN] == ("1.8 GB to download", "")
    add(keeper, llama, "mine")
    assert listed(dialog)["mine"][0] == "Ready, untested"
    assert registry.model_binding(registry.find_model("mine")) in keeper.words(dialog)
    keeper.click("Verify")
    keeper.settle()
    assert "Every file of mine is sound." in keeper.words(dialog)

    (tmp_path / "other.txt").touch()
    keeper.click("Export…", dialog)
    keeper.name_file(tmp_path)
    assert f"Exported mine to {tmp_path / 'mine'}." in keeper.words(dialog)
    remove(keeper)
    assert "mine" not in listed(dialog)
    assert (llama / "config.json").exists()
    keeper.click("Import…")
    keeper.name_file(tmp_path / "mine")
    assert "Imported mine." in keeper.words(dialog)
    keeper.click("Use for This Project")
    assert keeper.workspace.project.settings.model == "mine"


def test_a_model_comes_from_the_hub_off_the_interface_thread(keeper, hub):
    dialog = open_models(keeper)
    assert not hub.requests
    add(keeper, "https://huggingface.co/someone/tiny")
    assert listed(dialog)["tiny"][0] == "Ready, untested"
    assert threading.get_ident() not in keeper.backend.threads


def test_what_cannot_be_added_or_is_damaged_says_why(keeper, llama, tmp_path):
    dialog = open_models(keeper)
    add(keeper, "no such thing")
    assert "not a folder, a file, or a Hugging Face name" in keeper.words(
        keeper.dialog(AddModelDialog)
    )
    keeper.dialog(AddModelDialog).source.setText(str(tmp_path))
    keeper.dialog(AddModelDialog).name.setText("deg-mine")
    keeper.press("Return")
    assert "kept for the built-in models" in keeper.words(keeper.dialog(AddModelDialog))
    keeper.press("Esc")
    copy = shutil.copytree(llama, tmp_path / "copy")
    add(keeper, copy)
    weights = copy / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + b"oops")
    keeper.click("Verify")
    keeper.settle()
    assert "model.safetensors has changed" in keeper.words(dialog)
    assert listed(dialog)["copy"][0] == "Cannot be used"


def test_a_download_shows_progress_can_be_cancelled_and_outlives_the_dialog(hub, user):
    dialog = open_models(user)
    dialog.select(QWEN)
    user.backend.missing = registry.find_model(QWEN).parts
    user.backend.gate.clear()
    user.click("Download", dialog)
    user.until(lambda: f"Downloading {QWEN}: 900 MB of 1.8 GB" in user.words(dialog))
    user.backend.missing = ()
    user.click("Cancel", dialog)
    user.settle()
    assert "Downloading" not in user.words()

    user.backend.failures = [RegistryError("The hub cannot be reached.")]
    user.click("Download", dialog)
    user.click("Close", dialog)
    user.until(lambda: f"Downloading {QWEN}…" in user.words(user.window.status))
    user.backend.gate.set()
    user.settle()
    assert "The hub cannot be reached." in user.words()


def test_choosing_a_model_asks_for_what_it_needs_and_undo_takes_that_back(keeper, hub):
    assert choose(keeper, QWEN).endswith("1.8 GB to download")
    card = keeper.window.result.card
    assert f"Download {QWEN}" in keeper.words(card)
    assert "Qwen/Qwen3.5-0.8B · Apache-2.0" in keeper.words(card)
    assert "Download about 1.8 GB" in keeper.words(card)
    assert not hub.requests
    keeper.press("Ctrl+Z")
    keeper.settle()
    assert card.isHidden()
    assert not keeper.workspace.stale_reason


def test_a_project_whose_model_is_gone_offers_the_default(keeper, llama):
    registry.add_model("mine", llama)
    choose(keeper, "mine")
    dialog = open_models(keeper)
    remove(keeper)
    keeper.click("Close", dialog)
    keeper.come_back()
    assert "There is no model named 'mine'" in keeper.words()
    keeper.click(f"Use {DEFAULT_MODEL}")
    keeper.settle()
    assert "cannot be used" not in keeper.words()


def test_uncalibrated_confidences_are_called_so(user):
    assert "untested" not in user.words()
    user.backend.warnings = (UNCALIBRATED,)
    user.press("F5")
    user.settle()
    assert "confidences are untested" in user.words(user.window.result)
    assert "confidences untested" in user.words(user.window.status)
    assert "warning" not in user.words(user.window.status)


@pytest.mark.parametrize(("binding", "reason"), [("0" * 64, None), ("1" * 64, "The model")])
def test_results_saved_under_another_binding_are_stale_at_launch(launch, binding, reason):
    first = launch()
    first.services.apply(replace(first.workspace.preferences, fill_on_arrival=False))
    first.close()
    backend = ScriptedBackend()
    backend.binding = lambda model, taught: binding
    user = launch(backend)
    assert user.workspace.stale_reason == reason
    assert user.workspace.documents.listing.due == bool(reason)


def test_the_writer_is_set_for_one_model_and_kept(user, launch, tmp_path):
    user.press("Ctrl+,")
    writer = user.dialog(SettingsDialog).writer
    offered = [writer.mode.itemText(n) for n in range(writer.mode.count())]
    assert "The model that reads" not in offered
    writer.mode.setCurrentText("A writer with a LoRA adapter")
    user.click("OK")
    assert "Choose the folder that holds the adapter." in user.words()
    writer.folder.setText(str(tmp_path))
    user.click("OK")
    user.close()
    assert launch().backend.writers == {DEFAULT_MODEL: f"base+lora:{tmp_path}"}


def test_the_backend_gives_the_engine_the_writer_the_pages_and_the_same_binding(
    launch, llama, tmp_path, make_pdf, monkeypatch
):
    from deg.engine.causal_lm.backbone import LoadedBackbone

    seen, opened = [], LoadedBackbone.prefix_cache
    monkeypatch.setattr(
        LoadedBackbone, "prefix_cache", lambda *args: seen.append(args[1]) or opened(*args)
    )
    registry.add_model("mine", llama)
    (tmp_path / "a.pdf").write_bytes(make_pdf([[(72, 72, "Total: 12")]]))
    with Project.untitled() as project:
        ops.edit_schema(project, json.dumps({"properties": {"total": {"type": "number"}}}))
        ops.change_settings(project, Settings(model="mine"))
    user = launch(LocalBackend(), [tmp_path / "a.pdf"])
    assert seen[0].document.pages
    assert seen[0].document.source.startswith(b"%PDF")
    assert user.workspace.current.review.provenance.binding == user.backend.binding("mine", None)
    assert "confidences are untested" in user.words()

    user.services.apply(user.workspace.preferences.with_writer("moe"))
    user.press("F5")
    user.settle()
    assert "it has no experts" in user.words()


@pytest.mark.parametrize(
    ("pasted", "source", "name"),
    [
        (" a/b ", "a/b", "b"),
        ("https://huggingface.co/a/b/tree/main", "a/b", "b"),
        ("https://hf.co/a/b/blob/v2/q4.gguf?download=true", "a/b/q4.gguf@v2", "q4"),
        ('"C:\\models\\Small (new)\\"', "C:\\models\\Small (new)\\", "Small -new"),
    ],
)
def test_what_is_pasted_becomes_a_source_and_a_name(pasted, source, name):
    assert (plain_source(pasted), name_for(plain_source(pasted))) == (source, name)
