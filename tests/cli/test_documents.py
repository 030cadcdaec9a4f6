import io
import json
from email.message import EmailMessage

import pytest
from pypdf import PdfWriter

from deg.api.events import Finished
from deg.api.response import Answer, Response, Status, Usage
from deg.cli import engines
from deg.cli.main import main
from deg.schema.plan import Kind


class LastWordEngine:
    def run(self, request, pins):
        word = request.context.split()[-1]
        start = request.context.rindex(word)
        answer = Answer("", Kind.EXTRACT, Status.FILLED, word, 1, (start, start + len(word)), word)
        yield Finished(Response("m", "00", word, {"": answer}, {}, (), (), Usage(1, 0, "cpu")))


@pytest.fixture
def deg(tmp_path, monkeypatch, capsys, make_pdf):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(engines, "recipe", lambda args: LastWordEngine)
    (tmp_path / "schema.yaml").write_text("type: string\n")
    pdf = make_pdf([[(50, 50, "Invoice")], [(50, 50, "Total 12")]])
    writer = PdfWriter(clone_from=io.BytesIO(pdf))
    writer.encrypt("open", algorithm="RC4-128")
    writer.write(tmp_path / "locked.pdf")
    message = EmailMessage()
    message["From"] = "a@example.com"
    message.set_content("Enclosed")
    message.add_attachment(pdf[:99], "application", "pdf", filename="cut.pdf")
    message.add_attachment(pdf, "application", "pdf", filename="bill.pdf")
    (tmp_path / "a.eml").write_bytes(bytes(message))

    def run(*args):
        status = main(args)
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


def test_attachments_follow_their_mail_and_a_batch_goes_on(deg):
    status, lines, err = deg("fill", "--schema", "schema.yaml", "locked.pdf", "a.eml")
    assert (status, [line.get("result") for line in lines]) == (1, [None, "Enclosed", None, "12"])
    assert [line.get("attachment") for line in lines] == [None, None, ["cut.pdf"], ["bill.pdf"]]
    assert lines[3]["fields"][""]["page"] == 2
    assert "locked.pdf needs a password; give it with --password." in err


def test_a_password_and_no_attachments(deg):
    flags = ("--schema", "schema.yaml", "--password", "open", "--no-attachments")
    status, lines, _ = deg("fill", *flags, "locked.pdf", "a.eml")
    assert (status, [line["result"] for line in lines]) == (0, ["12", "Enclosed"])


def test_read_prints_the_text_that_spans_count_in(deg, monkeypatch):
    monkeypatch.setenv("DEG_PDF_PASSWORD", "open")
    status, (read, gone), _ = deg("read", "locked.pdf", "gone.pdf")
    assert read == {
        "file": "locked.pdf",
        "text": "Invoice\n\nTotal 12\n",
        "pages": [[0, 8], [9, 18]],
    }
    assert (status, gone["error"]) == (1, "gone.pdf does not exist.")
