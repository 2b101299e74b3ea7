"""Where the language packs and the sample are."""

from pathlib import Path


def shipped_folder(name: str) -> Path:
    """rules/ and data/ stand inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
