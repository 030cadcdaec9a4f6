"""A mail in a text: who sent it, and which parts of it quote earlier messages."""

import re
from dataclasses import dataclass

from deg.layout.lines import trim
from deg.spans import Span

_FROM = r"(?:From|Von|De|Van|Da|Fra|Från|Od) ?:"
_HEADER = (
    r"(?:Sent|Date|To|Cc|Subject|Reply-To|Attachments|Gesendet|Datum|An|Betreff|Envoyé|À|Objet"
    r"|Enviado|Para|Asunto|Verzonden|Aan|Onderwerp|Inviato|Oggetto) ?:"
)
_HEADERS = re.compile(rf"(?im)^[ *]*{_FROM}.*\n(?:[ *]*{_HEADER}.*\n){{2,}}")
_ORIGINAL = re.compile(
    r"(?im)^[ \t]*-{2,} ?(?:original message|forwarded message|ursprüngliche nachricht"
    r"|message d'origine|mensaje original) ?-{2,}|^begin forwarded message:"
)
_WROTE = re.compile(
    r"(?m)^(?:On|Am|Le|El|Op|Il|Em) (?=.{0,60}\d)(?:.{0,160}\n)?.{0,160}"
    r"\b(?:wrote|schrieb|a écrit|escribió|schreef|ha scritto|escreveu)\b.{0,100}:\s*\n"
)
_QUOTED = re.compile(r"(?m)(?:^>.*(?:\n|\Z))+")
_TOP = re.compile(rf"(?i)\s*(?:(?:{_FROM}|{_HEADER}).*\n){{2,}}")
_SENDER = re.compile(rf"(?im)^{_FROM}[ \t]*(.*)")
_SENT = re.compile(r"(?im)^(?:Sent|Date|Gesendet|Datum|Envoyé|Enviado|Verzonden|Inviato) ?:.*")
_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+")


@dataclass(frozen=True)
class Sender:
    name: Span | None
    address: Span


def sender_of(text: str) -> Sender | None:
    """From the headers at the top of the text."""
    top = _TOP.match(text)
    line = top and _SENDER.search(text, 0, top.end())
    address = line and _ADDRESS.search(text, *line.span(1))
    if not (line and address):
        return None
    start, end = trim(text, (line.start(1), address.start()), ' "<[(')
    return Sender((start, end) if start < end else None, address.span())


def date_header(text: str) -> Span | None:
    """The line, among the headers at the top of a mail, that says when it was sent."""
    top = _TOP.match(text) if sender_of(text) else None
    line = top and _SENT.search(text, 0, top.end())
    return line.span() if line else None


def quoted_history(text: str) -> list[Span]:
    """In order. Empty for a text that is no reply, and for one that adds no words of its own."""
    top = _TOP.match(text)
    body = top.end() if top else 0
    wrote = list(_WROTE.finditer(text, body))
    rest = [match.start() for match in wrote if not text.startswith(">", match.end())]
    rest += [match.start() for match in _ORIGINAL.finditer(text, body)]
    rest += [m.start() for m in _HEADERS.finditer(text, body) if top or "@" in m[0]]
    end = min(rest, default=len(text))
    spans = [match.span() for match in wrote if match.start() < end]
    if top or wrote:
        spans += [match.span() for match in _QUOTED.finditer(text, body, end)]
    spans = sorted(spans) + [(end, len(text))] * bool(rest)
    return spans if any(map(str.isalnum, without(text, spans)[body:])) else []


def without(text: str, spans: list[Span]) -> str:
    """The text with those spans blanked, so that offsets hold in both."""
    pieces, at = [], 0
    for start, end in spans:
        pieces += [text[at:start], re.sub(r"[^\n]", " ", text[max(start, at) : end])]
        at = max(at, end)
    return "".join([*pieces, text[at:]]).rstrip()
