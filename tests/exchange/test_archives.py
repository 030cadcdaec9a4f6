import io
import json
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest

from deg import limits
from deg.cli.main import main
from deg.documents import DocumentError, PasswordNeeded, read_document
from deg.exchange import AttachedFile, import_files, read_table

# Made by Info-ZIP: a.txt holds "Total 12", and the password is "open".
LOCKED = bytes.fromhex(
    "504b03040a000900000052069e5d1a5766ba140000000800000005000000612e7478749b523ec12d4380ca4e68a0"
    "5bf65226eaebddbc3f504b07081a5766ba1400000008000000504b01021e030a000900000052069e5d1a5766ba14"
    "00000008000000050000000000000001000000a48100000000612e747874504b0506000000000100010033000000"
    "470000000000"
)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def mail(subject, body, attached=None, **headers):
    message = EmailMessage()
    for name, value in {"From": "a@example.com", "Subject": subject, **headers}.items():
        message[name] = value
    message.set_content(body)
    for name, data in (attached or {}).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return bytes(message)


def mailbox(*messages):
    return b"".join(b"From a@example.com Mon Mar  3 09:00:00 2025\n%b\n" % m for m in messages)


@pytest.fixture
def add(project, tmp_path):
    def add(name, data, **options):
        (tmp_path / name).write_bytes(data)
        return list(import_files(project, [tmp_path / name], **options))

    return add


def test_an_archive_opens_like_a_folder_and_a_bad_file_stops_nothing(project, add):
    files = {
        **{"2025/10.txt": "ten", "2025/2.txt": "two", "2025/": "", "bad.txt": "spoilt"},
        **{"__MACOSX/2025/._2.txt": "x", ".DS_Store": "x", "run.exe": "x"},
        "inner.zip": zipped({"Büro.txt": "deep"}),
    }
    data = zipped(files, zipfile.ZIP_STORED).replace(b"spoilt", b"SPOILT")
    steps = add("a.zip", data)
    names = ["2025/2.txt", "2025/10.txt", "bad.txt", "inner.zip > Büro.txt"]
    assert [step.name for step in steps] == [f"a.zip > {name}" for name in names]
    assert steps[0].notes == ("Passed over, as no kind of document: run.exe.",)
    assert steps[2].failure == "a.zip > bad.txt is damaged or cut short."
    assert (steps[-1].done, steps[-1].total) == (4, 4)
    assert [project.review(n).text for s in steps for n in s.documents] == ["two", "ten", "deep"]
    assert [step.documents for step in add("a.zip", data)] == [step.documents for step in steps]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_mailbox_gives_its_messages_but_not_the_deleted_ones(project, add, line_end):
    first = mail("Bill 1/2", "Paid.\n\nFrom now on, by 9:30\n>From Ada\n")
    deleted = mail("Gone", "Deleted", **{"X-Mozilla-Status": "0009"})
    data = mailbox(first, deleted, mail("Größe", "Enclosed", {"b.txt": b"Total 12"}))
    steps = add("Inbox", data.replace(b"\n", line_end), with_attachments=True)
    assert [(step.name, step.part) for step in steps] == [
        ("Inbox > Bill 1 2.eml", "#0"),
        ("Inbox > Größe.eml", "#1"),
        ("Inbox > Größe.eml > b.txt", "#1#0"),
    ]
    assert project.review(steps[0].documents[0]).text.endswith("by 9:30\nFrom Ada\n")


def test_an_attached_archive_is_opened_when_it_is_asked_for(project, add):
    (step,) = add(
        "a.eml", mail("Bills", "See", {"b.zip": zipped({"1.txt": "one", "2.txt": "two"})})
    )
    (attached,) = step.attachments
    offered = AttachedFile(attached.name, attached.data, step.path, f"{step.part}#0")
    steps = [(each.name, each.part, each.failure) for each in import_files(project, [offered])]
    assert steps == [("b.zip > 1.txt", "#0#0", None), ("b.zip > 2.txt", "#0#1", None)]


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("MAX_ARCHIVE_FILES", "holds more files than the limit of 2"),
        ("MAX_ARCHIVE_BYTES", "unpacks to more than the limit"),
    ],
)
def test_an_archive_past_a_limit_is_refused_before_any_file_is_read(add, monkeypatch, limit, words):
    monkeypatch.setattr(limits, limit, 2)
    (step,) = add("a.zip", zipped({"1.txt": "a", "2.txt": "b", "3.txt": "c"}))
    assert words in step.failure and not step.documents


def test_archives_may_not_lie_too_deep(add):
    data = zipped({"a.txt": "deep"})
    for _ in range(limits.MAX_ARCHIVE_DEPTH):
        data = zipped({"a.zip": data})
    (step,) = add("a.zip", data)
    assert step.failure == "a.zip has files inside files deeper than the limit of 10."


def test_the_limit_on_attachments_is_for_each_message(add, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ATTACHMENTS", 1)
    data = mailbox(*(mail(name, name, {"a.txt": name.encode()}) for name in ("one", "two")))
    assert [step.failure for step in add("a.mbox", data, with_attachments=True)] == [None] * 4


def test_one_document_is_read_from_an_archive_only_if_it_is_alone():
    document = read_document(zipped({"in/a.txt": "alone", "Thumbs.db": "x"}), name="a.zip")
    assert (document.name, document.text, document.notes) == ("a.zip > in/a.txt", "alone", ())
    with pytest.raises(DocumentError, match=r"a\.mbox holds 2 documents, not one"):
        read_document(mailbox(mail("a", "b"), mail("c", "d")), name="a.mbox")


def test_a_locked_archive_asks_for_its_password(project, add):
    with pytest.raises(PasswordNeeded, match="needs a password"):
        read_document(LOCKED)
    tries = iter(["wrong", "open"])
    (step,) = add("a.zip", LOCKED, ask_password=lambda _: next(tries))
    assert project.review(step.documents[0]).text == "Total 12"


def test_the_commands_give_a_line_for_each_file(tmp_path, capsys):
    files = {"a.txt": "one", "b.pdf": "%PDF-1.7\n1 0 obj", "c.eml": mail("Hi", "two")}
    (tmp_path / "a.zip").write_bytes(zipped(files))
    assert main(["read", "--no-attachments", str(tmp_path / "a.zip")]) == 1
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [line["attachment"] for line in lines] == [["a.txt"], ["b.pdf"], ["c.eml"]]
    assert ["error" in line for line in lines] == [False, True, False]


@pytest.mark.parametrize("name", ["orders.xls", "orders.ods"])
def test_other_workbooks_import_as_tables_with_their_hidden_rows(name):
    table = read_table(Path(__file__).parents[1] / "documents/samples" / name)
    assert (table.sheets, table.columns[:3]) == (("Orders",), ("Item", "Price", "Cost"))
    assert [row[0] for row in table.rows] == ["Paper", "Hidden", "Ink 240¹", "Pens", "Both"]
