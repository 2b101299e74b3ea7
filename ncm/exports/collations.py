"""Write collated versions as a TEI apparatus in parallel segmentation, or as CollateX's JSON table."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TextIO
from xml.sax.saxutils import escape, quoteattr

from ncm.collate.apparatus import UNCHOSEN, Collation, Stretch
from ncm.errors import NcmError
from ncm.variants.selection import Selection

Collations = Iterable[tuple[Collation, str]]  # each with what to call it that some versions lack the passage

MAX_COLLATEX_WITNESSES = 100

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TOKEN = re.compile(r"\S+\s*|\s+")
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader>
<fileDesc>
<titleStmt><title>Collation</title></titleStmt>
<publicationStmt><p>Written by ncm.</p></publicationStmt>
<sourceDesc><listWit>
{witnesses}</listWit></sourceDesc>
</fileDesc>
<encodingDesc><variantEncoding method="parallel-segmentation" location="internal"/></encodingDesc>
</teiHeader>
<text><body>
"""


def write_tei(
    file: TextIO, versions: Sequence[str], collations: Collations, base: str | None, selection: Selection
) -> None:
    """Write an `ab` for each passage, with an `app` wherever its versions differ.

    A passage that not all have is one reading of an outer `app`. A version that this does not cite is unknown there.
    The reading of the `base` is the `lem`. Where a difference is not selected, the text is the base's, or else that of
    the passage's first witness.
    """
    sigla = {version: _siglum(version, number) for number, version in enumerate(versions, 1)}
    witnesses = (f'<witness xml:id="{sigla[name]}" n={attribute(name)}>{_text(name)}</witness>\n' for name in versions)
    file.write(_HEAD.format(witnesses="".join(witnesses)))
    for collation, absence in collations:
        present = [f"#{sigla[witness.version]}" for witness in collation.witnesses]
        first = collation.witnesses[0].id
        lemma = next((at for at, witness in enumerate(collation.witnesses) if witness.version == base), None)
        stretches = (
            _selected(collation.stretches, lemma or 0, selection) if selection != Selection() else collation.stretches
        )
        content = "".join(_app(own, present, lemma) if own.type else _text(own.texts[0]) for own in stretches)
        if len(present) < len(versions):
            lacking = " ".join(f"#{sigla[version]}" for version in collation.lacking)
            readings = [(lemma is not None, " ".join(present), content)]
            readings += [(base in collation.lacking, lacking, "")] * bool(lacking)
            content = f'<app type="editorial" subtype="{absence if lacking else "gap"}">{_readings(readings)}</app>'
        file.write(f'<ab n={attribute(first)} xml:space="preserve">{_other_ids(collation, sigla)}{content}</ab>\n')
    file.write("</body></text>\n</TEI>\n")


def _siglum(version: str, number: int) -> str:
    """Give a version an XML name: its own if that is one, which 1611 is not."""
    return version if re.fullmatch(r"(?!w\d+$)[A-Za-z][A-Za-z0-9_.-]*", version) else f"w{number}"


def _other_ids(collation: Collation, sigla: Mapping[str, str]) -> str:
    return "".join(
        f'<milestone unit="passage" edRef="#{sigla[witness.version]}" n={attribute(witness.id)}/>'
        for witness in collation.witnesses
        if witness.id != collation.witnesses[0].id
    )


def _selected(stretches: Sequence[Stretch], lemma: int, selection: Selection) -> Iterator[Stretch]:
    """Give all witnesses the text of `lemma` where a difference is not selected.

    A reading that opens its witness or the whole passage gets a space, to keep it from the words that it now meets.
    """
    has_begun = [False] * len(stretches[0].texts) if stretches else []
    for texts, type_ in stretches:
        if type_ in ("", UNCHOSEN) or not (type_ == "lacuna" or selection.admits(type_)):
            yield Stretch((texts[lemma],) * len(texts))
        elif has_begun[lemma]:
            yield Stretch(
                tuple(text if begun or not text else f" {text}" for text, begun in zip(texts, has_begun, strict=True)),
                type_,
            )
        else:
            yield Stretch(texts if texts[lemma] else tuple(text and f"{text.strip()} " for text in texts), type_)
        has_begun = [begun or bool(text) for text, begun in zip(texts, has_begun, strict=True)]


def _app(stretch: Stretch, pointers: Sequence[str], lemma: int | None) -> str:
    readings = (
        (lemma in witnesses, " ".join(pointers[witness] for witness in witnesses), _text(text))
        for text, witnesses in stretch.readings()
    )
    return f'<app type="{stretch.class_ or "editorial"}" subtype="{stretch.type}">{_readings(readings)}</app>'


def _readings(readings: Iterable[tuple[bool, str, str]]) -> str:
    """Write some readings, each with whether it is the lemma, its witnesses and its content. The lemma comes first."""
    return "".join(
        f'<{tag} wit="{witnesses}">{content}</{tag}>'
        for is_lemma, witnesses, content in sorted(readings, key=lambda reading: not reading[0])
        for tag in ["lem" if is_lemma else "rdg"]
    )


def _text(text: str) -> str:
    """Escape text. XML has no way to hold most control characters, so each becomes a `g` that names it."""
    return _NOT_XML.sub(lambda match: f'<g n="U+{ord(match[0]):04X}"/>', escape(text, {"\r": "&#13;"}))


def attribute(text: str) -> str:
    """Quote the value of an XML attribute."""
    return quoteattr(_NOT_XML.sub("\N{REPLACEMENT CHARACTER}", text))


def write_collatex(file: TextIO, versions: Sequence[str], collations: Collations) -> None:
    """Write a table as the Java tool does: a row for each position, with a list of tokens for each witness."""
    if len(versions) > MAX_COLLATEX_WITNESSES:
        excess = f"{len(versions):,} are more than {MAX_COLLATEX_WITNESSES}"
        raise NcmError(f"a CollateX table has a column for each version, and {excess}; export tei or pharaoh instead")
    file.write(f'{{"witnesses": {json.dumps(versions, ensure_ascii=False)}, "table": [')
    rows = (row for collation, _ in collations for row in _rows(collation, versions))
    for number, row in enumerate(rows):
        file.write(f"{',' if number else ''}\n{json.dumps(row, ensure_ascii=False)}")
    file.write("\n]}\n")


def _rows(collation: Collation, versions: Sequence[str]) -> Iterator[list[list[dict[str, str]]]]:
    """Cut a passage into tokens, each with the white space after it. The first has the id, and the last a line end."""
    rows: list[dict[str, list[dict[str, str]]]] = [{} for _ in collation.stretches]
    for number, witness in enumerate(collation.witnesses):
        last = None
        for row, stretch in zip(rows, collation.stretches, strict=True):
            for token in _TOKEN.findall(stretch.texts[number]):
                if last and token.isspace():
                    last["t"] += token
                else:
                    last = {"t": token} if last else {"t": token, "passage": witness.id}
                    row.setdefault(witness.version, []).append(last)
        if last:
            last["t"] += "\n"
    return ([row.get(version, []) for version in versions] for row in rows if row)
