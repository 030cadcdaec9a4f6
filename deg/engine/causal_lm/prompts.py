"""The words that a backbone is given, and that its experts are trained on."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from deg.model.query import Query
from deg.parsers.parsed_value import Form

BEFORE_DOCUMENT = (
    "Read the document, then answer in JSON. Copy values exactly as the document writes them. "
    "Answer null for what it does not say.\n\n<document>\n"
)
AFTER_DOCUMENT = "\n</document>\n\n"

NULL, QUOTE, CLOSE = " null", ' "', "}"
FIRST_ITEM, NO_ITEM, NEXT_ITEM, LAST_ITEM = ' ["', " []", '", "', '"]'

_LONGEST_DESCRIPTION = 400
_LONGEST_ROW = 600
_MOST_LISTED = 40


@dataclass(frozen=True)
class Prompt:
    question: str
    """The end of the user's message, after the document."""
    lead: str = ""
    """The start of the reply, which the model continues."""


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _about(query: Query) -> str:
    described = query.description[:_LONGEST_DESCRIPTION].rstrip(".")
    subject = query.subject[:_LONGEST_DESCRIPTION]
    return f"{subject} ({described})" if subject and described else subject or described


def _prompt(question: str, query: Query, row: str) -> Prompt:
    within = f'In the item "{" ".join(row.split())[:_LONGEST_ROW]}":\n' if row else ""
    return Prompt(within + question, "{" + _quoted(query.subject[-80:] or "value") + ":")


def _listed(query: Query) -> str:
    options = query.options
    is_plain = query.form is Form.BOOLEAN or len(options) > _MOST_LISTED
    return "" if is_plain else f" Choose from: {', '.join(_quoted(o[:80]) for o in options)}."


def value(query: Query, row: str) -> Prompt:
    return _prompt(f"What is the {_about(query)}?", query, row)


def choice(query: Query, row: str) -> Prompt:
    if query.form is Form.BOOLEAN:
        return _prompt(f"True or false: {_about(query)}?", query, row)
    return _prompt(f"What is the {_about(query)}?{_listed(query)}", query, row)


def options(query: Query, choices: Sequence[object]) -> list[str]:
    """What follows the lead for each choice."""
    said = (
        json.dumps(choice) if query.form is Form.BOOLEAN else _quoted(words[:200])
        for choice, words in zip(choices, query.options, strict=True)
    )
    return [f" {words}{CLOSE}" for words in said]


def selection(query: Query, row: str) -> Prompt:
    question = f"Which apply as the {_about(query)}? Say true or false for each.{_listed(query)}"
    return Prompt(_prompt(question, query, row).question, "{")


def selected(words: str, applies: bool) -> str:
    return f"{_quoted(words[:200])}: {json.dumps(applies)}"


def evidence(answer: str) -> str:
    """What follows the lead to have the words that support an answer quoted."""
    return f'{answer.removesuffix(CLOSE)}, "words that show it": "'


def listing(query: Query, key: Query | None, row: str) -> Prompt:
    """For objects, `key` is the property that each is listed by."""
    each = f", giving only the {_about(key)} of each" if key else ""
    return _prompt(f"List all the {_about(query)}, in order{each}.", query, row)


def writing(query: Query, row: str) -> Prompt:
    wanted = query.description[:_LONGEST_DESCRIPTION] or f"the {query.subject}"
    task = wanted if wanted.endswith("?") else f"Write this: {wanted.rstrip('.')}."
    question = f"{task} Reply in your own words, in plain text and not in JSON."
    return Prompt(_prompt(question, query, row).question)
