"""Write the files of a case."""

from tests.support import cases

VERSION_CASES = cases("versions", "bibles", "tei", "collations", "documents")


def write_files(case, folder, encoding="utf-8", line_end=None):
    """The paths, in the order of the case; or the folder, if the case reads that."""
    folder.mkdir(exist_ok=True)
    for name, content in case["files"].items():
        if line_end:
            content = content.removeprefix("\N{BYTE ORDER MARK}").replace("\r\n", "\n").replace("\n", line_end)
        (folder / name).write_bytes(content.encode(encoding))
    return [folder] if case.get("folder") else [folder / name for name in case["files"]]


def texts(version):
    return {passage.id: passage.text for passage in version.passages}
