"""Tell the files that are no plain text, and name those that ncm does not read."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ncm.errors import NcmError, file_error
from ncm.readers.files import first_bytes
from ncm.readers.limits import check_expansion

ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BY_START = {b"%PDF": "PDF", b"{\\rtf": "RTF", b"AT&TFORM": "DjVu"}
_BY_MEDIA_TYPE = {b"opendocument.text": "an OpenDocument text, odt", b"application/epub": "EPUB"}
_BY_MEMBER = {"META-INF/container.xml": "EPUB", "ppt/presentation.xml": "PowerPoint"}
_OLD_WORD = "WordDocument".encode("utf-16-le")


def office_format(path: Path) -> str | None:
    """Say "table" for a workbook, "docx" for a Word document, and nothing for any other file that can be read."""
    start = first_bytes(path, 100)
    if name := next((name for sign, name in _BY_START.items() if start.startswith(sign)), None):
        raise _not_read(path, name)
    if start.startswith(_OLD_OFFICE):
        if path.suffix.lower() == ".doc" or (path.suffix.lower() != ".xls" and _OLD_WORD in path.read_bytes()):
            raise _not_read(path, "Word's older format, doc")
        return "table"
    if not start.startswith(ZIP):
        return None
    if name := next((name for sign, name in _BY_MEDIA_TYPE.items() if sign in start), None):
        raise _not_read(path, name)
    return _zipped_format(path)


def _zipped_format(path: Path) -> str:
    try:
        with ZipFile(path) as archive:
            parts = archive.infolist()
    except (BadZipFile, OSError, RuntimeError, ValueError) as error:
        raise file_error(path, f"this file is damaged or cut short ({error})") from error
    check_expansion(path, sum(part.file_size for part in parts))
    names = {part.filename for part in parts}
    if unread := names & _BY_MEMBER.keys():
        raise _not_read(path, _BY_MEMBER[min(unread)])
    if any(name.startswith("word/") for name in names):
        return "docx"
    if "content.xml" in names or any(name.startswith("xl/") for name in names):
        return "table"
    raise file_error(path, "this is a zip archive; unpack it")


def _not_read(path: Path, name: str) -> NcmError:
    return file_error(path, f"this is {name}, which ncm does not read; save it as plain text, docx or HTML")
