import hashlib
import json
from copy import copy
from itertools import islice

import pytest

from deg.evaluation.cases import Case
from deg.model.weights import SHIPPED
from deg.training import recipe, verifier
from deg.training.conditions import digest_of, read_conditions
from deg.training.corpus import read_corpus
from deg.training.curriculum import batches
from deg.training.sources import CONFIG, Source


def digests(weights):
    files = weights.glob("*.safetensors")
    return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}


def test_late_sources_join_after_the_early_steps():
    schema = {"properties": {"guest": {"type": "string"}}}
    plain, late = (Case(name, name, schema, {}, group="hotel") for name in ("plain", "late"))
    sources = [Source("a", [plain], reader=1), Source("b", [late], reader=9, is_late=True)]
    drawn = [{case.id for case in batch} for batch in islice(batches(sources, 10), 20)]
    assert set().union(*drawn[:10]) == {"plain"}
    assert "late" in set().union(*drawn[10:])


@pytest.mark.models
def test_one_run_writes_all_weights_and_a_second_only_refits_the_ranker(
    models, tmp_path, monkeypatch
):
    for name, value in {"BATCH": 2, "_SHUFFLED": 1, "_READ_AT_ONCE": 1}.items():
        monkeypatch.setattr(verifier, name, value)
    cases = read_corpus()
    with_rows = [case for case in cases if case.is_held_out and "[{" in repr(case.gold)][:3]
    trained_on = [case for case in cases if not case.is_held_out and "[{" in repr(case.gold)][:2]
    source = Source("few", trained_on + with_rows, reader=1, verifier=1, questions=2, ranker=3)
    (out := tmp_path / "out").mkdir()
    models.load("encoder")
    own = copy(models)
    own.use_weights(out)

    def stages():
        return {report.stage for report in recipe.train([source], own, tmp_path, steps=2)}

    assert stages() == {"reader", "verifier", "row filter", "features", "ranker"}
    manifest = json.loads((out / recipe.MANIFEST).read_text())
    assert manifest["sources"] == {"few": {"cases": 5, "sha256": source.digest}}
    assert manifest["weights"] == digests(out) and len(manifest["weights"]) == 4
    assert stages() == {"features", "ranker"}


def test_the_shipped_weights_are_those_of_one_run_of_the_recipe():
    manifest = json.loads((SHIPPED / recipe.MANIFEST).read_text())
    assert manifest["steps"] == CONFIG["steps"]
    assert manifest["sources"].keys() == {*CONFIG["public"], *CONFIG["own"]}
    assert manifest["conditions"]["sha256"] == digest_of(read_conditions())
    assert manifest["weights"] == digests(SHIPPED)
