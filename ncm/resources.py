"""Where the language packs and the sample are."""

import hashlib
import sys
import tomllib
from functools import cache
from importlib.util import find_spec
from itertools import chain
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


@cache
def code_version() -> str:
    """Hash all that a kept result may depend on: the code, the rules, Python and the libraries that hold words."""
    folders = Path(__file__).parent.rglob("*.py"), shipped_folder("rules").rglob("*.*")
    libraries = (find_spec(name) for name in ("numpy", "regex", "simplemma", "wordfreq"))
    paths = [*sorted(chain(*folders)), *(Path(spec.origin) for spec in libraries if spec and spec.origin)]
    states = [(str(path), (status := path.stat()).st_size, status.st_mtime_ns) for path in paths]
    return hashlib.sha256(ascii((sys.version, states)).encode()).hexdigest()
