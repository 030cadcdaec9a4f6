"""A ranker ignores a feature that it does not know, so a misspelt name would fail in silence."""

import pytest

from deg import registry
from deg.api import parse_fill_request
from deg.engine.features.catalogue import FEATURES, RESCORING
from deg.engine.ranking.ranker import Ranker, feature_names
from deg.model.weights import RANKER, SHIPPED
from deg.training.corpus import read_corpus
from deg.training.synthetic.questionnaires import generate_questionnaires
from deg.training.synthetic.relayout import generate_relayouts

SHIPPED_RANKER = Ranker.load(SHIPPED / RANKER)
KNOWN = {task: set(network.names) for task, network in SHIPPED_RANKER.networks.items()}


def test_the_catalogue_lists_what_the_shipped_ranker_weighs():
    only_of_backbones = {"header has the name"}
    opinions = registry.adapter_of(registry.find_model(registry.CAREFUL_MODEL)).weights.values()
    assert FEATURES.keys() == set().union(*KNOWN.values(), *opinions, only_of_backbones)
    assert set(RESCORING) == SHIPPED_RANKER.rescoring.keys()


@pytest.mark.models
def test_the_engine_emits_exactly_what_the_shipped_ranker_weighs(engine, monkeypatch):
    ranked, rank = [], Ranker.rank
    monkeypatch.setattr(Ranker, "rank", lambda self, each: ranked.append(each) or rank(self, each))
    corpus = read_corpus()
    relayouts = generate_relayouts(corpus, 10)
    cases = [relayouts[number] for number in (0, 1, 4, 9)] + generate_questionnaires(corpus, 1)
    for case in [*cases, next(case for case in corpus if case.id == "technical-04-18")]:
        engine.fill(case.request)
    long = " ".join(f"Clause {number} has no bearing on the matter." for number in range(220))
    engine.fill(parse_fill_request({"context": long, "schema": {"type": "boolean"}}))
    for task, known in KNOWN.items():
        assert set(feature_names(s for s in ranked if s.task is task)) ^ known == set()
