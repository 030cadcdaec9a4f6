"""The files inside a file: the members of an archive or a mailbox, and attachments."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from deg import limits
from deg.documents.context import ReadContext
from deg.documents.document import Attachment
from deg.documents.errors import DocumentError
from deg.documents.formats import FOLDER_KINDS, SUFFIXES
from deg.documents.kinds import folder_reader_of, format_of
from deg.documents.members import Member
from deg.documents.office.package import damage_reported

_CLUTTER = re.compile(r"\.|~\$|(?:thumbs\.db|desktop\.ini|__macosx)$", re.IGNORECASE)
_FOLDER_START = re.compile(rb"PK|(?:\xef\xbb\xbf)?\s*From ")


def is_clutter(name: str) -> bool:
    """Whether it is a hidden file or folder, or one that a system keeps for itself."""
    return name not in (".", "..") and _CLUTTER.match(name) is not None


def is_document_name(name: str) -> bool:
    """A name with no real suffix, such as `scan.0042`, may be anything, so it is tried."""
    suffix = PurePath(name).suffix.lower()
    return suffix in SUFFIXES or not suffix[1:].isalpha()


@dataclass
class _Tally:
    files: int = 0
    size: int = 0


@dataclass(frozen=True)
class Entry:
    """A file that was named, or a file inside it. It is not read until `read` is called."""

    name: str
    """Of the outermost file."""
    read: Callable[[str | None], bytes]
    """Takes a password. Raises `DocumentError`."""
    within: tuple[str, ...] = ()
    """The names that lead from the outermost file to this one."""
    part: str = ""
    """The same as positions, such as `#2#0`."""
    _unpacked: _Tally = field(default_factory=_Tally)
    """Shared by everything in the outermost file."""
    _attached: _Tally = field(default_factory=_Tally)
    """Shared by a document and its attachments."""

    @property
    def label(self) -> str:
        return " > ".join((self.name, *self.within))

    def members(self, data: bytes) -> tuple[list[Entry], list[str]] | None:
        """The documents in `data` and the names of its other files, or None if it is no folder.

        Raises `DocumentError` before anything is unpacked, if it is damaged or past a limit.
        """
        context = ReadContext(self.label)
        if not _FOLDER_START.match(data) or (kind := format_of(data, context)) not in FOLDER_KINDS:
            return None
        with damage_reported(context):
            members = list(folder_reader_of(kind).members(data, context))
        entries, others = [], []
        for number, member in enumerate(members):
            if any(map(is_clutter, member.name.split("/"))):
                continue
            if not is_document_name(member.name):
                others.append(member.name)
                continue
            entries.append(replace(self._inner(number, member), _attached=_Tally()))
        if not entries:
            raise context.refusal("holds no documents")
        return entries, others

    def attachments(self, attachments: Sequence[Attachment]) -> list[Entry]:
        """Raises `DocumentError` past a limit."""
        self._attached.files += len(attachments)
        if attachments and self._attached.files > limits.MAX_ATTACHMENTS:
            most = limits.MAX_ATTACHMENTS
            raise DocumentError(f"{self.label} has more attachments than the limit of {most}.")
        members = (Member.of(each.name, each.data) for each in attachments)
        return [self._inner(number, member) for number, member in enumerate(members)]

    def _inner(self, number: int, member: Member) -> Entry:
        self._unpacked.files += 1
        self._unpacked.size += min(member.size, limits.MAX_FILE_BYTES)  # a larger one is not read
        if self.part.count("#") >= limits.MAX_ARCHIVE_DEPTH:
            why = f"has files inside files deeper than the limit of {limits.MAX_ARCHIVE_DEPTH}"
        elif self._unpacked.files > limits.MAX_ARCHIVE_FILES:
            why = f"holds more files than the limit of {limits.MAX_ARCHIVE_FILES:,}"
        elif self._unpacked.size > limits.MAX_ARCHIVE_BYTES:
            why = f"unpacks to more than the limit of {limits.MAX_ARCHIVE_BYTES >> 30} GiB"
        else:
            within, part = (*self.within, member.name), f"{self.part}#{number}"
            return replace(self, read=member.read, within=within, part=part)
        raise DocumentError(f"{self.name} {why}.")
