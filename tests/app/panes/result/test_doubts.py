from deg.schema.plan import Problem
from deg_app.state import operations

from ...scripted import Say
from ...texts import NUMBER, STRING, schema

GUESS = "1.250 may have three decimals, or be in thousands."
GERMAN = "The document is in German, and the model reads only English well."
TIME = {"type": "string", "format": "time"}


def _weigh(user):
    weight = Say(1.25, "1.250", 0.99, doubt=GUESS, readings=(1250,), others={"7.5": 0.01})
    user.fill("Weight: 1.250\nTare: 7.5", schema(weight=NUMBER), {"/weight": weight})
    user.click_field("/weight")


def test_a_guess_says_why_and_its_other_reading_is_one_key_away(user):
    _weigh(user)
    assert user.form() == [f"weight: 1.25 (unsure, check). {GUESS}"]
    strip = user.words(user.window.document.evidence)
    assert strip.count(GUESS) == 1
    assert "99%" not in strip
    assert {"Readings", "1.25", "1250", "Runners-up"} <= set(strip.splitlines())
    user.press("1")
    user.settle()
    assert user.field("/weight") == (1250, "corrected")
    assert GUESS not in user.words()


def test_no_threshold_accepts_a_guess_and_a_click_keeps_its_reading(user):
    _weigh(user)
    operations.set_threshold(user.workspace, 0.0)
    user.settle()
    assert user.field("/weight") == (1.25, "model")
    user.click("1.25", user.window.document.evidence)
    assert user.field("/weight") == (1.25, "confirmed")


def test_an_unparsed_answer_offers_its_readings(user):
    start = Say(None, "5:30", status="unparsed", readings=("05:30:00Z", "17:30:00Z"))
    user.fill("Start: 5:30", schema(start=TIME), {"/start": start})
    user.click_field("/start")
    assert "5:30 am\n5:30 pm" in user.words(user.window.document.evidence)
    user.press("2")
    assert user.field("/start") == ("17:30:00Z", "corrected")


def test_a_draft_gets_the_same_verdict_as_a_result(user):
    _weigh(user)
    user.backend.gate.clear()
    user.press("F5")
    user.until(lambda: user.workspace.current.outcome.review is None)
    assert user.workspace.current.outcome.fields["/weight"].needs_review


def test_a_doubt_about_the_whole_document_is_said_once(user):
    absent = Say(None, status="absent", confidence=0.99, doubt=GERMAN)
    script = {"/a": absent, "/b": absent, "/c": Say("Kunde", doubt=GERMAN)}
    user.fill("Der Kunde zahlt.", schema(a=STRING, b=STRING, c=STRING), script)
    assert user.words().count(GERMAN) == 1
    assert "Check 3 answers." in user.words(user.window.result)
    user.press("Ctrl+2", "Shift+Return")
    user.settle()
    assert GERMAN not in user.words()


def test_a_fallback_to_the_cpu_is_shown(user):
    user.backend.warnings = (
        Problem(("device",), "The GPU cannot be used, so this ran on the CPU."),
    )
    _weigh(user)
    assert "The GPU cannot be used" in user.words(user.window.result)


def test_the_threshold_starts_at_95_and_one_that_was_chosen_stays(launch):
    user = launch()
    assert user.window.documents.threshold.slider.value() == 95
    operations.set_threshold(user.workspace, 0.7)
    user.paste_over(user.view, "My own text")
    user.close()
    assert launch().window.documents.threshold.slider.value() == 70


def test_selected_text_that_is_a_guess_still_needs_a_check(user):
    user.fill("Weight: 1.250", schema(weight=NUMBER), {"/weight": Say(None, status="absent")})
    user.click_field("/weight")
    user.press("/")
    user.type("1.2")
    user.press("Return")
    user.settle()
    assert user.workspace.selection.entry.needs_review
    assert {"1.25", "1250"} <= set(user.words(user.window.document.evidence).splitlines())


def test_copied_json_is_said_to_hold_a_value_that_needs_review(user):
    _weigh(user)
    user.press("F6")
    assert "Copied the JSON, with 1 value still to review" in user.words()
