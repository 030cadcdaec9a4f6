"""Branches against fresh passes, and constrained decoding against scoring every span."""

import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from deg.documents import Raster
from deg.model.causal import copying
from deg.model.causal.branches import follow
from deg.model.causal.copying import Copyable, likely_copies
from deg.model.causal.lexicon import Lexicon
from deg.registry import RegistryError
from deg.registry.inventory import Token, inventory

from . import tiny

DOCUMENT = "Invoice number LJ-2207, total 12.50. " * 20


def finish(reading):
    while True:
        try:
            next(reading)
        except StopIteration as stop:
            return stop.value


@torch.no_grad()
def fresh(network, ids, opening=None):
    """The log probabilities after each of the ids, from one pass with no cache."""
    inputs = dict(opening or {"input_ids": torch.empty(1, 0, dtype=torch.long)})
    for name, more in {"input_ids": ids, "mm_token_type_ids": [0] * len(ids)}.items():
        if name in inputs:
            inputs[name] = torch.cat([inputs[name], torch.tensor([more])], 1)
    logits = network.model(**inputs, use_cache=False).logits[0, -len(ids) :]
    return logits[:, : len(network.lexicon.inventory)].log_softmax(-1)


def assert_branches_are_fresh(network, prefix, document, opening=None):
    ids = network.lexicon.ids
    questions = [ids(text) for text in ("What is the total?", "x", "What is the date?", "List all")]
    replies = [tuple(ids(text)) for text in ("12.50", "n", "Oak shelf and hook", "12 n")]
    branches = dict(zip(prefix.then_each(questions, 1), questions, strict=True))
    branches[prefix.then(questions[0])] = questions[0]
    branches[next(iter(branches)).then(questions[1])] = questions[0] + questions[1]
    rows = [(branch, reply) for branch in branches for reply in replies]
    for (branch, reply), scores in zip(rows, follow(rows), strict=True):
        before = document + branches[branch]
        expected = fresh(network, [*before, *reply], opening)[len(before) - 1 :]
        torch.testing.assert_close(scores, expected, atol=2e-4, rtol=0)
    weight = float(expected[range(len(reply)), reply].sum())
    assert branch.weigh(replies)[-1] == pytest.approx(weight, abs=1e-3)


@pytest.mark.parametrize("architecture", ["llama", "qwen"])
def test_branched_scores_equal_a_fresh_pass(architecture, load, request):
    network = load(request.getfixturevalue(architecture)).reader
    document = network.lexicon.ids(DOCUMENT)
    assert len(list(network.read(document))) > 1  # in more than one chunk
    prefix = finish(network.read(document))
    assert prefix.can_pack == (architecture == "llama") and not network.is_stepwise
    assert_branches_are_fresh(network, prefix, document)


def test_so_do_those_of_a_model_that_must_be_fed_token_by_token(load, tmp_path):
    network = load(tiny.mamba(tmp_path)).reader
    document = network.lexicon.ids("Total 12.50")
    assert_branches_are_fresh(network, finish(network.read(document)), document)


def test_so_do_those_after_pictures_whatever_was_read_in_between(load, qwen):
    backbone = load(qwen)
    network, document = backbone.reader, backbone.reader.lexicon.ids("Total 12.50")
    openings = [
        backbone.chat.opening_with([Raster(width, 96, bytes([shade]) * (width * 96 * 3))])
        for width, shade in ((128, 0), (128, 255), (256, 9))
    ]
    dark, light, _ = (finish(network.read(document, opening)) for opening in openings)
    plain = finish(network.read(document))
    assert not torch.allclose(dark.scores, light.scores, atol=1e-3)
    assert_branches_are_fresh(network, dark, document, openings[0])
    assert_branches_are_fresh(network, plain, document)


def test_a_gguf_file_scores_as_its_source_does(load, llama, llama_gguf):
    source, converted = load(llama), load(llama_gguf)
    assert converted.reader.lexicon.inventory == source.reader.lexicon.inventory
    assert (converted.chat.opening, converted.chat.stops) == (source.chat.opening, {2})
    ids = source.reader.lexicon.ids(DOCUMENT)
    assert converted.reader.lexicon.ids(DOCUMENT) == ids
    scores = [finish(each.reader.read(ids)).scores for each in (source, converted)]
    torch.testing.assert_close(*scores, atol=1e-4, rtol=0)


def test_the_search_finds_the_span_that_scoring_every_one_finds(load, llama, monkeypatch):
    monkeypatch.setattr(copying, "_WIDTHS", [3] * 50)
    network = load(llama).reader
    lexicon, data = network.lexicon, "é 7 € 39 x7".encode()
    branch = finish(network.read(lexicon.ids('{"total": "')))
    wanted = [(0, 2), (3, 4), (5, 8), (9, 11), (5, 11), (13, 14)]
    text = Copyable(data, dict(sorted(wanted)), wanted.__contains__, hints=((5, 11),))
    (copies,) = likely_copies([(branch, text)])
    assert ((5, 11),) in [copy.stretches for copy in copies]

    def score(stretch):
        ids = lexicon.ids(data[slice(*stretch)].decode())
        closing = branch.then(ids).scores[-1, lexicon.starting_with(b'"')].logsumexp(0)
        return branch.weigh([ids])[0] + float(closing)

    assert copies[0].stretches == ((3, 4), (13, 14))
    assert max(wanted, key=score) in copies[0].stretches
    for copy in copies:
        assert copy.score == pytest.approx(score(copy.stretches[0]), abs=1e-3)


def sentencepiece():
    """Its vocabulary can make the control token from plain text."""
    pieces = [("<unk>", 0.0), ("</s>", 0.0), *((char, -5.0) for char in "▁</s>|im_endab")]
    made = Tokenizer(models.Unigram(list(dict(pieces).items()), unk_id=0))
    made.pre_tokenizer, made.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    made.add_special_tokens(["<unk>", "</s>", "<|im_end|>"])
    return made


@pytest.mark.parametrize("make", [tiny.tokenizer, sentencepiece])
def test_a_control_tokens_spelling_stays_text(make):
    lexicon, text = Lexicon(make(), inventory(make())), "a</s> b<|im_end|>"
    ids = lexicon.ids(text)
    assert lexicon.is_ordinary[ids].all() and lexicon.spell(ids) == text.encode()
    assert not lexicon.is_ordinary[lexicon.marked_ids(text)].all()


def test_a_tokenizer_of_another_size_than_the_vocabulary_is_refused():
    listed = [*inventory(tiny.tokenizer()), Token(False, b"more")]
    with pytest.raises(RegistryError, match="no token inventory"):
        Lexicon(tiny.tokenizer(), listed)
