"""What the user can do to a workspace. Each is one step on the undo stack."""

from collections.abc import Sequence
from pathlib import Path

from deg.documents import DocumentError, read_document

from .buffer import Edit
from .document import Document
from .examples import Example, example_with_text, is_example_schema
from .files import write_atomically
from .history import Change
from .notices import Notice, Remedy
from .workspace import Workspace

_SPELLED_OUT = 3


def new_document(workspace: Workspace, text: str = "") -> None:
    _add(workspace, [Document(text)], "New Document")
    workspace.arrived()


def open_files(workspace: Workspace, paths: Sequence[Path]) -> None:
    """Open what can be opened, and say why the rest could not be."""
    known = {(each.path, each.text): each for each in workspace.documents}
    opened: list[Document] = []
    failures: list[str] = []
    notes: list[str] = []
    for path in paths:
        try:
            read = read_document(path)
        except DocumentError as error:
            failures.append(str(error))
            continue
        notes += read.notes
        where = str(path.absolute())
        opened.append(known.setdefault((where, read.text), Document(read.text, path.name, where)))
    for topic, lines in (("open", failures), ("encoding", notes)):
        workspace.notices.withdraw(topic)
        more = len(lines) - _SPELLED_OUT
        if text := "\n".join(lines[:_SPELLED_OUT] + [f"And {more} more."] * (more > 0)):
            workspace.notices.post(Notice(topic, text, is_error=lines is failures))
    if opened:
        _add(workspace, list(dict.fromkeys(opened)), "Open")
        workspace.arrived()


def open_example(workspace: Workspace, example: Example) -> None:
    """The user's text stays open beside it, and their schema joins the earlier schemas."""
    same = (each for each in workspace.documents if each.text == example.text)
    _add(workspace, [next(same, Document(example.text))], "Open Example")
    replace_schema(workspace, example.schema, join=True)
    workspace.arrived()


def close_document(workspace: Workspace) -> None:
    closing, before = workspace.current, workspace.documents
    rest = [each for each in before if each is not closing] or [Document()]
    _rearrange(workspace, rest, rest[min(before.index(closing), len(rest) - 1)], "Close Document")
    if not _is_disposable(closing) and (not closing.path or closing.buffer.revision):
        reopen = Remedy("Reopen", lambda: _add(workspace, [closing], "Reopen"))
        text = f"Closed “{workspace.title(closing)}”. Its text is not saved in any file."
        workspace.notices.post(Notice("closed", text, remedy=reopen))


def open_schema(workspace: Workspace, path: Path) -> None:
    try:
        source = read_document(path).text
    except DocumentError as error:
        workspace.notices.post(Notice("open", str(error), is_error=True))
    else:
        workspace.notices.withdraw("open")
        replace_schema(workspace, source)


def replace_schema(workspace: Workspace, source: str, *, join: bool = False) -> None:
    old = workspace.schema.text
    if old == source:
        return
    workspace.notices.withdraw("schema")
    if old.strip() and not is_example_schema(old):
        workspace.earlier_schemas = list(dict.fromkeys([old, *workspace.earlier_schemas]))
        back = Remedy("Bring It Back", lambda: replace_schema(workspace, old))
        text = "Your schema was replaced. It is kept under File › Earlier Schemas."
        workspace.notices.post(Notice("schema", text, remedy=back))
    workspace.edit(workspace.schema, Edit(0, old, source), "Replace Schema", join)
    workspace.check_schema()


def save_text(workspace: Workspace, path: Path, text: str) -> bool:
    """Write JSON text as UTF-8. A lone surrogate becomes the escape that JSON has for it."""
    try:
        write_atomically(path, text.encode("utf-8", "backslashreplace"))
    except OSError as error:
        message = f"{path.name} could not be saved: {error.strerror or error}."
        workspace.notices.post(Notice("save", message, is_error=True))
        return False
    workspace.notices.withdraw("save")
    return True


def _is_disposable(document: Document) -> bool:
    """Whether it holds nothing of the user's."""
    return not document.path and (document.is_blank or bool(example_with_text(document.text)))


def _add(workspace: Workspace, arriving: list[Document], label: str) -> None:
    kept = [each for each in workspace.documents if each in arriving or not _is_disposable(each)]
    documents = kept + [each for each in arriving if each not in kept]
    _rearrange(workspace, documents, arriving[0], label)


def _rearrange(workspace: Workspace, after: list[Document], current: Document, label: str) -> None:
    before, was_current = workspace.documents, workspace.current
    workspace.history.perform(
        Change(
            label,
            lambda: workspace.set_documents(after, current),
            lambda: workspace.set_documents(before, was_current),
        )
    )
