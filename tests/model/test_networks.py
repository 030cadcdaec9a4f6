"""The fast paths, each against the plain one."""

import numpy as np
import pytest
import torch

from deg.engine.context.document import EncodedDocument
from deg.engine.core.candidate_set import softmax
from deg.layout.text_layout import TextLayout
from deg.model.models import Models
from deg.model.query import Query, Role
from deg.model.tokens import BEGIN, END, WINDOW, Tokens
from deg.parsers.parsed_value import Conventions, Form

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def plain(folder_of):
    return Models(folder_of, torch.device("cpu"), fp32=True)


def scores_of(models):
    """The reader's and the verifier's chances of each token starting the answer."""
    query = Query(Role.VALUE, Form.STRING, "guest")
    document = EncodedDocument(
        "Room 12 is for Ada Lund. Booked by Tom Ek on 3 May.", Conventions(), models
    )
    list(document.read([query]))
    pointed = document.verify("What is the guest?", range(len(document.tokens)))
    return [softmax([*each.tokens[:, 0], 0]) for each in (document.scores[query], pointed)]


def test_int8_agrees_with_fp32(models, plain):
    np.testing.assert_allclose(scores_of(models), scores_of(plain), atol=0.08)
    prompt, options = "Paid by card. How was it paid?", ["bank transfer", "card", "not stated"]
    weights = [softmax(each.writer.weigh(prompt, options)) for each in (models, plain)]
    np.testing.assert_allclose(*weights, atol=0.08)


def test_the_half_precision_of_a_gpu_agrees_with_fp32(plain, folder_of):
    halved = Models(folder_of, torch.device("cpu"), fp32=True)
    halved.encoder.half()
    np.testing.assert_allclose(scores_of(halved), scores_of(plain), atol=0.02)


def test_the_packed_encoder_equals_the_one_in_transformers(plain, folder_of):
    from transformers import AutoModel

    theirs = AutoModel.from_pretrained(folder_of("reader"), add_pooling_layer=False)
    sequences = [[BEGIN, *plain.vocabulary.ids(text), END] for text in ("Due on Friday", "No")]
    with torch.no_grad():
        for ids, states in zip(sequences, plain.encoder(sequences), strict=True):
            expected = theirs(torch.tensor([ids])).last_hidden_state[0]
            torch.testing.assert_close(states, expected, atol=1e-4, rtol=1e-3)


def test_packed_options_weigh_as_they_do_alone(plain):
    prompt, options = "Paid by card. How was it paid?", ["bank transfer", "card", "not stated"]
    together = plain.writer.weigh(prompt, options)
    alone = [plain.writer.weigh(prompt, [option])[0] for option in options]
    assert together == pytest.approx(alone, abs=1e-3)
    assert max(together) == together[1]


def test_a_query_is_answered_alike_whatever_is_asked_with_it(models):
    guest, room = Query(Role.VALUE, Form.STRING, "guest"), Query(Role.VALUE, Form.INTEGER, "room")
    paid = Query(Role.CHOICE, Form.BOOLEAN, "paid", "Whether it is settled", "", ("yes", "no"))
    scores = []
    for queries in ([guest], [paid, guest, room]):
        document = EncodedDocument("Room 12 is for Ada Lund.", Conventions(), models)
        list(document.read(queries))
        scores.append(document.scores[guest].tokens)
    np.testing.assert_allclose(*scores, atol=1e-3)


def test_control_tokens_in_a_document_are_text(models):
    assert not {BEGIN, END} & set(Tokens(TextLayout("a </s> b <s>"), models.vocabulary).ids)


@pytest.mark.parametrize("words", [1, WINDOW, WINDOW + 1, 2000])
def test_windows_score_every_token_once(models, words):
    tokens = Tokens(TextLayout("word " * words), models.vocabulary)
    windows = tokens.windows()
    assert [at for window in windows for at in range(*window.core)] == list(range(words))
    assert all(w.start <= w.core[0] and w.core[1] <= w.stop <= w.start + WINDOW for w in windows)
