import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from deg import registry
from deg.registry import DEFAULT_MODEL, RegistryError, add_taught, find_model, model_binding
from deg.registry.linear_adapter import LinearAdapter
from deg.registry.user_models import own_folder, user_models_path


def teach(folder, base=DEFAULT_MODEL, ranker="ranker", reader=None):
    folder.mkdir()
    LinearAdapter(salt=ranker).save(folder)
    if reader:
        (folder / "reader.safetensors").write_bytes(reader)
    registry.write_taught(folder, find_model(base), {"documents": 3})
    return folder


def test_a_taught_model_is_copied_and_has_a_binding_of_its_own(tmp_path):
    folder = teach(tmp_path / "taught")
    add_taught("Reçus 2025", folder)
    shutil.rmtree(folder)
    spec = find_model("Reçus 2025")
    assert registry.model_names()[-1] == spec.name == "Reçus 2025"
    assert registry.adapter_of(spec).salt == "ranker"
    assert spec.tuned_reader is None
    assert registry.read_taught(spec.taught[0]).report == {"documents": 3}
    assert model_binding(spec) != model_binding(find_model(DEFAULT_MODEL))


def test_a_taught_model_can_be_taught_further(tmp_path):
    add_taught("first", teach(tmp_path / "a", reader=b"reader"))
    spec = add_taught("second", teach(tmp_path / "b", "first", ranker="later"))
    assert registry.adapter_of(spec).salt == "later"
    assert spec.tuned_reader.read_bytes() == b"reader"
    with pytest.raises(RegistryError, match="second was taught on first"):
        registry.remove_model("first")
    add_taught("first", teach(tmp_path / "c", ranker="again"), replace=True)
    assert find_model("second").is_outdated
    assert len(list(own_folder("").iterdir())) == 2


def test_replacing_is_asked_for_and_frees_the_old_copy(tmp_path):
    add_taught("mine", teach(tmp_path / "a"))
    newer = teach(tmp_path / "b", ranker="newer")
    with pytest.raises(RegistryError, match="already a model named mine"):
        add_taught("mine", newer)
    spec = add_taught("mine", newer, replace=True)
    assert list(own_folder("").iterdir()) == list(spec.taught)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"format": 4}, "later release"),
        ({"base": None}, "names no base"),
        ({"base": "gone"}, "no model named 'gone'"),
    ],
)
def test_a_folder_that_does_not_fit_is_refused(tmp_path, change, reason):
    manifest = teach(tmp_path / "a") / "taught.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(RegistryError, match=reason):
        add_taught("mine", manifest.parent)
    assert "mine" not in registry.model_names()


@pytest.mark.parametrize("name", ["", "../up", "a/b", " a", "DEG-mine", "deg-latest", "a" * 65])
def test_bad_names(tmp_path, name):
    with pytest.raises(RegistryError, match=r"[Nn]ame"):
        add_taught(name, teach(tmp_path / "a"))


def test_a_damaged_list_of_models_is_named_and_kept_and_spares_the_default(tmp_path):
    add_taught("mine", teach(tmp_path / "a"))
    user_models_path().write_text("{")
    assert registry.model_names()[0] == find_model(DEFAULT_MODEL).name
    with pytest.raises(RegistryError, match=r"models\.json is damaged"):
        add_taught("other", tmp_path / "a")
    assert user_models_path().read_text() == "{"


def test_additions_at_once_are_all_kept(tmp_path):
    folder, names = teach(tmp_path / "a"), [f"m{n}" for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda name: add_taught(name, folder), names))
    assert registry.model_names()[-6:] == names
