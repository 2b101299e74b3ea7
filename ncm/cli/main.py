"""Start the `ncm` command, and end it with one line when something goes wrong."""

import atexit
import gc
import io
import signal
import sys

from ncm.cli.commands import cli
from ncm.errors import NcmError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(2_000_000)  # a corpus is a million small records without cycles
    atexit.register(gc.freeze)  # and nothing is gained by collecting them at the end
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    try:
        cli(prog_name="ncm")
    except NcmError as error:
        sys.exit(f"ncm: {error}")
    except OSError as error:
        sys.exit(f"ncm: {error.filename}: {error.strerror}" if error.filename else f"ncm: {error.strerror or error}")
