"""The one error that ncm raises on purpose."""

from os import PathLike


class NcmError(Exception):
    """A problem that the user can fix. Its message is one line that names the cause."""


def file_error(path: str | PathLike[str], cause: str, line: int | None = None) -> NcmError:
    return NcmError(f"{path}: {cause}" if line is None else f"{path}, line {line}: {cause}")
