"""The compound file (OLE) that holds a DOC, XLS or MSG file's streams."""

import io

from olefile import DEFECT_INCORRECT, OleFileIO

from deg.documents.context import ReadContext


def open_compound(data: bytes) -> OleFileIO:
    """Reading a stream that is cut short is an error, where by default it would give a part."""
    compound = OleFileIO(io.BytesIO(data))
    compound._raise_defects_level = DEFECT_INCORRECT  # only now: many sound files have odd headers
    return compound


def stream_names(data: bytes, context: ReadContext) -> set[str]:
    """Those at the top, since an embedded object has streams of its own."""
    try:
        return {entry.name for entry in open_compound(data).root.kids}
    except Exception as error:  # olefile raises whatever its unpacking does
        raise context.refusal("is an Office document that is damaged or cut short") from error
