import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deg.shortening import cut


@pytest.mark.parametrize(
    ("texts", "limit", "shown"),
    [
        (["993548900"], 9, ["993548900"]),
        (["993548900"], 8, ["9935489…"]),
        (["993548900", "12"], 6, ["99354…", "12"]),
        (["993548900", "993548911"], 7, ["99…900", "99…911"]),
        (["Tern Valley Ltd", "Tern Valley Ltd, Leeds"], 12, ["Tern …y Ltd", "Ter…td, L…"]),
        (["abc", "abd"], 0, ["…", "…"]),
    ],
)
def test_a_cut_is_marked_and_keeps_the_difference(texts, limit, shown):
    assert [cut(text, limit, texts) for text in texts] == shown


@given(st.text("ab ", max_size=90), st.text("ab ", max_size=90), st.integers(8, 40))
def test_two_texts_that_differ_in_one_place_never_look_the_same(before, after, limit):
    texts = [f"{before}{digit}{after}" for digit in "12"]
    shown = [cut(text, limit, texts) for text in texts]
    assert shown[0] != shown[1]
    for text, words in zip(texts, shown, strict=True):
        assert len(words) <= limit
        assert re.fullmatch(words.replace("…", ".+"), text)
