"""Write the table of witnesses and sites, with its tree, as NEXUS (Maddison, Swofford and Maddison 1997)."""

import string
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ncm.audits.stemma.building import Stemma
from ncm.audits.stemma.tables import newick, quoted_name

_SYMBOLS = string.digits + string.ascii_uppercase


def write_nexus(path: Path, stemma: Stemma) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in _lines(stemma))


def _lines(stemma: Stemma) -> Iterator[str]:
    sites, order = stemma.sites, np.argsort(stemma.versions)
    names, states = (
        [*map(quoted_name, sites.whole.versions[stemma.versions[order]])],
        sites.states[stemma.versions[order]],
    )
    yield from ("#NEXUS", "BEGIN TAXA;", f"  DIMENSIONS NTAX={len(names)};", f"  TAXLABELS {' '.join(names)};", "END;")
    yield from ("BEGIN CHARACTERS;", f"  DIMENSIONS NCHAR={states.shape[1]};")
    yield f'  FORMAT DATATYPE=STANDARD MISSING=? SYMBOLS="{" ".join(_SYMBOLS[: states.max() + 1])}";'
    yield "  CHARSTATELABELS\n" + ",\n".join(_labels(stemma)) + ";"
    yield "  MATRIX"
    symbols, width = np.frombuffer(f"{_SYMBOLS}?".encode(), np.uint8), max(map(len, names))
    yield from (
        f"    {name:{width}} {symbols[row].tobytes().decode()}" for name, row in zip(names, states, strict=True)
    )
    yield from ("  ;", "END;", "BEGIN ASSUMPTIONS;")
    yield f"  WTSET * habits (VECTOR) = {' '.join(map(str, sites.weights.tolist()))};"
    yield from (
        "END;",
        "BEGIN TREES;",
        f"  TREE stemma = [&{'R' if stemma.is_rooted else 'U'}] {newick(stemma)}",
        "END;",
    )


def _labels(stemma: Stemma) -> Iterator[str]:
    """Name each site by its passage and its number, since a label must stand once, and each state by its reading."""
    sites, count = stemma.sites, len(stemma.sites.weights)
    numbers = np.append(np.arange(count), sites.readings["site"])
    readings = sites.quote(numbers, np.append(np.zeros(count, int), sites.readings["state"])).replace("", "om.")
    labels: list[list[str]] = [[] for _ in range(count)]
    for site, reading in zip(numbers.tolist(), readings.tolist(), strict=True):
        labels[site].append(quoted_name(reading))
    for number, (name, own) in enumerate(zip(sites.ids(np.arange(count)), labels, strict=True), 1):
        yield f"    {number} {quoted_name(f'{name} #{number}')} / {' '.join(own)}"
