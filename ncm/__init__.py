"""Noisy channel mining: variant lists, normalisation dictionaries and editorial audits from versions of a text."""

from importlib import import_module
from typing import TYPE_CHECKING

from ncm.errors import NcmError
from ncm.version import __version__

if TYPE_CHECKING:
    from ncm.api.aligning import align
    from ncm.api.exporting import export
    from ncm.api.mining import demo, mine, mine_pairs
    from ncm.api.reviewing import Review, review
    from ncm.programs.replay import Edit, Program, replay
    from ncm.run.results import MinedPair, Run, open_run
    from ncm.run.selection import Selection
    from ncm.run.settings import Settings
    from ncm.text.passages import Passage, Version

# Modules load on first use: the compiler and pandas take most of a second, which `ncm --help` need not wait for.
_HOMES = {
    "api.aligning": ("align",),
    "api.exporting": ("export",),
    "api.mining": ("demo", "mine", "mine_pairs"),
    "api.reviewing": ("Review", "review"),
    "run.selection": ("Selection",),
    "programs.replay": ("Edit", "Program", "replay"),
    "run.results": ("MinedPair", "Run", "open_run"),
    "run.settings": ("Settings",),
    "text.passages": ("Passage", "Version"),
}

__all__ = [
    "Edit",
    "MinedPair",
    "NcmError",
    "Passage",
    "Program",
    "Review",
    "Run",
    "Selection",
    "Settings",
    "Version",
    "__version__",
    "align",
    "demo",
    "export",
    "mine",
    "mine_pairs",
    "open_run",
    "replay",
    "review",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"ncm.{module}"), name)
        raise AttributeError(f"module 'ncm' has no attribute {name!r}")
