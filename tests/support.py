"""Inputs and checks that tests of several stages share."""

import os
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path

import pytest

import ncm
from ncm.text.tokens import tokenize

ROOT = Path(__file__).parent.parent
ENGLISH = ncm.Settings(lang="en")
SENTENCE = "Then Moses told Aaron: we saw {} near Mount Sinai yesterday evening."


def cases(*names):
    """The cases of each tests/cases/NAME.toml, as parameters named by their tables."""
    files = (tomllib.loads((ROOT / "tests" / "cases" / f"{name}.toml").read_text(encoding="utf-8")) for name in names)
    return [pytest.param(case, id=title) for tables in files for title, case in tables.items()]


@cache
def _sample(name):
    lines = (ROOT / "data" / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines[1:])


def verses(name, chapters=None):
    """A version of the sample by id: all of it, or so many chapters of Genesis."""
    wanted = tuple(f"Gen.{chapter}." for chapter in range(1, chapters + 1)) if chapters else ""
    return {ref: text for ref, text in _sample(name).items() if ref.startswith(wanted)}


def verse_pairs(source, target, chapters):
    targets = verses(target, chapters)
    return [(text, targets[ref]) for ref, text in verses(source, chapters).items() if ref in targets]


def version(name, passages):
    return ncm.Version(name, tuple(ncm.Passage(ref, text) for ref, text in passages.items()))


def write_table(path, header, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), encoding="utf-8")
    return path


def mined_pairs(run):
    return [pair for shard in run.store.shards() for pair in run.store.mined_pairs(shard)]


def variant_pairs(run):
    variants = run.variants()
    return set(zip(variants["source"], variants["target"], strict=True))


def contents(folder):
    """The bytes of every file under a folder."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def run_python(*arguments, **environment):
    """A real process, for what cannot change inside one: the hash seed and the locale."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, check=False)


def token_spans(text, tokenizer):
    tokens = tokenize([text], tokenizer).tokens
    return list(zip(tokens.starts[:-1].tolist(), tokens.ends[:-1].tolist(), strict=True))
