import pytest
from hypothesis import given
from hypothesis import strategies as st

from deg.parsers.patterns import check_pattern, satisfies
from deg.parsers.scanner import Scanner


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (r"\d{3}", "a123b", True),
        (r"^\d+$", "١٢", False),
        (r"^[\w-]+$", "é", False),
        (r"^[\W]$", "é", True),
        (r"^a$", "a\n", False),
        (r"^a.b$", "a\rb", False),
        (r"^[$^.]+$", "$^.", True),
        (r"^(?<x>a)\k<x>$", "aa", True),
        (r"^\u{1F600}\uD83D\uDE00$", "😀😀", True),
        (r"^\p{Lu}+$", "ÉA", True),
        (r"^[^]$", "\n", True),
        (r"[]", "a", False),
        (r"^a{e}$", "a{e}", True),
        (r"^\cJ$", "\n", True),
    ],
)
def test_ecma_meanings(pattern, text, expected):
    assert check_pattern(pattern) is None
    assert satisfies(pattern, text) is expected


@pytest.mark.parametrize("pattern", ["(", "[a", "a{3,1}", "*", "\\", "((a{999}){999}){999}"])
def test_a_bad_pattern_is_named_and_matches_nothing(pattern):
    assert check_pattern(pattern)
    assert not satisfies(pattern, "a")
    assert Scanner("a").matches(pattern) == []


def test_runaway_backtracking_is_cut_short():
    assert not satisfies(r"^(a|aa)+$", "a" * 200 + "!")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"^[A-Z]{3}-\d{5}$", ["HOS-20418"]),
        (r"^HOS-", ["HOS-20418", "HOS-204189"]),
        (r"^\d{5}$", ["20418"]),
        (r"4189", ["HOS-204189"]),
        (r"^[A-Z]{2}\d \d[A-Z]{2}$", ["SA1 4QT"]),
        (r"^\+\d[\d ]+$", ["+44 20 7946"]),
    ],
)
def test_places_are_whole_tokens(pattern, expected):
    text = "Ref (HOS-20418), not HOS-204189.\r\nSwansea SA1 4QT, tel +44 20 7946 or so"
    assert [text[a:b] for a, b in Scanner(text).matches(pattern)] == expected


@given(st.text(r"ab1\d[]()^$|*+?{},-.", max_size=8), st.text("ab1 -\n", max_size=20))
def test_every_place_satisfies_its_pattern(pattern, text):
    assert all(satisfies(pattern, text[a:b]) for a, b in Scanner(text).matches(pattern))
