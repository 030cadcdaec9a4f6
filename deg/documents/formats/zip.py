"""ZIP archives. Files are unpacked one at a time and in memory, never to the disk."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial

from deg import limits
from deg.documents.context import ReadContext
from deg.documents.errors import PasswordNeeded
from deg.documents.members import Member
from deg.documents.plaintext import decode_declared
from deg.wording import natural_key

_IS_ENCRYPTED, _HAS_UTF8_NAME = 0x1, 0x800
_AES = 99
# zipfile puts no bound on what its other methods unpack in one step.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def members(data: bytes, context: ReadContext) -> Iterator[Member]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    named = ((_name(info), info) for info in archive.infolist())
    for name, info in sorted(named, key=lambda pair: natural_key(pair[0])):
        if not name.endswith("/"):
            inner = ReadContext(f"{context.name} > {name}")
            yield Member(name, info.file_size, partial(_unpack, archive, info, inner))


def _name(info: zipfile.ZipInfo) -> str:
    name = info.orig_filename
    if not name.isascii() and not info.flag_bits & _HAS_UTF8_NAME:  # macOS writes UTF-8 unmarked
        name = decode_declared(name.encode("cp437"), "cp437")
    return "".join(filter(str.isprintable, re.sub(r"[/\\]+", "/", name)))


def _unpack(
    archive: zipfile.ZipFile, info: zipfile.ZipInfo, context: ReadContext, password: str | None
) -> bytes:
    if info.file_size > limits.MAX_FILE_BYTES:
        raise context.refusal(f"is larger than the limit of {limits.MAX_FILE_BYTES >> 20} MiB")
    if info.compress_type not in _METHODS:
        how = "is locked with AES" if info.compress_type == _AES else "is packed in an unusual way"
        raise context.refusal(f"{how}; unpack the archive and open the files in it")
    is_locked = info.flag_bits & _IS_ENCRYPTED
    if is_locked and not password:
        raise PasswordNeeded(f"{context.name} needs a password.")
    try:
        with archive.open(info, pwd=password.encode() if password else None) as stream:
            return stream.read(info.file_size + 1)
    except Exception:  # zipfile and zlib raise half a dozen kinds
        if is_locked:
            raise PasswordNeeded(
                f"{context.name} does not open with that password.", True
            ) from None
        raise context.refusal("is damaged or cut short") from None
