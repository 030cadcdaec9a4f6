"""How soon the window is up, and the longest that it stops answering.

    xvfb-run .venv/bin/python tests/benchmarks/window.py [--real] [--keep FILE.deg] [--form FILE]

A stall is the longest gap between the ticks of a 2 ms timer on the interface thread. For a busy
machine, the brackets give the most CPU time in one gap: of that thread, and of all threads. A stall
on an idle machine lies between the two, apart from waiting for the disk. The large
documents are answered by a stand-in for the engine, so that only the window is measured; --real
adds the first fill of the real engine, with the import of torch and the loading of models.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from project import ScriptedEngine, build
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from deg.api.events import Draft, Finished
from deg.api.pins import Row
from deg.api.response import Answer, ArrayAnswer, Response, Status, Usage
from deg.parsers.parsed_value import Form
from deg.project import SortOrder
from deg.schema.plan import Kind
from deg_app.diagnostics.collector import collecting_here
from deg_app.main import prepare_process
from deg_app.services.app_services import AppServices
from deg_app.services.backend import LocalBackend
from deg_app.state import operations
from deg_app.state.history import Location
from deg_app.state.session import SessionStore
from deg_app.window import MainWindow

ROWS, COLUMNS = 500, ("code", "name", "town", "note")
ITEM = {"type": "object", "properties": {name: {"type": "string"} for name in COLUMNS}}
SCHEMA = json.dumps({"type": "array", "items": ITEM})

FIRST_PAINT = """
import os, sys
from deg_app import main
from deg_app.services.app_services import AppServices
AppServices.start = lambda *_: os._exit(0)  # It is called once the window has been drawn.
main.main(sys.argv[1:])
"""
LISTED = """
import os, sys
from deg_app import main
from deg_app.panes.documents.lists import _ItemDelegate
_ItemDelegate.paint = lambda *_: os._exit(0)  # The list of documents is the last thing to be drawn.
main.main(sys.argv[1:])
"""


class Instant(LocalBackend):
    """Finds every `code-17`, `name-17` and so on, in five drafts."""

    def missing_parts(self, model):
        return []

    def run(self, request, device, pins):
        text, fields, end, rows = request.context_text, {}, 0, []
        if "code-0" not in text:  # a document of the large project
            yield from ScriptedEngine().run(request, pins)
            return
        for row in range(ROWS):
            for name in COLUMNS:
                word = f"{name}-{row}"
                start = text.index(word, end)
                end = start + len(word)
                if name == COLUMNS[0]:
                    rows.append(Row(f"r{start}", (start, end)))
                fields[f"/{row}/{name}"] = Answer(
                    *(f"/*/{name}", Kind.EXTRACT, Status.FILLED, word, 0.9, (start, end), word),
                    rows=(rows[-1],),
                )
            if row % 100 == 99:
                yield Draft(dict(fields), {})
                time.sleep(0.1)
        result = [{name: f"{name}-{row}" for name in COLUMNS} for row in range(ROWS)]
        arrays = {"": ArrayAnswer(tuple(rows), 0.9)}
        yield Finished(
            Response(request.model, "", result, fields, arrays, (), (), Usage(0, 0, "cpu"))
        )


def print_pace():
    """On a shared machine even CPU time varies, and this says by how much."""
    started = time.thread_time()
    sum(len(str(number)) for number in range(1_000_000))
    print(f"a fixed loop: {1000 * (time.thread_time() - started):.0f} ms of CPU")


def launch_times(name, script, *arguments, times=5):
    walls, used = [], os.times()
    for _ in range(times):
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", script, *arguments], check=True)
        walls.append(time.perf_counter() - started)
    cpu = (sum(os.times()[2:4]) - sum(used[2:4])) / times
    median, worst = statistics.median(walls), max(walls)
    print(f"{name}: median {median:.2f} s, worst {worst:.2f} s of {times} ({cpu:.2f} s of CPU)")


def clocks():
    return time.perf_counter(), time.thread_time(), time.process_time()


def longest_stall(services, steps, wait=True):
    """While the steps are taken 0.2 s apart; with `wait`, each after the workers have finished."""
    loop, timer, steps = QEventLoop(), QTimer(), list(steps)
    ticks, stepped = [clocks()], 0.0

    def tick():
        nonlocal stepped
        ticks.append(clocks())
        if ticks[-1][0] - stepped > 0.2 and (services.is_idle or (steps and not wait)):
            steps.pop(0)() if steps else loop.quit()
            stepped = time.perf_counter()

    timer.setTimerType(Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start(2)
    loop.exec()
    timer.stop()
    wall, own, every = (
        1000 * max(b - a for a, b in pairwise(clock)) for clock in zip(*ticks, strict=True)
    )
    return f"{wall:.0f} ms ({own:.0f}, {every:.0f})"


def report(services, trials, wait=True):
    for name, steps in trials.items():
        print(f"   {name}: {longest_stall(services, steps, wait)}", flush=True)


def large_project(window, path):
    services, workspace, do = window.services, window.services.workspace, window.commands

    def ask(**changes):
        return lambda: workspace.documents.set_query(**changes)

    def show(document):
        workspace.viewer.go(Location(document))
        window.repaint()

    print("stalls in a project of 10,000 documents:")
    bar = window.grid.table.verticalScrollBar()
    report(services, {"open": [partial(services.importer.open, [path])]})
    trials = {
        "change document": [partial(show, 1 + 331 * n) for n in range(30)],
        "confirm and go on": [services.reviewing.confirm] * 20,
        "sort and search": [ask(order=SortOrder.DOUBT), ask(search="washers 47"), ask(search="")],
        "queue": [ask(is_queue=True), *[services.reviewing.confirm] * 10, ask(is_queue=False)],
        "threshold": [partial(operations.set_threshold, workspace, 0.8), partial(show, 7)],
        "grid": [
            do.toggle_grid.trigger,
            *(lambda n=n: bar.setValue(bar.maximum() * n // 5) for n in range(6)),
            do.toggle_grid.trigger,
        ],
    }
    report(services, trials, wait=False)


def large_document(window, separator):
    services, view = window.services, window.document.view
    filling = "and so on for a while, as documents do, until the next value comes along at last"
    words = (f"{name}-{row} {filling} in the end." for row in range(ROWS) for name in COLUMNS)
    text, bar = separator.join(words), view.verticalScrollBar()
    trials = {
        "paste and fill": [partial(operations.new_document, services.workspace, text)],
        "scroll": [lambda n=n: bar.setValue(bar.maximum() * n // 10) for n in range(11)],
        "select": [
            partial(services.workspace.selection.select, f"/{row}/town")
            for row in (3, 499, 250, 251)
        ],
        "confirm": [services.reviewing.confirm] * 3,
        "type": [partial(QTest.keyClicks, view, "x")] * 10,
        "resize": [partial(window.resize, width, 800) for width in (1100, 1200, 1280)],
        "JSON tab": [partial(window.result.tabs.setCurrentIndex, tab) for tab in (2, 1)],
    }
    print(f"stalls in {len(text) // 1000} KB with 2,000 highlights,", end=" ")
    print("one paragraph:" if separator == " " else "CRLF lines:")
    report(services, trials)
    assert len(view.text_layout.highlights.all) > 1990


def open_window(state, backend):
    os.environ["DEG_DESK_STATE"] = folder = str(Path(state) / type(backend).__name__)
    window = MainWindow(AppServices(SessionStore(Path(folder) / "session.json"), backend))
    window.services.apply(replace(window.services.workspace.preferences, refill_on_edit=False))
    window.services.indexer.start()
    window.services.forms.start()
    window.resize(1280, 800)
    window.show()
    QTest.qWaitForWindowExposed(window)
    longest_stall(window.services, [lambda: None])
    return window


def large_schema(window):
    services, fields = window.services, window.schema.fields
    described = {"type": "string", "description": "What it is"}
    schema = {"properties": {f"value_{number}": described for number in range(300)}}
    operations.new_document(services.workspace)
    operations.replace_schema(services.workspace, json.dumps(schema, indent=2))
    window.schema.show_tab(fields)
    longest_stall(services, [])
    edits = [partial(fields.cells.setData, fields.cells.index(n, 0), f"v{n}") for n in range(5)]
    print(f"renaming in a table of 300 fields: stall {longest_stall(services, edits)}")
    window.schema.show_tab(window.schema.editor)


def own_form(window, path):
    """From choosing the form, and from a correction, until its page is drawn."""
    services, workspace = window.services, window.services.workspace

    def timed(name, act):
        before, started, used = services.forms.preview, time.perf_counter(), time.process_time()
        act()
        while services.forms.preview is before or not window.result.own_form.pages.is_drawn:
            assert not any(each.is_error for each in workspace.notices.all), workspace.notices.all
            QApplication.processEvents()
            time.sleep(0.002)
        wall, cpu = time.perf_counter() - started, time.process_time() - used
        print(f"{name}: {wall:.2f} s ({cpu:.2f} s of CPU)")

    print_pace()
    workspace.preferences = replace(
        workspace.preferences, fill_on_arrival=False, refill_on_edit=False
    )
    services.forms.expect_form()  # As while the file is being chosen.
    longest_stall(services, [])
    timed("open the form", partial(services.forms.open, path))
    operations.new_document(workspace, "A letter")
    fields = workspace.current.review.fields
    workspace.selection.select(next(at for at in fields if fields[at].leaf.forms == (Form.STRING,)))
    for value in ("Leeds", "York"):
        timed("show a correction", partial(services.reviewing.type_value, value))


def main():
    parser = argparse.ArgumentParser(description="Measure the window's start-up and stalls.")
    parser.add_argument("--real", action="store_true", help="also fill with the real engine")
    parser.add_argument("--keep", type=Path, help="where the large project is kept between runs")
    parser.add_argument("--form", type=Path, help="measure only this blank PDF form")
    options = parser.parse_args()
    prepare_process()
    application = QApplication([])
    with collecting_here(), tempfile.TemporaryDirectory() as state:
        os.environ["DEG_DESK_STATE"] = state
        if options.form:
            window = open_window(state, Instant())
            own_form(window, options.form)
            window.close()
            window.services.close()
            return
        # An installed copy has its bytecode, whatever this checkout's environment says.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(state) / "bytecode")
        subprocess.run([sys.executable, "-c", FIRST_PAINT], check=True)
        large, kept = Path(state) / "large.deg", options.keep or Path(state) / "built.deg"
        if not kept.exists():
            build(kept, 10_000)
        shutil.copy(kept, large)
        print_pace()
        launch_times("start-up", FIRST_PAINT)
        launch_times("start-up with 10,000 documents listed", LISTED, large, times=3)
        windows = [open_window(state, Instant())]
        operations.replace_schema(windows[0].services.workspace, SCHEMA)
        for separator in ("\r\n", " "):
            large_document(windows[0], separator)
        large_schema(windows[0])
        print_pace()
        large_project(windows[0], large)
        print_pace()
        if options.real:
            windows.append(open_window(state, LocalBackend()))
            services = windows[1].services
            services.apply(replace(services.workspace.preferences, fill_on_arrival=False))
            windows[1].commands.start.example.trigger()
            for name in ("first fill", "second fill"):
                started, stall = (
                    time.perf_counter(),
                    longest_stall(services, [services.filling.fill]),
                )
                assert services.workspace.current.outcome.has_result, (
                    "the real engine gave no answer"
                )
                print(f"{name}: {time.perf_counter() - started:.1f} s, stall {stall}")
        for window in windows:
            window.close()
            window.services.close()
    application.quit()


if __name__ == "__main__":
    main()
