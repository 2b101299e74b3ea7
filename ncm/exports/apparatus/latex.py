"""Write an apparatus as LaTeX for reledmac: numbered lines, with the entries at the foot of each page."""

from collections.abc import Iterator
from pathlib import Path

import regex

from ncm.exports.apparatus.entries import Apparatus, Entry, Passage
from ncm.exports.apparatus.pages import equal_words, preface, printable, runs_right_to_left
from ncm.text.characters import UNSPACED

_HEAD = r"""% Run lualatex three times, so that the numbers of lines and of equal words settle.
\documentclass[11pt,a4paper]{article}
\usepackage[english,bidi=basic]{babel}
\babelprovide[import,main]{LANGUAGE}
% A letter that the font lacks is an error. Then name another font here.
\babelfont{rm}[Renderer=HarfBuzz,Ligatures=TeXOff]{FreeSerif}
\tracinglostchars=3
\usepackage[series={A},nofamiliar,noend,noeledsec,noledgroup]{reledmac}
\Xarrangement[A]{paragraph}
\Xnumberonlyfirstinline[A]
\Xsymlinenum[A]{|}
\Xlinerangeseparator{\textendash}
\hyphenpenalty=10000 \sloppy
\newcommand{\passage}[1]{{\scriptsize\bfseries #1}~}
\newcommand{\term}[1]{\emph{#1}}
\newcommand{\sigla}[1]{\emph{#1}}
\begin{document}
"""
_SPECIAL = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)
_BREAKABLE = regex.compile(rf"(?<={UNSPACED}\p{{M}}*)(?={UNSPACED})(?!\p{{M}})", regex.V1)


def write_latex(path: Path, apparatus: Apparatus) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        # It is the direction that matters, and that is the same for Arabic and Syriac as for Hebrew.
        file.write(_HEAD.replace("LANGUAGE", "hebrew" if runs_right_to_left(apparatus) else "english"))
        file.write("\\begin{otherlanguage}{english}\\small\n")
        file.writelines(f"\\noindent {_text(text)}\\par\n" for text in preface(apparatus, "line"))
        file.write("\\end{otherlanguage}\n\\bigskip\n\\beginnumbering\n")
        for passage in apparatus.passages:
            file.write(f"\\pstart\\passage{{{_text(passage.id)}}}{''.join(_marked(passage))}\\pend\n")
        file.write("\\endnumbering\n\\end{document}\n")


def _marked(passage: Passage) -> Iterator[str]:
    """Put each lemma into an edtext. These must nest, so one that reaches beyond another is cut short there."""
    equal = equal_words(passage)
    spans: list[tuple[int, int, Entry | None]] = [(entry.start, entry.end, entry) for entry in passage.entries]
    spans += ((start, end, None) for start, end in equal)
    at, opened = 0, [(len(passage.text), "")]
    for start, end, entry in [*sorted(spans, key=lambda span: (span[0], -span[1])), (len(passage.text), 0, None)]:
        while opened and opened[-1][0] <= start:
            limit, closing = opened.pop()
            yield _text(passage.text[at:limit]) + closing
            at = limit
        if opened:
            yield _text(passage.text[at:start]) + (
                r"\edtext{" if entry else r"\sameword" + "[inlemma]" * (len(opened) > 1) + "{"
            )
            opened.append((min(end, opened[-1][0]), "}" + (_note(entry, (start, end) in equal) if entry else "")))
            at = start


def _note(entry: Entry, is_repeated: bool) -> str:
    lemma = f"\\sameword{{{_text(entry.lemma)}}}" if is_repeated else _text(entry.lemma)
    readings = (
        " ".join(filter(None, (term and f"\\term{{{term}}}", _text(text), f"\\sigla{{{_text(' '.join(sigla))}}}")))
        for term, text, sigla in entry.readings
    )
    return f"{{\\lemma{{{lemma}}}\\Afootnote{{{'; '.join(readings)}}}}}"


def _text(text: str) -> str:
    return _BREAKABLE.sub(r"\\hspace{0pt}", printable(text).translate(_SPECIAL))
