from dataclasses import replace

import pytest

from deg.api import FillOptions, ModelUnavailable, RequestError
from deg.documents import Document
from deg.project import operations as ops
from deg.project.fill_all import FillAll, was_interrupted

from .scripted import ScriptedEngine, populate, schema


def settled(job):
    return [report for report in job.run() if report.is_settled]


def test_progress_and_bad_documents(project):
    populate(project, "a", "EXPLODE", " ", "d", filled=False)
    reports = settled(FillAll(project, ScriptedEngine()))
    counts = [(r.done, r.failed, r.total, r.seconds_left) for r in reports]
    assert counts == [(1, 0, 4, 6), (2, 1, 4, 4), (3, 2, 4, 2), (4, 2, 4, 0)]
    assert project.queries.entry(2).failure == "it exploded"
    assert FillAll(project, ScriptedEngine()).remaining() == [2, 3]
    assert not FillAll(project, ScriptedEngine(), retry_failed=False).remaining()


def test_pause_and_resume(project):
    populate(project, "a", "b", "c", filled=False)
    job = FillAll(project, ScriptedEngine())
    for report in job.run():
        if report.document == 2:
            job.pause()
    assert job.remaining() == [2, 3] and not was_interrupted(project)
    job.resume()
    assert [report.done for report in settled(job)] == [2, 3]


def test_a_job_that_was_cut_off_says_so(project):
    populate(project, "a", "b", filled=False)
    reports = FillAll(project, ScriptedEngine()).run()
    next(reports)
    # As after a crash, the document that was in hand waits for the others.
    assert [r.document for r in settled(FillAll(project, ScriptedEngine()))] == [2, 1]
    reports.close()
    assert was_interrupted(project)


@pytest.mark.parametrize(("interrupt", "order"), [(False, [1, 3, 2]), (True, [3, 1, 2])])
def test_a_document_jumps_the_queue(project, interrupt, order):
    populate(project, "a", "b", "c", filled=False)
    job = FillAll(project, ScriptedEngine())
    reports = job.run()
    next(reports)
    job.prefer(3, interrupt=interrupt)
    assert [report.document for report in reports if report.is_settled] == order


def test_changes_during_the_job_are_taken_in(project):
    populate(project, "a", "b", filled=False)
    reports = FillAll(project, engine := ScriptedEngine()).run()
    next(reports)
    project.erase(1)
    ops.add_documents(project, [Document("c", "c")])
    list(reports)
    assert [entry.status for entry in project.queries.documents()] == ["accepted"] * 2
    assert engine.seen == ["a", "b", "c"]


@pytest.mark.parametrize(
    "change",
    [
        lambda p: ops.edit_schema(p, schema(paid=None)),
        lambda p: ops.change_settings(p, replace(p.settings, options=FillOptions(null_margin=1))),
        lambda p: p.expect_binding(p.settings.model, "b2"),
    ],
)
def test_stale_documents_are_refilled_and_keep_their_corrections(project, document, change):
    ops.correct_to_typed(project, document, "/total", "5")
    change(project)
    assert project.queries.entry(document).status == "stale"
    assert len(settled(FillAll(project, ScriptedEngine("b2")))) == 1
    review = project.review(document)
    assert (review.result["total"], review.status, review.provenance.binding) == (
        5,
        "partly checked",
        "b2",
    )


def test_what_would_fail_every_document_stops_the_job(project):
    class NoModel:
        def run(self, request, pins):
            raise ModelUnavailable("not here")

    ops.add_documents(project, [Document("a", "a")])
    with pytest.raises(RequestError, match="schema"):
        settled(FillAll(project, ScriptedEngine()))
    ops.edit_schema(project, schema())
    with pytest.raises(ModelUnavailable):
        settled(FillAll(project, NoModel()))
    assert project.queries.entry(1).status == "unfilled" and not was_interrupted(project)
