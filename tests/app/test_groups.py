"""Several documents that make one record."""

from email.message import EmailMessage
from itertools import product
from zipfile import ZipFile

import pytest

from .scripted import Say, ScriptedBackend
from .test_access import check
from .texts import STRING, schema

TEXTS = {
    "letter.txt": "name: Ada Byron\ncity: Leeds\n",
    "bill.txt": "Thank you.\ncity: York\nref: R-7\nAsk for Grace Hopper\n",
}


def read(request):
    lines = dict(each.split(": ") for each in request.context_text.splitlines() if ": " in each)
    absent = Say(None, status="absent")
    return {
        f"/{key}": Say(lines[key]) if key in lines else absent for key in ("name", "city", "ref")
    }


@pytest.fixture
def desk(launch):
    user = launch(ScriptedBackend(read))
    user.paste_over(user.editor, schema(name=STRING, city=STRING, ref=STRING))
    user.settle()
    return user


@pytest.fixture
def grouped(desk, tmp_path):
    for name, text in TEXTS.items():
        (tmp_path / name).write_text(text)
    desk.drop(desk.window, [tmp_path / name for name in TEXTS])
    desk.press("Ctrl+4", "Shift+Down", "Ctrl+Shift+G")
    desk.settle()
    return desk


def test_grouping_and_ungrouping_are_undone(grouped):
    assert len(grouped.names()) == 1
    assert [grouped.field(at)[0] for at in ("/name", "/ref")] == ["Ada Byron", "R-7"]
    check(grouped.window)
    for keys, count in (("Ctrl+Shift+U", 2), ("Ctrl+Z", 1), ("Ctrl+Z", 2), ("Ctrl+Shift+Z", 1)):
        grouped.press(keys)
        grouped.settle()
        assert len(grouped.names()) == count
        assert grouped.window.document.sources.isVisible() == (count == 1)
    assert not grouped.workspace.notices.all[1:]


def test_a_value_names_its_document_and_opens_it_at_the_place(grouped):
    for pointer, name, value in (("/name", "letter.txt", "Ada Byron"), ("/ref", "bill.txt", "R-7")):
        grouped.click_field(pointer)
        assert grouped.text == TEXTS[name]
        assert grouped.highlighted()[pointer] == value
        assert f"in {name}" in grouped.words()
    assert "/name" not in grouped.highlighted()


@pytest.mark.parametrize(("key", "other"), [("Return", False), ("1", True)])
def test_a_conflict_shows_both_values_and_one_key_takes_either(grouped, key, other):
    grouped.click_field("/city")
    first, state = grouped.field("/city")
    assert state == "model"
    assert "Leeds  ·  letter.txt" in grouped.words()
    assert "York  ·  bill.txt" in grouped.words()
    grouped.press(key)
    grouped.settle()
    assert (grouped.field("/city")[0] != first) == other
    assert not grouped.workspace.current.review.pending


def test_a_value_is_corrected_from_another_document(grouped):
    grouped.click_field("/name")
    grouped.press("/")
    grouped.type("grace h")
    grouped.press("Return")
    grouped.settle()
    assert grouped.field("/name") == ("Grace Hopper", "corrected")
    assert grouped.workspace.selection.answer.source == "bill.txt"


def test_an_edit_goes_to_the_document_on_screen_and_only_that_is_filled_again(grouped):
    grouped.click_field("/name")
    grouped.press("Alt+PgDown", "Ctrl+1", "Ctrl+End")
    grouped.type("Bye")
    grouped.backend.requests.clear()
    grouped.press("F5")
    grouped.settle()
    assert [each.context_text for each, _ in grouped.backend.requests] == [
        TEXTS["bill.txt"] + "Bye"
    ]
    assert not grouped.workspace.stale_reason


def test_a_mail_and_its_attachment_are_opened_as_one_record(desk, tmp_path):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ada@example.org", "Claim"
    mail.set_content(TEXTS["letter.txt"])
    mail.add_attachment(b"ref: R-7\n", "application", "octet-stream", filename="bill.txt")
    (tmp_path / "note.eml").write_bytes(bytes(mail))
    desk.drop(desk.window, [tmp_path / "note.eml"])
    desk.click("Open as One Record")
    desk.settle()
    assert [*desk.workspace.current.sources.values()] == ["note.eml", "note.eml > bill.txt"]
    assert [desk.field(at)[0] for at in ("/name", "/ref")] == ["Ada Byron", "R-7"]


def test_an_archive_opens_like_a_folder_and_its_folders_are_grouped(desk, tmp_path):
    with ZipFile(tmp_path / "claims.zip", "w") as archive:
        for folder, (name, text) in product("ab", TEXTS.items()):
            archive.writestr(f"{folder}/{name}", text + folder)
    desk.drop(desk.window, [tmp_path / "claims.zip"])
    assert len(desk.names()) == 4
    desk.window.commands.files.group_folders.trigger()
    desk.settle()
    assert desk.names() == ["a", "b"]
