"""A scripted engine that can be taught, and whose answers depend on the schema's descriptions."""

import re
import time
from dataclasses import replace

from deg.api.events import Finished, Progress
from deg.project import operations as ops

from ..project.taught_folders import binding_of, report, write_taught_folder
from . import invoices
from .scripted import Say, ScriptedBackend
from .texts import schema

DESCRIBED = schema(**invoices.PROPERTIES | {"total": {"type": "number", "description": "gross"}})


def _read(request):
    """Taught, it finds the total. A description does too, but costs the second its number."""
    script, text = invoices.read(request), request.context_text
    is_described = any(leaf.description for leaf in request.plan.leaves)
    if request.taught or is_described:
        total = re.search(r"£(\S+)", text)[1]
        script["/total"] = Say(float(total.replace(",", "")), total)
    if is_described and "N-2" in text:
        script["/number"] = Say("X-2", confidence=0.75)
    return script | {"/sum": script["/total"]}


class TeachableBackend(ScriptedBackend):
    def __init__(self):
        super().__init__(_read)
        self.before, self.after = 0.5, 0.9
        self.lessons = []
        self.is_held = False

    def run(self, request, device, pins):
        for event in super().run(request, device, pins):
            if isinstance(event, Finished):
                event = Finished(replace(event.response, binding=binding_of(request)))
            yield event

    def teach(self, cases, folder, model, deep, device):
        self.lessons.append(cases)
        yield Progress("Tuning the reader", 0.2)
        while self.is_held:
            time.sleep(0.005)
            yield Progress("Tuning the reader", 0.5)
        outcome = report(self.before, self.after, deep, len(cases))
        if self.after > self.before:
            write_taught_folder(folder, outcome, f"weights {len(self.lessons)}".encode())
        return outcome


def review(user):
    """Confirm each document's number and correct its total."""
    project = user.workspace.project
    for number, entry in enumerate(project.queries.documents(), 1):
        ops.confirm(project, entry.id, "/number")
        ops.correct_to_value(project, entry.id, "/total", 1000.5 + number)
    user.until(
        lambda: user.workspace.documents.listing.reviewed == user.workspace.documents.listing.total
    )
    user.settle()
