"""How soon one correction reaches the next document and a thousand, and how the window fares.

    xvfb-run .venv/bin/python tests/benchmarks/layouts.py [--documents N]

Every invoice has the same layout, and a script in place of the model takes its subtotal for its
total. The correction is made in the window, on the first of them.
"""

import argparse
import os
import random
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from project import ScriptedEngine, schema
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication
from window import Instant

from deg.documents import Document
from deg.project import Project
from deg.project import operations as ops
from deg_app.diagnostics.collector import collecting_here
from deg_app.main import prepare_process
from deg_app.services.app_services import AppServices
from deg_app.state.session import SessionStore
from deg_app.window import MainWindow

PARTS = ["Bolts", "Nuts", "Washers", "Hinges", "Wood screws", "Wall plugs", "Chain"]
TERMS = "Payment is due within thirty days of the date of this invoice.\n" * 8


def invoice(number):
    chance = random.Random(number)
    rows = "".join(f"- {part} | {chance.randrange(99)}.50\n" for part in chance.sample(PARTS, 5))
    return (
        f"Tern Tools Ltd\n4 Quay Street, Bath\nnumber: {number:05}\ndate: 2025-03-14\n{rows}"
        f"total: {number}.00\nAmount to pay {number}.20\npaid: no\n{TERMS}"
    )


def build(path, count):
    with Project.open(path, create=True) as project, project.transaction():
        ops.edit_schema(project, schema())
        ids, _ = ops.add_documents(project, [Document("", invoice(n)) for n in range(1, count + 1)])
        for task in map(project.fill_task, ids):
            project.save_result(task, ScriptedEngine("").fill(task.request))
    return ids


def until(condition):
    """The times of a 2 ms timer's ticks meanwhile: on the clock, and in this thread's CPU time."""
    loop, ticks = QEventLoop(), [(time.perf_counter(), time.thread_time())]
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append((time.perf_counter(), time.thread_time())))
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    return ticks


def measure(folder, count):
    ids = build(folder / "work.deg", count)
    services = AppServices(SessionStore(folder / "session.json"), Instant(), [folder / "work.deg"])
    window, workspace = MainWindow(services), services.workspace
    window.show()
    services.start()
    until(lambda: services.is_idle)
    project, changed = workspace.project, set()
    project.subscribe(lambda documents: changed.update(documents or ()))
    start = invoice(1).index("1.20")
    began, used = time.perf_counter(), time.process_time()
    workspace.changes.perform(
        lambda: ops.correct_to_span(project, ids[0], "/total", (start, start + 4))
    )
    ticks = until(lambda: ids[1] in changed)
    print(f"the next document: {time.perf_counter() - began:.2f} s")
    ticks += until(lambda: services.is_idle)
    seconds, cpu = time.perf_counter() - began, time.process_time() - used
    right = sum(project.review(d).result["total"] == n + 0.2 for n, d in enumerate(ids, 1))
    print(f"{count:,} documents: {seconds:.1f} s ({cpu:.1f} s of CPU), {right:,} right")
    stall, own = (max(b[n] - a[n] for a, b in pairwise(ticks)) for n in (0, 1))
    print(f"longest stall: {1000 * stall:.0f} ms ({1000 * own:.0f} ms of its own CPU)")
    services.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=1_000)
    options = parser.parse_args()
    prepare_process()
    application = QApplication([])
    with tempfile.TemporaryDirectory() as name, collecting_here():
        os.environ["DEG_DESK_STATE"] = name
        measure(Path(name), options.documents)
