"""The `ncm` command, and how it ends when something goes wrong."""

import atexit
import gc
import io
import signal
import sys

import click

from ncm.cli import auditing, evaluating, linking, mining, normalizing, reading
from ncm.errors import NcmError
from ncm.version import __version__


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="ncm")
def cli() -> None:
    """Find, price and classify the changes between versions of a text. Try `ncm demo` first."""


for command in (
    mining.demo,
    mining.mine,
    mining.align,
    linking.link,
    reading.show,
    reading.lookup,
    reading.review,
    reading.export,
    normalizing.normalize,
    auditing.audit,
    evaluating.evaluate,
):
    cli.add_command(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(2_000_000)  # a corpus is a million small records without cycles
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    atexit.register(gc.freeze)  # and nothing is gained by collecting them at the end
    try:
        cli(prog_name="ncm")
    except NcmError as error:
        sys.exit(f"ncm: {error}")
    except OSError as error:
        sys.exit(f"ncm: {error.filename}: {error.strerror}" if error.filename else f"ncm: {error.strerror or error}")
