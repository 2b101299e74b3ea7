"""Options that several commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from ncm.readers.layout import KEEPABLE, PAIR_FORMATS, VERSION_FORMATS

Command = TypeVar("Command", bound=Callable[..., None])

PATH = click.Path(path_type=Path, readable=False)

run_argument = click.argument("run", type=PATH)
threads_option = click.option(
    "--threads", type=click.IntRange(1, 1024), metavar="N", help="Default: one for each core."
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="Of the inputs, such as cp1252. Default: told from each."
)
lang_option = click.option("--lang", metavar="CODE", help="ISO 639 code. Default: told from the text.")


def split_commas(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    """--class a,b is --class a --class b."""
    return tuple(name.strip().lower() for value in values for name in value.split(","))


def assignments(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    parts = [value.rpartition("=") for value in values]
    if not all(name and value for name, _, value in parts):
        raise click.BadParameter(f"write it as {parameter.metavar}")
    return {name: value for name, _, value in parts}


def settings_options(command: Command) -> Command:
    """One option for each field of Settings that the aligner depends on."""
    for option in (
        click.option("--fold-diacritics", is_flag=True, help="Take words that differ only in accents as the same."),
        click.option("--lacuna", "lacunae", multiple=True, metavar="SIGN", help="A sign for lost text, such as […]."),
        click.option(
            "--word-list",
            "word_lists",
            multiple=True,
            type=PATH,
            metavar="FILE",
            help="Known words; those in one line are synonyms.",
        ),
        click.option("--pack", "packs", multiple=True, type=PATH, metavar="FILE", help="A language pack of your own."),
        lang_option,
    ):
        command = option(command)
    return command


def _columns(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for role, _, name in (value.partition("=") for value in values):
        if not name:
            raise click.BadParameter(f"write it as {parameter.metavar}, such as text=wording")
        columns.setdefault(role.strip().lower().replace("-", "_"), []).append(name)
    return columns


def layout_options(command: Command) -> Command:
    """The fields of Settings that say how to read the input."""
    formats = list(dict.fromkeys([*VERSION_FORMATS, *PAIR_FORMATS]))
    for option in (
        click.option("--regularized", is_flag=True, help="Read TEI's reg, corr and expan, not orig, sic and abbr."),
        click.option(
            "--keep",
            multiple=True,
            callback=split_commas,
            metavar="PARTS",
            help=f"Read any of {', '.join(KEEPABLE)} too.",
        ),
        encoding_option,
        click.option(
            "--column",
            "columns",
            multiple=True,
            callback=_columns,
            metavar="ROLE=NAME",
            help="The column that holds the id, text, source, target, version, date, ….",
        ),
        click.option(
            "--format",
            type=click.Choice(formats, case_sensitive=False),
            metavar="NAME",
            help=f"One of {', '.join(formats)}. Default: told from the file.",
        ),
    ):
        command = option(command)
    return command


def names_in_order(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    """--order a,b is --order a --order b, which also takes names that hold a comma."""
    return tuple(name.strip() for name in (values[0].split(",") if len(values) == 1 else values))


def _protected_words(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    from ncm.readers.word_lists import names_a_file

    return tuple(word.strip() for value in values for word in ([value] if names_a_file(value) else value.split(",")))


def goal_options(command: Command) -> Command:
    """One option for each field of Goal."""
    for option in (
        encoding_option,
        click.option(
            "--lexicon", "lexicons", multiple=True, type=PATH, metavar="FILE", help="Further words of the target."
        ),
        click.option(
            "--protect",
            multiple=True,
            callback=_protected_words,
            metavar="WORDS",
            help="Words to leave alone: a,b or a file such as names.txt.",
        ),
        click.option(
            "--add",
            multiple=True,
            callback=split_commas,
            metavar="KINDS",
            help="Beyond spelling: archaic, inflections, synonyms.",
        ),
        click.option(
            "--from", "sources", multiple=True, metavar="VERSION", help="Learn from this version. Default: all others."
        ),
        click.option("--to", metavar="VERSION", help="The version to normalise towards. Default: the last."),
    ):
        command = option(command)
    return command
