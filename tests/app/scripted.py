"""An engine that says what a test tells it to, and can be held, broken or left without models."""

import threading
from dataclasses import dataclass, field

from deg import pointers
from deg.api.events import Draft, Finished, Progress
from deg.api.pins import Row
from deg.api.response import Alternative, Answer, ArrayAnswer, Response, Status, Usage
from deg.registry import DEFAULT_MODEL, DownloadCancelled, find_model
from deg.schema.plan import Array, walk
from deg.schema.validation import validate

PARTS = find_model(DEFAULT_MODEL).parts


@dataclass
class Say:
    """An answer. `text` is looked up in the context, after `after`; it defaults to the value."""

    value: object
    text: str | None = None
    confidence: float = 0.97
    status: str = "filled"
    after: str = ""
    notes: tuple = ()
    support: tuple = ()
    others: dict = field(default_factory=dict)
    span: tuple | None = None
    doubt: str | None = None
    readings: tuple = ()
    """Other values of the same text."""


def _row(number, name, quantity, price, amount, confidence=0.96):
    at = f"/line_items/{number}"
    return {
        f"{at}/description": Say(name),
        f"{at}/quantity": Say(quantity, after=name),
        f"{at}/unit_price": Say(float(price), price, confidence, after=name),
        f"{at}/amount": Say(float(amount.replace(",", "")), amount, 0.99, after=name),
    }


INVOICE = {
    "/supplier": Say("Tern Valley Bakery Equipment", confidence=0.97),
    "/invoice_number": Say("TVB-73052", confidence=0.98),
    "/invoice_date": Say("2025-06-16", "16 June 2025"),
    "/due_date": Say("2025-07-21", "21 July 2025"),
    "/customer": Say("Okafor & Lind Patisserie", confidence=0.955),
    "/po_number": Say(None, status="absent", confidence=0.96),
    **_row(0, "Spiral dough mixer", 2, "615.00", "1,230.00"),
    **_row(1, "Steel cooling rack", 4, "86.50", "346.00", 0.55),
    **_row(2, "Linen proving cloth", 9, "8.90", "80.10"),
    "/tax": Say(331.22),
    "/total": Say(
        1987.32,
        "1,987.32",
        0.61,
        notes=("The comma was read as a thousands mark.",),
        support=("TOTAL DUE",),
        others={"1,656.10": 0.31, "1,230.00": 0.02},
    ),
}


class ScriptedBackend:
    def __init__(self, script=INVOICE, missing=()):
        self.script = script
        self.missing = list(missing)
        self.warnings = ()
        self.failures = []
        """Raised, one each, by the next runs or downloads."""
        self.gate = threading.Event()
        """Clear it to hold a run after its first field, or a download half-way."""
        self.gate.set()
        self.requests = []
        self.pins = []
        self.downloads = 0
        self.closed_early = 0
        self.threads = set()

    def missing_parts(self, model):
        return self.missing

    def use_writers(self, writers):
        self.writers = writers

    def binding(self, model, taught):
        return None

    def devices(self):
        return ["cpu", "cuda:0"]

    def download(self, parts, on_progress, cancelled):
        self.downloads += 1
        total = sum(part.size for part in parts)
        on_progress(total // 2, total)
        while not self.gate.wait(0.005):
            if cancelled.is_set():
                raise DownloadCancelled
        if self.failures:
            raise self.failures.pop(0)
        self.missing = []

    def run(self, request, device, pins):
        self.requests.append((request, device))
        self.pins.append(pins)
        self.threads.add(threading.get_ident())
        script = self.script(request) if callable(self.script) else self.script
        fields = {at: _answer(request, at, say) for at, say in script.items()}
        fields = {at: answer for at, answer in fields.items() if answer}
        try:
            yield Progress("Reading the document", 0.4)
            yield Draft(dict(list(fields.items())[:1]), {})
            while not self.gate.wait(0.005):
                yield Progress("Reading the document", 0.5)
        except GeneratorExit:
            self.closed_early += 1
            raise
        if self.failures:
            raise self.failures.pop(0)
        result, arrays = _assemble(request.plan, fields)
        problems = validate(request.plan, result)
        usage = Usage(len(request.context_text) // 4, 1.2, "cpu")
        yield Finished(
            Response(
                request.model, "0" * 64, result, fields, arrays, problems, self.warnings, usage
            )
        )


def _general(pointer):
    return pointers.join("*" if key.isdigit() else key for key in pointers.split(pointer))


def _answer(request, pointer, say):
    leaves = {leaf.path: leaf for leaf in request.plan.leaves}
    leaf, context = leaves.get(pointer) or leaves.get(_general(pointer)), request.context_text
    if leaf is None:
        return None

    def find(text, after=""):
        start = context.find(text, context.find(after) + len(after))
        return (start, start + len(text)) if start >= 0 else None

    text = say.text or (None if say.value is None else str(say.value))
    span = say.span or (text and find(text, say.after))
    return Answer(
        leaf.path,
        leaf.kind,
        Status(say.status),
        say.value,
        say.confidence,
        span,
        context[span[0] : span[1]] if span else None,
        tuple(filter(None, map(find, say.support))),
        (*say.notes, say.doubt) if say.doubt else say.notes,
        tuple(Alternative(value, span, 0.3) for value in say.readings)
        + tuple(Alternative(_like(say, other), find(other), p) for other, p in say.others.items()),
        tuple(
            Row(f"r{key}", None)
            for key, general in zip(pointer.split("/"), leaf.path.split("/"), strict=True)
            if general == "*"
        ),
        doubt=say.doubt,
    )


def _like(say, text):
    return float(text.replace(",", "")) if isinstance(say.value, float) else text


def _assemble(plan, fields):
    paths = {node.path for node in walk(plan.root) if isinstance(node, Array)}
    arrays = {path: ArrayAnswer((), 0.96) for path in paths if "*" not in path}
    tree = {}
    for pointer, answer in fields.items():
        *keys, last = ["", *pointers.split(pointer)]
        branch = tree
        for key in keys:
            branch = branch.setdefault(key, {})
        branch[last] = answer.value

    def settle(value, pointer):
        if not isinstance(value, dict):
            return value
        value = {key: settle(item, pointers.child(pointer, key)) for key, item in value.items()}
        if not all(key.isdigit() for key in value):
            return value
        if _general(pointer) in paths:
            arrays[pointer] = ArrayAnswer(tuple(Row(f"r{key}", None) for key in value), 0.95)
        return list(value.values())

    return settle(tree.get(""), ""), arrays
