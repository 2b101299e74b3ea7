"""The errors that ncm raises on purpose."""

from os import PathLike


class NcmError(Exception):
    """A problem that the user can fix. Its message names the cause in one line, or in one for each mistake."""


class NothingInCommonError(NcmError):
    """Two versions share no passage, which two fragments need not."""


def file_error(path: str | PathLike[str], cause: str, line: int | None = None) -> NcmError:
    return NcmError(f"{path}: {cause}" if line is None else f"{path}, line {line}: {cause}")


def checked_text(text: str) -> str:
    """Refuse a string with a lone surrogate, which Python can hold and no file can."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        near = text[max(error.start - 20, 0) : error.end + 20]
        raise NcmError(f"{near!a} holds half a character, as when text is read in the wrong encoding") from error
    return text
