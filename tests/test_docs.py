"""Run each page's examples in order, in a folder with a copy of the sample, and check the output that it shows."""

import re
import shlex
import shutil
import subprocess

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(console|python)\n(.*?)^```", re.M | re.S)
MINING = re.compile(r"ncm mine( data/\S+)+ -o run")


def run_line(line, command):
    """ncm runs in this process, which has loaded its kernels already; the rest of a pipe goes to a shell."""
    out = ""
    if line.startswith("ncm "):
        own, _, line = line.partition(" | ")
        status, out, messages = command(*shlex.split(own, comments=True)[1:])
        assert status == 0, messages
        if not line:
            return messages + out
    return subprocess.run(line, shell=True, input=out, capture_output=True, encoding="utf-8", check=True).stdout


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    """Mine the sample by a line, or copy the run that the same line gave on another page."""
    folder, outputs = tmp_path_factory.mktemp("runs"), {}

    def mine(line, command):
        if line in outputs:
            shutil.copytree(folder / str([*outputs].index(line)), "run")
        else:
            outputs[line] = run_line(line, command)
            shutil.copytree("run", folder / str(len(outputs) - 1))
        return outputs[line]

    return mine


def assert_shows(shown, output):
    """Spacing is free, and … stands for anything."""
    printed = " ".join(output.split())
    for part in re.split("…|\n", shown):
        assert " ".join(part.split()) in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, command, mined, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, block in EXAMPLE.findall(page.read_text(encoding="utf-8")):
        if kind == "python":
            exec(compile(block, page.name, "exec"), names)
            continue
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            line, _, shown = example.partition("\n")
            assert_shows(shown, (mined if MINING.fullmatch(line) else run_line)(line, command))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
