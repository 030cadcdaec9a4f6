"""Texts and schemas that several tests use."""

import json

from hypothesis import strategies as st

AWKWARD = "\ufeffa\r\nb\0c\ud83d d\u2028e\u00a0f\ufffe\rg😀\ude00\u2029h\n"
PIECES = [
    *"ab \t\n\r\0\x0c\x85\xa0אב語😀\u2028\u2029\ufeff\ufffe\ufffc\ufdd0",
    "\r\n",
    "\ud83d",
    "\ude00",
]

awkward_texts = st.lists(st.sampled_from(PIECES), max_size=24).map("".join)

STRING, NUMBER = {"type": "string"}, {"type": "number"}


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def array(item):
    return {"type": "array", "items": item}


def schema(required=(), **properties):
    return json.dumps(record(required, **properties), indent=2)
