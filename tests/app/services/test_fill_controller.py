import threading

import pytest

from deg.api import FillFailed, ModelUnavailable
from deg.registry import RegistryError
from deg_app.state.examples import examples

from ..scripted import PARTS, Say, ScriptedBackend
from ..texts import STRING, schema


@pytest.fixture
def held(launch):
    """In the middle of the first fill."""
    backend = ScriptedBackend()
    backend.gate.clear()
    user = launch(backend, settle=False)
    user.until(lambda: user.highlighted())
    return user


def test_fields_appear_while_the_fill_runs_on_another_thread(held):
    assert list(held.highlighted()) == ["/supplier"]
    assert "Reading the document…" in held.words()
    assert held.window.status.progress.isVisible()
    assert threading.get_ident() not in held.backend.threads
    held.backend.gate.set()
    held.settle()
    assert "/total" in held.highlighted()


def test_cancel_closes_the_run_and_says_that_the_result_is_partial(held):
    held.click("Cancel")
    held.until(lambda: held.backend.closed_early)
    assert "only part of it" in held.words()
    assert not held.window.commands.copy_json.isEnabled()


def test_cancelling_a_refill_brings_the_earlier_result_back(user):
    before = user.highlighted()
    user.backend.gate.clear()
    user.press("F5")
    user.until(lambda: len(user.highlighted()) == 1)
    user.press("Esc")
    user.settle()
    assert user.highlighted() == before


def test_the_answer_to_a_superseded_request_is_dropped(held):
    held.backend.gate.set()  # The first run finishes, but its answer is not heard before the paste.
    held.fill("Dear Ann", schema(name=STRING), {"/name": Say("Ann")})
    assert held.workspace.current.review.result == {"name": "Ann"}


def test_typing_during_a_fill_leaves_the_highlights_right(held):
    held.type("Copy: ")
    held.backend.gate.set()
    held.settle()
    assert held.highlighted()["/invoice_number"] == "TVB-73052"
    assert "The text has changed" in held.words()


def test_closing_mid_run_ends_the_thread_and_saves(held, session_file):
    held.close()
    assert held.backend.closed_early == 1
    assert session_file.exists()


@pytest.mark.parametrize("error", [FillFailed("Out of memory."), ModelUnavailable("No such GPU.")])
def test_a_failed_fill_says_why_and_can_be_tried_again(launch, error):
    backend = ScriptedBackend()
    backend.failures.append(error)
    user = launch(backend)
    assert str(error) in user.words()
    user.click("Try Again")
    user.settle()
    assert "/total" in user.highlighted()
    assert str(error) not in user.words()


def test_an_unexpected_error_is_reported_and_the_worker_lives_on(user, caplog):
    user.backend.failures.append(KeyError("oops"))
    user.press("F5")
    user.settle()
    assert "KeyError: 'oops'" in user.words()
    assert caplog.records
    caplog.clear()
    user.click("Try Again")
    user.settle()
    assert "KeyError" not in user.words()


def test_a_first_launch_shows_an_example_and_asks_before_downloading(launch):
    user = launch(ScriptedBackend(missing=PARTS))
    assert user.text == examples()[0].text
    for part in PARTS:
        assert part.repo in user.words()
        assert f"{part.size / 1e6:.0f} MB" in user.words()
    user.click("Not Now")
    assert "Download" not in user.words()
    user.click("Fill")
    user.settle()
    assert f"Download {sum(part.size for part in PARTS) / 1e9:.1f} GB" in user.words()
    assert (user.backend.downloads, user.backend.requests) == (0, [])


def test_a_failed_download_is_retried_and_then_the_example_is_filled(launch):
    user = launch(ScriptedBackend(missing=PARTS))
    user.backend.failures.append(RegistryError("The hub could not be reached."))
    user.click("Download")
    user.settle()
    assert "The hub could not be reached." in user.words()
    user.click("Retry")
    user.settle()
    assert user.highlighted()["/invoice_number"] == "TVB-73052"
    assert not user.window.result.card.isVisible()


def test_a_download_shows_progress_and_can_be_cancelled_or_closed_on(launch):
    user = launch(ScriptedBackend(missing=PARTS))
    user.backend.gate.clear()
    user.click("Download")
    user.until(lambda: user.window.result.card.bar.value() in (499, 500))
    user.click("Cancel")
    user.settle()
    user.click("Download")
    user.until(lambda: user.backend.downloads == 2)
    user.close()
    assert user.backend.missing


def test_without_the_writer_a_fill_is_tried_before_it_is_asked_for(launch):
    user = launch(ScriptedBackend(missing=[part for part in PARTS if part.role == "writer"]))
    assert "/total" in user.highlighted()
    user.click("Not Now")
    user.backend.failures.append(ModelUnavailable("The writer is missing."))
    user.press("F5")
    user.settle()
    assert user.window.result.card.ok.isVisible()
