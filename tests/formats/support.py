"""Write the files of a case."""


def write_files(case, folder):
    """The paths, in the order of the case; or the folder, if the case reads that."""
    folder.mkdir(exist_ok=True)
    for name, content in case["files"].items():
        (folder / name).write_bytes(content.encode())
    return [folder] if case.get("folder") else [folder / name for name in case["files"]]


def texts(version):
    return {passage.id: passage.text for passage in version.passages}
