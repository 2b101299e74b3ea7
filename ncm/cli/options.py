"""The options of the commands, in groups that each fill one record."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click
from click import Context, Parameter, argument, option

from ncm.match.linking.options import FOLDS, SCORES, SEGMENTS, Linking
from ncm.readers.layout import KEEPABLE, PAIR_FORMATS, VERSION_FORMATS
from ncm.readers.word_lists import names_a_file

_Command = TypeVar("_Command", bound=Callable[..., None])
_Record = TypeVar("_Record")
Names = tuple[str, ...]

PATH = click.Path(path_type=Path, readable=False)
_FORMATS = list(dict.fromkeys([*VERSION_FORMATS, *PAIR_FORMATS]))
_USUAL = Linking()


def pop_record(kind: Callable[..., _Record], options: dict[str, Any]) -> _Record:
    """Make a dataclass of the options that are its fields, and remove them from `options`."""
    names = [field.name for field in fields(kind) if field.name in options]  # type: ignore[arg-type]
    return kind(**{name: options.pop(name) for name in names})


def _group(*members: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    """Join decorators into one, as if they stood over a command in this order."""

    def decorate(command: _Command) -> _Command:
        for member in reversed(members):
            command = member(command)
        return command

    return decorate


def _split_commas(context: Context, parameter: Parameter, values: Names) -> Names:
    """Read --class a,b as --class a --class b."""
    return tuple(name.strip().lower() for value in values for name in value.split(","))


def _version_names(context: Context, parameter: Parameter, values: Names) -> Names:
    """Split at commas only if the option is given once, so that repeating it takes names that hold a comma."""
    return tuple(name.strip() for name in (values[0].split(",") if len(values) == 1 else values))


def _protected_words(context: Context, parameter: Parameter, values: Names) -> Names:
    return tuple(word.strip() for value in values for word in ([value] if names_a_file(value) else value.split(",")))


def _folds(context: Context, parameter: Parameter, values: Names) -> Names:
    names = _split_commas(context, parameter, values)
    return tuple(name for name in names if name != "none") if names else _USUAL.fold


def _varieties(context: Context, parameter: Parameter, values: Names) -> dict[str, str]:
    parts = [value.rpartition("=") for value in values]
    if not all(version and name for version, _, name in parts):
        raise click.BadParameter(f"write it as {parameter.metavar}")
    return {version: name for version, _, name in parts}


def _columns(context: Context, parameter: Parameter, values: Names) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for role, _, name in (value.partition("=") for value in values):
        if not name:
            raise click.BadParameter(f"write it as {parameter.metavar}, such as text=wording")
        columns.setdefault(role.strip().lower().replace("-", "_"), []).append(name)
    return columns


file = partial(option, type=PATH, metavar="FILE")
_files = partial(file, multiple=True)
_several = partial(option, multiple=True, callback=_split_commas)

run = argument("run", type=PATH)
threads = option("--threads", type=click.IntRange(1, 1024), metavar="N", help="Default: one for each core.")
encoding = option("--encoding", metavar="NAME", help="Of the inputs, such as cp1252. Default: told from each.")

# The fields of Settings: how to read the input, its language, and what only mining needs.
layout = _group(
    option(
        "--format",
        type=click.Choice(_FORMATS, case_sensitive=False),
        metavar="NAME",
        help=f"One of {', '.join(_FORMATS)}. Default: told from the file.",
    ),
    _several(
        "--column",
        "columns",
        callback=_columns,
        metavar="ROLE=NAME",
        help="The column that holds the id, text, source, target, version, date, ….",
    ),
    encoding,
    _several("--keep", metavar="PARTS", help=f"Read any of {', '.join(KEEPABLE)} too."),
    option("--regularized", is_flag=True, help="Read TEI's reg, corr and expan, not orig, sic and abbr."),
)
language = _group(
    option("--lang", metavar="CODE", help="ISO 639 code. Default: told from the text."),
    _files("--pack", "packs", help="A language pack of your own."),
    _files("--word-list", "word_lists", help="Known words; those in one line are synonyms."),
    option("--lacuna", "lacunae", multiple=True, metavar="SIGN", help="A sign for lost text, such as […]."),
    option("--fold-diacritics", is_flag=True, help="Take words that differ only in accents as the same."),
)
settings = _group(
    layout,
    _several("--order", callback=_version_names, metavar="A,B", help="The versions, oldest first."),
    option("--base", metavar="VERSION", help="Compare each version with this one only."),
    option("--ignore-ids", is_flag=True, help="Pair passages by content alone."),
    option("--trusted", is_flag=True, help="Each target is its source normalised: learn every change."),
    language,
    _several(
        "--variety", "varieties", callback=_varieties, metavar="VERSION=NAME", help="Tag a version with its dialect."
    ),
    option(
        "--method",
        type=click.Choice(["full", "published"]),
        default="full",
        help="published: list only what Büchler's rule finds.",
    ),
)
part = _group(
    option("--between", multiple=True, metavar="A,B", help="Count only this pair of versions."),
    option("--within", multiple=True, metavar="PARTS", help="Count only these: Gen, Gen.1 or Gen.1-11."),
)
selection = _group(
    part,
    _several("--class", "classes", metavar="CLASS", help="Only these classes."),
    _several("--type", "types", metavar="TYPE", help="Only these types."),
    option("--min-count", type=click.IntRange(0), metavar="N"),
    option("--min-confidence", type=click.FloatRange(0, 1), metavar="P", help="Below 0.8, adds doubtful pairs."),
)
goal = _group(
    option("--to", metavar="VERSION", help="The version to normalise towards. Default: the last."),
    option("--from", "sources", multiple=True, metavar="VERSION", help="Learn from this version. Default: all others."),
    _several("--add", metavar="KINDS", help="Beyond spelling: archaic, inflections, synonyms."),
    _several(
        "--protect",
        callback=_protected_words,
        metavar="WORDS",
        help="Words to leave alone: a,b or a file such as names.txt.",
    ),
    _files("--lexicon", "lexicons", help="Further words of the target."),
    encoding,
)
min_confidence = option(
    "--min-confidence", type=click.FloatRange(0, 1), metavar="P", help="Of a change. Default: 0.65, or 0 if trusted."
)
# The texts, the fields of Linking, and those of Settings that linking needs.
linking = _group(
    argument("source", type=PATH),
    argument("target", type=PATH, required=False),
    option("--all", "all_links", is_flag=True, help="Keep all links of a passage, as for quotations."),
    option("--feedback/--no-feedback", default=True, help="Mine the links and link again. Default: yes."),
    option("--segment", type=click.Choice(SEGMENTS), help="Default: passages, or sentences of prose."),
    option("--window", default=_USUAL.window, metavar="N", show_default=True, help="Words in a window."),
    _several(
        "--fold",
        callback=_folds,
        metavar="KINDS",
        help=f"Any of {', '.join(FOLDS)}; or none. Default: {','.join(_USUAL.fold)}.",
    ),
    option("--dictionary", type=PATH, metavar="RUN", help="Apply the dictionary of a run first."),
    option("--ngram", default=_USUAL.ngram, metavar="N", show_default=True, help="Words in a feature."),
    option("--density", default=_USUAL.density, show_default=True, help="Share of features to keep."),
    option("--score", type=click.Choice(SCORES), default=_USUAL.score, show_default=True),
    option("--threshold", type=float, help="The lowest score. Default: chosen from the scores."),
    language,
    layout,
    threads,
)
