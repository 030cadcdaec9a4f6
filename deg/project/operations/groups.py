"""Making one record of several documents."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from pathlib import PureWindowsPath  # It takes either system's separator, and projects travel.
from sqlite3 import Connection

from deg.project import membership, origins
from deg.project.changes import Change, SetGroup, joined
from deg.project.errors import Refused
from deg.project.membership import MAX_GROUP
from deg.project.origins import KnownDocument
from deg.project.project import Project

_Key = Callable[[Connection, KnownDocument], str]


def group_documents(project: Project, documents: Iterable[int], name: str | None = None) -> Change:
    """They leave any group that they are in; a group's id stands for all its documents.

    Without a name, the group goes by its first document's. The inverse's `document` is the group.
    """
    store = project.store
    with store.writing() as connection:
        members = _documents_in(project, documents)
        if len(members) < 2:
            raise Refused("Select two or more documents to group.")
        if len(members) > MAX_GROUP:
            raise Refused(f"That is {len(members):,} documents, and a group holds {MAX_GROUP}.")
        leaving = _leave(project, members)
        group = membership.insert_group(connection, name or "")
        step = SetGroup(group, name or "", tuple(members))
        return Change(store, "Group", (*leaving, step), group).apply()


def group_by_folder(project: Project, documents: Iterable[int] | None = None) -> Change:
    """A group for each folder that two or more came from, named after it. None means all."""
    found = _alike(project, documents, _folder_of)
    groups = [(PureWindowsPath(folder).name, members) for folder, members in found.items()]
    return _group_each(project, groups, "No two of these documents are from the same folder.")


def group_mails(project: Project, documents: Iterable[int] | None = None) -> Change:
    """A group for each mail, or other file, with its attachments. None means all."""
    with project.transaction():
        found = _alike(project, None, _mail_of)
        chosen = set(_documents_in(project, documents))
        groups = [("", members) for members in found.values() if chosen.intersection(members)]
        return _group_each(project, groups, "None of these has an attachment in the project.")


def ungroup(project: Project, records: Iterable[int]) -> Change:
    """Dissolves each group given, and takes each document given out of its group."""
    with project.transaction():
        members = _documents_in(project, records)
        if not (steps := _leave(project, members)):
            raise Refused("Select a group first.")
        return Change(project.store, "Ungroup", steps, members[0]).apply()


def _documents_in(project: Project, records: Iterable[int] | None) -> list[int]:
    if records is None:
        return [entry.id for entry in project.queries.documents()]
    return sorted({member for record in records for member in project.members(record)})


def _leave(project: Project, documents: Sequence[int]) -> tuple[SetGroup, ...]:
    """A group that would be left with one document is dissolved."""
    steps = []
    with project.store.reading() as connection:
        groups = dict.fromkeys(membership.group_of(connection, each) for each in documents)
        for group in map(project.store.record, filter(None, groups)):
            everyone = membership.members_of(connection, group.id, with_removed=True)
            rest = tuple(each for each in everyone if each not in documents)
            stays = len(set(group.members or ()).difference(documents)) > 1
            steps.append(SetGroup(group.id, group.name, rest if stays else ()))
    return tuple(steps)


def _alike(project: Project, documents: Iterable[int] | None, key: _Key) -> Mapping[str, list[int]]:
    """Those that share a key. A table's rows are records of their own, and so are left out."""
    found = defaultdict(list)
    with project.store.reading() as connection:
        for document in _documents_in(project, documents):
            for known in origins.find(connection, "id", document):
                if not known.origin.is_row:
                    found[key(connection, known)].append(document)
    return {name: members for name, members in found.items() if len(members) > 1}


def _mail_of(connection: Connection, known: KnownDocument) -> str:
    """The origin of the outermost document that holds it. An archive is no document."""
    origin = known.origin
    if origin.file.lower().endswith((".eml", ".msg")):  # A mail with no text is not added.
        return origin.file
    places = accumulate((f"#{step}" for step in origin.part.split("#")[1:]), initial=origin.file)
    return next(place for place in places if origins.find(connection, "origin", place, 1))


def _folder_of(connection: Connection, known: KnownDocument) -> str:
    file = PureWindowsPath(known.origin.file)
    if _mail_of(connection, known) == known.origin.file:
        return str(file.parent)
    inner = [*known.name.split(" > "), ""][1]  # as in "claims.zip > 0042/letter.pdf"
    return str(file / PureWindowsPath(inner).parent)


def _group_each(project: Project, groups: Sequence[tuple[str, list[int]]], if_none: str) -> Change:
    if not groups:
        raise Refused(if_none)
    with project.transaction():
        inverses = [
            group_documents(project, members, name)
            for name, members in groups
            if not set(members) <= set(project.members(project.record_of(members[0])))
        ]
    return joined("Group", inverses or [Change(project.store, "")])
