"""How soon the window is up, and the longest that it stops answering.

    xvfb-run .venv/bin/python tests/benchmarks/window.py [--real]

A stall is the longest gap between the ticks of a 2 ms timer on the interface thread. The large
documents are answered by a stand-in for the engine, so that only the window is measured; --real
adds the first fill of the real engine, with the import of torch and the loading of models.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from deg.api.events import Draft, Finished
from deg.api.pins import Row
from deg.api.response import Answer, ArrayAnswer, Response, Status, Usage
from deg.schema.plan import Kind
from deg_app.desk import Desk
from deg_app.main import prepare_process
from deg_app.state import operations
from deg_app.state.store import Store
from deg_app.window import Window
from deg_app.work.backend import LocalBackend

ROWS, COLUMNS = 500, ("code", "name", "town", "note")
ITEM = {"type": "object", "properties": {name: {"type": "string"} for name in COLUMNS}}
SCHEMA = json.dumps({"type": "array", "items": ITEM})

FIRST_PAINT = """
import os
from deg_app import main
from deg_app.desk import Desk
Desk.start = lambda *_: os._exit(0)  # It is called once the window has been drawn.
main.main([])
"""


class Instant(LocalBackend):
    """Finds every `code-17`, `name-17` and so on, in five drafts."""

    def missing_parts(self, model):
        return []

    def run(self, request, device):
        text, fields, end = request.context_text, {}, 0
        for row in range(ROWS):
            for name in COLUMNS:
                word = f"{name}-{row}"
                start = text.index(word, end)
                end = start + len(word)
                fields[f"/{row}/{name}"] = Answer(
                    f"/*/{name}", Kind.EXTRACT, Status.FILLED, word, 0.9, (start, end), word
                )
            if row % 100 == 99:
                yield Draft(dict(fields), {})
                time.sleep(0.1)
        result = [{name: f"{name}-{row}" for name in COLUMNS} for row in range(ROWS)]
        arrays = {"": ArrayAnswer(tuple(Row(str(row), None) for row in range(ROWS)), 0.9)}
        yield Finished(Response("", "", result, fields, arrays, (), (), Usage(0, 0, "cpu")))


def start_up_seconds(state):
    started = time.perf_counter()
    environment = os.environ | {"DEG_DESK_STATE": state}
    subprocess.run([sys.executable, "-c", FIRST_PAINT], env=environment, check=True)
    return time.perf_counter() - started


def longest_stall(desk, steps):
    """In milliseconds, while the steps are taken 60 ms apart and the worker finishes."""
    loop, timer, ticks, steps = QEventLoop(), QTimer(), [time.perf_counter()], list(steps)
    stepped = 0.0

    def tick():
        nonlocal stepped
        ticks.append(time.perf_counter())
        if ticks[-1] - stepped > 0.06 and desk.worker.is_idle:
            steps.pop(0)() if steps else loop.quit()
            stepped = time.perf_counter()

    timer.setTimerType(Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start(2)
    loop.exec()
    timer.stop()
    return 1000 * max(b - a for a, b in pairwise(ticks))


def large_document(window, separator):
    desk, view = window.desk, window.document.view
    filler = "and so on for a while, as documents do, until the next value comes along at last"
    words = (f"{name}-{row} {filler} in the end." for row in range(ROWS) for name in COLUMNS)
    text, bar = separator.join(words), view.verticalScrollBar()
    trials = {
        "paste and fill": [partial(operations.new_document, desk.workspace, text)],
        "scroll": [lambda n=n: bar.setValue(bar.maximum() * n // 10) for n in range(11)],
        "select": [partial(desk.workspace.select, f"/{row}/town") for row in (3, 499, 250, 251)],
        "type": [partial(QTest.keyClicks, view, "x")] * 10,
        "resize": [partial(window.resize, width, 800) for width in (1100, 1200, 1280)],
        "JSON tab": [partial(window.result.tabs.setCurrentIndex, tab) for tab in (1, 0)],
    }
    stalls = {name: longest_stall(desk, steps) for name, steps in trials.items()}
    print(f"{len(text) // 1000} KB, {len(view.page.marks.all):,} highlights,", end=" ")
    print("one paragraph:" if separator == " " else "CRLF lines:")
    print("   " + ", ".join(f"{name} {stall:.0f} ms" for name, stall in stalls.items()))


def open_window(state, backend):
    window = Window(Desk(Store(Path(state) / f"{type(backend).__name__}.json"), backend))
    window.resize(1280, 800)
    window.show()
    QTest.qWaitForWindowExposed(window)
    longest_stall(window.desk, [lambda: None])
    return window


def main():
    parser = argparse.ArgumentParser(description="Measure the window's start-up and stalls.")
    parser.add_argument("--real", action="store_true", help="also fill with the real engine")
    real = parser.parse_args().real
    prepare_process()
    application = QApplication([])
    with tempfile.TemporaryDirectory() as state:
        times = [start_up_seconds(state) for _ in range(5)]
        print(f"start-up: median {statistics.median(times):.2f} s, worst {max(times):.2f} s of 5")
        windows = [open_window(state, Instant())]
        operations.replace_schema(windows[0].desk.workspace, SCHEMA)
        for separator in ("\r\n", " "):
            large_document(windows[0], separator)
        if real:
            windows.append(open_window(state, LocalBackend()))
            desk = windows[1].desk
            for name in ("first fill", "second fill"):
                started, stall = time.perf_counter(), longest_stall(desk, [desk.filler.fill])
                assert desk.workspace.current.outcome, "the real engine gave no answer"
                print(f"{name}: {time.perf_counter() - started:.1f} s, stall {stall:.0f} ms")
        for window in windows:
            window.close()
            window.desk.worker.wait()
    application.quit()


if __name__ == "__main__":
    main()
