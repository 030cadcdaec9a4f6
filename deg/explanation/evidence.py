"""Plain names for the ranker's evidence. Columns that say one thing together share a name."""

import re
from functools import cache

SETTLED = "what the other fields have taken"
TAUGHT = "what was learned from corrections about the words in and around it"

# The first pattern that matches the start of a column's name wins. None marks what describes the
# field or the document, and is evidence for no answer.
_NAMES: tuple[tuple[str, str | None], ...] = (
    (r"is (value|cell|item|boolean|multi-select)$|wants |has a (pattern|description)$", None),
    (r"(windows|in a row|in a column|choices|long document|conversation|question asked)$", None),
    (r"reader on the column", "the reader's score for the rest of its column"),
    (r"(series|stack|either run): label ", "the label of the list that it stands in"),
    (r"(series|stack|either run): ", "the list that it stands in, and its other members"),
    (r"record has the name|(in|is) the record's value", "what its record gives under this name"),
    (r"stated|null (though (it is|a like label) state|where)", "the answer against its label"),
    (r"twin: ", "whose heading it stands under, this field's or a like one's"),
    (r"reader", "the reader's score"),
    (r"question", "the question model's score"),
    (r"writer", "the language model's score"),
    (r"another field wants", "how much another field wants the same text"),
    (r"rivals (earlier|later)", "whether other values come before or after it"),
    (r".*\brange\b", "which end of a range it is"),
    (r".* the (whole )?entry", "how well it fills the space beside the field's label"),
    (r"carries on|is carried on", "whether it is part of a wrapped line"),
    (r"(label|above|own|header) ", "the label beside or above it"),
    (r"heading ", "the heading that it stands under"),
    (r"(name|description|parent) (just|in the) ", "the nearness of the field's own words"),
    (r"repeats the name", "whether it repeats the field's name"),
    (r"mentions$", "how often the value appears"),
    (r"few candidates", "how few candidates there are"),
    (
        r"(starts|ends) a cell|follows a separator|fills its place|is a phrase|before punctuation"
        r"|in quotes|in brackets",
        "how punctuation and gaps set it off",
    ),
    (r"before a colon|in a header|is a field's label", "whether it is itself a label"),
    (r"crosses ", "whether it runs over a cell, line or sentence"),
    (r"under a header|in prose|(first|last) in its line", "its place in a line or table"),
    (r"near the top|position$", "its place in the document"),
    (r"(words|lines|one character|digits|capitalised)$", "its shape"),
    (r"cuts |fragment|unbalanced", "whether it is a piece of something longer"),
    (r"holds |starts with |ends like ", "the wording inside it"),
    (r"placeholder", "whether it is a placeholder, such as N/A"),
    (r"money|percentage", "the currency or percent sign beside it"),
    (r"incomplete|has another reading|borrows", "how clearly it reads as a value"),
    (r"reads as ", "whether it looks like a number, date or address"),
    (r"(magnitude|zero|negative|like a year|largest amount)$", "the size of the number"),
    (r"sum of two amounts|part of a sum", "how the amounts add up"),
    (r"(in|runs past) the row|.* the anchor", "its place in the row"),
    (
        r"repeats an item|best item|part of an item|stronger items|next to an item",
        "its place among the other items",
    ),
    (r"null (though|in a long)", "whether the document speaks of it at all"),
    (r"says yes", "how common yes and no are"),
    (r"negation |assent |negative name|mention is negated", "a word of yes or no nearby"),
    (r"mention is ticked|box: ", "a tick beside it"),
    (r"mention|choices mentioned", "whether the document names it"),
    (r"means the |shares words ", "how close it is in meaning to the passage"),
)


@cache
def plain_name(column: str) -> str | None:
    """A noun phrase. A column that has no name here goes by its own."""
    for pattern, name in _NAMES:
        if re.match(pattern, column):
            return name
    return f"the evidence called “{column}”"
