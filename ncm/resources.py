"""Where the language packs and the sample are."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


def shipped_folder(name: str) -> Path:
    """Find rules/ or data/, which stand inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


@cache
def language_tables() -> dict[str, dict[str, str]]:
    """Read rules/languages.toml, which has what is needed before a text's language is known."""
    return tomllib.loads((shipped_folder("rules") / "languages.toml").read_text(encoding="utf-8"))


@cache
def shipped_weights(name: str) -> dict[str, Any]:
    """Read the named weights of a log-linear model, in the order of their file."""
    return tomllib.loads((shipped_folder("rules") / "weights" / f"{name}.toml").read_text(encoding="utf-8"))
