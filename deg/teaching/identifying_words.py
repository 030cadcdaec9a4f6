"""Words that teaching gives no weight, so that not even a guess can find them in the result."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from deg.layout.words import stems
from deg.training.examples import Example

_FEWEST_VALUES = 3
"""A word in this many different values, such as "Ltd" or "Road", identifies none of them."""


def word_of(cue: str) -> str:
    """The document's word in a cue such as `comes after "total"`."""
    return cue.rsplit('"', 2)[-2]


def identifying_words(documents: Sequence[Sequence[Example]]) -> set[str]:
    """The words of checked text values, such as a patient's name, with their stems.

    A word that most of its documents have outside a value, such as a label, is not one of them.
    """
    values: dict[str, set[str]] = defaultdict(set)
    in_value, anywhere = Counter[str](), Counter[str]()
    for examples in documents:
        own = {(word, value) for value in _checked_texts(examples) for word in _words(value)}
        for word, value in own:
            values[word].add(value)
        in_value.update({word for word, _ in own})
        cues = (cue for e in examples for each in e.candidate_set.candidates for cue in each.cues)
        anywhere.update(set(map(word_of, cues)))
    rare = (word for word in values if len(values[word]) < _FEWEST_VALUES)
    return {word for word in rare if 2 * in_value[word] >= anywhere[word]}


def _checked_texts(examples: Sequence[Example]) -> set[str]:
    """Only values that were read from the text. A choice's words are the schema's."""
    right = (
        candidate
        for example in examples
        for index, candidate in enumerate(example.candidate_set.candidates)
        if index in example.right and candidate.reading
    )
    return {each.value.lower() for each in right if isinstance(each.value, str)}


def _words(value: str) -> set[str]:
    return {*re.findall(r"[^\W\d]+", value), *stems(value)}
