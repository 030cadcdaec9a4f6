import random
import subprocess
import sys
import time
from pathlib import Path

from deg.project import Project
from deg.project.fill_all import FillAll

from .scripted import INVOICE, ScriptedEngine, populate

VICTIM = Path(__file__).with_name("victim.py")


def acknowledged_before_a_kill(work, path, chance):
    command = [sys.executable, VICTIM, work, path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as victim:
        try:
            said = "".join(victim.stdout.readline() for _ in range(chance.randint(1, 4)))
            time.sleep(chance.uniform(0, 0.02))
            assert victim.poll() is None
        finally:
            victim.kill()
        said += victim.stdout.read()
    return [int(line) for line in said.split("\n")[:-1]]


def test_twenty_kills_lose_no_acknowledged_change(tmp_path):
    path, chance = tmp_path / "work.deg", random.Random(4)
    with Project.open(path, create=True) as project:
        populate(project, INVOICE)
    edits, filled = [0], set()
    for work in ["edit", "fill"] * 10:
        said = acknowledged_before_a_kill(work, path, chance)
        assert said
        if work == "edit":
            edits += said
        else:
            assert not (filled - {1}) & set(said), "a saved result was filled again"
            filled.update(said)
        with Project.open(path) as project:
            review = project.review(1)
            count = review.revision
            assert count in (edits[-1], edits[-1] + 1)
            assert review.result["total"] == count
            assert review.text.split()[1 : 2 * count : 2] == [str(n) for n in range(count, 0, -1)]
            assert all(project.review(document).result["number"] == "00417" for document in filled)
            with project.store.reading() as connection:
                assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with Project.open(path) as project:
        list(FillAll(project, ScriptedEngine()).run())
        assert {e.status for e in project.queries.documents()} <= {"to review", "partly checked"}
    assert list(tmp_path.iterdir()) == [path]
