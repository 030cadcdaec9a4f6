"""The fast paths, each against the plain one."""

import numpy as np
import pytest
import torch

from deg.engine.study import Study
from deg.layout.page import Page
from deg.model.query import Query, Role
from deg.model.tokens import BEGIN, END, WINDOW, Tokens
from deg.parsers.reading import Conventions, Form

pytestmark = pytest.mark.models


def test_the_packed_encoder_equals_the_one_in_transformers(models, folder_of):
    from transformers import AutoModel

    plain = AutoModel.from_pretrained(folder_of("reader"), add_pooling_layer=False)
    sequences = [[BEGIN, *models.vocabulary.ids(text), END] for text in ("Due on Friday", "No")]
    with torch.no_grad():
        for ids, states in zip(sequences, models.encoder(sequences), strict=True):
            expected = plain(torch.tensor([ids])).last_hidden_state[0]
            torch.testing.assert_close(states, expected, atol=1e-4, rtol=1e-3)


def test_packed_options_weigh_as_they_do_alone(models):
    prompt, options = "Paid by card. How was it paid?", ["bank transfer", "card", "not stated"]
    together = models.writer.weigh(prompt, options)
    alone = [models.writer.weigh(prompt, [option])[0] for option in options]
    assert together == pytest.approx(alone, abs=1e-3)
    assert max(together) == together[1]


def test_a_query_is_answered_alike_whatever_is_asked_with_it(models):
    guest, room = Query(Role.VALUE, Form.STRING, "guest"), Query(Role.VALUE, Form.INTEGER, "room")
    paid = Query(Role.CHOICE, Form.BOOLEAN, "paid", "Whether it is settled", "", ("yes", "no"))
    scores = []
    for queries in ([guest], [paid, guest, room]):
        study = Study("Room 12 is for Ada Lund.", Conventions(), models)
        list(study.read(queries))
        scores.append(study.scores[guest].tokens)
    np.testing.assert_allclose(*scores, atol=1e-3)


def test_control_tokens_in_a_document_are_text(models):
    assert not {BEGIN, END} & set(Tokens(Page("a </s> b <s>"), models.vocabulary).ids)


@pytest.mark.parametrize("words", [1, WINDOW, WINDOW + 1, 2000])
def test_windows_score_every_token_once(models, words):
    tokens = Tokens(Page("word " * words), models.vocabulary)
    windows = tokens.windows()
    assert [at for window in windows for at in range(*window.core)] == list(range(words))
    assert all(w.start <= w.core[0] and w.core[1] <= w.stop <= w.start + WINDOW for w in windows)
