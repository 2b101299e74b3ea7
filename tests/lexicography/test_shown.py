"""The wordnet, the line to cite, and what a notebook shows."""

import hashlib

import lxml.html
import pytest
import wn
import wn.lmf
import wn.validate

import ncm
from tests.support import ENGLISH, SENTENCE, version

MARKUP = "<img src=x> & </div>"


@pytest.fixture(scope="module")
def marked_up(tmp_path_factory):
    """Its versions, ids and texts hold markup, and its one synonym set is accepted."""
    folder, words = tmp_path_factory.mktemp("marked"), {"a": ["bought", "buys"], "b": ["purchased", "purchases"]}
    versions = [
        version(
            f"{name}{MARKUP}", {f"{n}{MARKUP}": SENTENCE.format(word) + MARKUP * 900 * n for n, word in enumerate(own)}
        )
        for name, own in words.items()
    ]
    (folder / "marks.csv").write_text("source,target,verdict\nbought,purchased,synonym\nbuys,purchases,synonym\n")
    return ncm.review(ncm.mine(versions, folder / "run", ENGLISH), folder / "marks.csv")


def test_wn_loads_the_synonym_sets(marked_up, tmp_path, monkeypatch):
    ncm.export(marked_up.run, "wordnet", path := tmp_path / "wordnet.xml")
    [lexicon] = wn.lmf.load(path, progress_handler=None)["lexicons"]
    assert lexicon["citation"] == marked_up.run.citation() and MARKUP in lexicon["label"]
    assert not any(check["items"] for check in wn.validate.validate(lexicon, ("E",), progress_handler=None).values())
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    wn.add(path, progress_handler=None)
    assert [synset.lemmas() for synset in wn.synsets("bought")] == [["buy", "purchase"]]


def test_a_wordnet_without_sets_is_refused(marked_up, tmp_path):
    with pytest.raises(ncm.NcmError, match="no synonym set"):
        ncm.export(marked_up.run, "wordnet", tmp_path / "wordnet.xml", ncm.Selection(min_count=9))


def test_the_line_to_cite_has_the_release_the_inputs_and_the_settings(command, genesis_run, genesis_files, planted_run):
    inputs = (f"{file.name} (SHA-256 {hashlib.sha256(file.read_bytes()).hexdigest()[:12]})" for file in genesis_files)
    line = f"ncm {ncm.__version__}. Inputs: {', '.join(inputs)}. Settings: lang=en.\n"
    assert command("cite", genesis_run.folder).out == line
    assert "given in Python (stored pairs: SHA-256 " in planted_run.citation()
    assert planted_run.citation().endswith('Settings: lang=en, lacunae=["[…]"].')


def test_a_notebook_shows_text_as_text_and_nothing_is_longer_than_a_screen(marked_up):
    run = marked_up.run
    place, findings = run.passage(f"1{MARKUP}"), ncm.audit(run)
    for shown, word in ((run, "purchased"), (place, "substitute"), (place[0], "purchases"), (findings, "policies")):
        page = lxml.html.fragment_fromstring(shown._repr_html_())
        assert MARKUP in page.text_content() and word in page.text_content() and not page.findall(".//img")
    long = version("long", dict.fromkeys(map(str, range(999)), MARKUP * 999))
    for record in (run, marked_up, place, place[0].program, findings, long, ncm.Goal(protect=[MARKUP] * 999)):
        assert len(repr(record)) < 1500
