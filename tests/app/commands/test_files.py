import threading
import zipfile
from email.message import EmailMessage

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from deg.documents import Document, PasswordNeeded, ReadCancelled, read_document
from deg.exchange import Format, importing
from deg_app.dialogs.export import ExportDialog
from deg_app.dialogs.import_table import ImportTableDialog
from deg_app.services import import_jobs

from ..invoices import invoice


def test_a_locked_or_bad_file_holds_up_no_other(clerk, folder, monkeypatch):
    def locked(data, encoding, *, name, password, **rest):
        if name == "1.txt" and password != "sesame":
            raise PasswordNeeded("1.txt needs a password.", wrong=bool(password))
        return read_document(data, encoding, name=name, **rest)

    monkeypatch.setattr(importing, "read_document", locked)
    (folder / "0.pdf").write_bytes(b"%PDF-1.7")
    clerk.drop(clerk.window, [folder])
    assert clerk.names() == ["2.txt", "3.txt"]
    assert "0.pdf" in clerk.words()
    for words, password in (("1.txt needs a password", "wrong"), ("does not open", "sesame")):
        assert words in clerk.words(clerk.dialog())
        clerk.type(password)
        clerk.press("Return")
        clerk.come_back()
    assert clerk.field("/number")[0] == "N-1"
    clerk.press("Ctrl+Z", "Ctrl+Z")
    clerk.settle()
    assert clerk.names() == []


def test_reading_shows_progress_and_is_cancelled_keeping_what_was_read(clerk, folder, monkeypatch):
    def slow(data, encoding, *, name, on_progress, cancelled, **_):
        assert threading.current_thread() is not threading.main_thread()
        if name == "2.txt":
            on_progress("Reading page 3", 0.5)
            cancelled.wait(60)
            raise ReadCancelled(name)
        return Document(name, data.decode(), ("It was read as Latin-1.",))

    monkeypatch.setattr(importing, "read_document", slow)
    clerk.services.importer.open([folder])
    clerk.until(lambda: "File 2 of 3: Reading page 3…" in clerk.words())
    clerk.click("Cancel", clerk.window.status)
    clerk.settle()
    assert clerk.names() == ["1.txt"]
    assert clerk.words().count("It was read as Latin-1.") == 1


def test_a_mails_attachment_is_offered_and_shown_as_pages(clerk, tmp_path, make_pdf):
    lines = [(60, 80 + 20 * n, line) for n, line in enumerate(invoice(4).splitlines())]
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ada@example.org", "Invoice"
    mail.set_content("Here it is.")
    mail.add_attachment(make_pdf([lines]), "application", "pdf", filename="bill.pdf")
    (tmp_path / "note.eml").write_bytes(bytes(mail))
    clerk.drop(clerk.window, [tmp_path / "note.eml"])
    pane = clerk.window.document
    assert not pane.tabs.isVisible()
    clerk.click("Open as a Document")
    clerk.settle()
    assert pane.shows_pages
    clerk.until(lambda: pane.pages.view.is_drawn)
    assert "/total" in {each.highlight.pointer for each in pane.pages.view.on_screen()}
    clerk.click_field("/po")
    clerk.press("Ctrl+1")
    at = clerk.text.index("Ada")
    pane.pages.view.select_span((at, at + 3))
    clerk.press("Return")
    assert clerk.field("/po") == ("Ada", "corrected")
    text = clerk.text
    pane.pages.view.select_span((text.index("5.00"), text.index("5.00") + 4))
    clerk.press("Ctrl+D", "Esc")
    assert clerk.window.schema.fields.field.name == "carriage"
    clerk.press("F4", "Ctrl+1", "x")
    assert clerk.view.isVisible()
    assert clerk.text == text
    clerk.window.result.with_evidence.setChecked(True)
    clerk.window.result.tabs.setCurrentIndex(2)
    assert '"page": 1' in clerk.window.result.json.toPlainText()


def test_a_pasted_screenshot_is_read_as_a_document(clerk, monkeypatch):
    def recognise(data, *, name, **_):
        return Document(name, invoice(QImage.fromData(data).width()))

    monkeypatch.setattr(import_jobs, "read_document", recognise)
    picture = QImage(7, 5, QImage.Format.Format_RGB32)
    picture.fill(0)
    QApplication.clipboard().setImage(picture)
    clerk.press("Ctrl+V")
    clerk.settle()
    assert clerk.workspace.current.name.startswith("Screenshot")
    assert clerk.field("/number")[0] == "N-7"


def test_a_table_is_imported_by_the_column_that_is_chosen(clerk, tmp_path):
    rows = "".join(f'{n}a,"{invoice(n)}",Short {n}\n' for n in (1, 2))
    (tmp_path / "t.csv").write_text(f"id,body,gist\n{rows}", "utf-8")
    clerk.drop(clerk.window, [tmp_path / "t.csv"])
    assert clerk.dialog(ImportTableDialog).text_column.currentText() == "body"
    clerk.press("Down", "Return")
    clerk.come_back()
    assert (clerk.names(), clerk.text) == (["1a", "2a"], "Short 1")


def test_a_typed_suffix_overrules_the_format_that_was_left_chosen(reviewing, tmp_path):
    reviewing.press("Ctrl+Shift+E")
    reviewing.dialog(ExportDialog)
    reviewing.press("Return")
    reviewing.name_file(tmp_path / "out.xlsx")
    assert zipfile.is_zipfile(tmp_path / "out.xlsx")
    assert "Written to out.xlsx." in reviewing.words()


def test_every_format_is_exported_and_label_studio_comes_back(reviewing, tmp_path):
    user = reviewing
    user.click_field("/total")
    user.press("1")
    user.settle()
    for number, each in enumerate(Format):
        user.press("Ctrl+Shift+E")
        dialog = user.dialog(ExportDialog)
        assert "Still to review in this project: 5 fields." in user.words(dialog)
        dialog.formats.setCurrentRow(number)
        user.press("Return")
        user.name_file(tmp_path / each.value)
        assert (tmp_path / f"{each.value}{each.suffix}").stat().st_size
        assert "Exported 3 documents. Still to review: 5 fields" in user.words()
    user.window.commands.files.new_project.trigger()
    user.window.commands.files.import_label_studio.trigger()
    user.name_file(tmp_path / "label-studio.json")
    assert len(user.names()) == 3
    assert user.field("/total")[0] in (1001.5, "1,001.50")
    assert '"total"' in user.editor.toPlainText()
    user.press("Ctrl+Z")
    assert user.editor.toPlainText() == ""


def test_a_changed_file_updates_its_document_and_its_pages(clerk, tmp_path, make_pdf):
    def drop(*pages):
        lines = [[(60, 80 + 20 * n, line) for n, line in enumerate(p.splitlines())] for p in pages]
        (tmp_path / "bill.pdf").write_bytes(make_pdf(lines))
        clerk.drop(clerk.window, [tmp_path / "bill.pdf"])

    def pages():
        clerk.settle()
        assert clerk.window.document.shows_pages
        return len(clerk.window.document.pages.view.document.pages)

    drop(invoice(4))
    drop(invoice(4), "Terms overleaf")
    assert (clerk.names(), pages()) == (["bill.pdf"], 2)
    assert "bill.pdf has changed" in clerk.words()
    assert not clerk.workspace.current.needs_fill
    clerk.press("Ctrl+Z")
    assert pages() == 1
    clerk.press("Ctrl+Shift+Z")
    assert pages() == 2


def test_an_attachment_that_is_opened_twice_is_one_document(clerk, tmp_path):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ada@example.org", "Invoice"
    mail.set_content("Here it is.")
    mail.add_attachment(invoice(4), filename="bill.txt")
    (tmp_path / "note.eml").write_bytes(bytes(mail))
    for _ in range(2):
        clerk.drop(clerk.window, [tmp_path / "note.eml"])
        clerk.click("Open as a Document")
        clerk.settle()
    assert clerk.names() == ["note.eml", "note.eml > bill.txt"]
