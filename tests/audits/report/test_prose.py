"""The report of two editions of a text without ids, with two revisions and a moved paragraph."""

import pytest
from playwright.sync_api import expect

import ncm
from tests.audits.test_running_text import PARAGRAPHS
from tests.match.test_collection import write_collection
from tests.support import ENGLISH, verses

ROMANS = [text for ref, text in verses("kjv").items() if ref.startswith(("Rom.7.", "Rom.8."))]
FIRST = ["Chapter 1", *PARAGRAPHS[:12], "Chapter 2", *PARAGRAPHS[12:]]
SECOND = [*FIRST[:3], " ".join(ROMANS[:20]), FIRST[4], " ".join(ROMANS[20:26]), *FIRST[6:9], *FIRST[10:17]]
SECOND += [" ".join(ROMANS[30:34]), *FIRST[18:24], FIRST[9], *FIRST[24:]]


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prose")
    for name, paragraphs in (("first", FIRST), ("second", SECOND)):
        (folder / f"{name}.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
    run = ncm.mine([folder / "first.txt", folder / "second.txt"], folder / "run", ENGLISH)
    audit = ncm.audit(run)
    return audit.changes(), ncm.write_report(run, None, audit)


def test_every_revision_shows_all_of_both_its_texts_and_heads_its_changes(open_page, audited):
    changes, page = audited[0], open_page(audited[1])
    revisions = changes.query("kind == 'revision'")
    assert len(revisions) > 1
    page.locator("nav").get_by_text("Changes").click()
    page.get_by_label("Kind").select_option("revision")
    for at, row in enumerate(revisions.itertuples()):
        page.locator("td.place a").nth(at).click()
        expect(page.locator(".edge")).to_have_text(["Start of the revision", "End of the revision"])
        assert [" ".join(page.locator(f".side-{side} .cited").all_text_contents()) for side in (0, 1)] == [
            row.source,
            row.target,
        ]
        page.go_back()
    page.locator(".about a").first.click()
    expect(page.locator("tbody tr")).to_have_count([*changes["revision"]].count(revisions["source_id"].iloc[0]) - 1)


def test_both_texts_read_on_in_their_own_paragraphs_and_order(open_page, audited):
    page = open_page(audited[1])
    page.locator("nav").get_by_text("Passages").click()
    expect(page.get_by_label("Go to").locator("option")).to_have_text(["…", "Chapter 1", "Chapter 2"])
    page.keyboard.press("End")
    expect(page.get_by_text("Read on")).to_be_hidden()
    expect(page.locator(".reading > :not(.landing) .side-0 p")).to_have_text(FIRST)
    second = page.locator(":is(.landing, .row:not(:has(.moved-note))) .side-1 p")
    expect(second).to_have_text(SECOND)
    expect(page.locator(".moved-note")).to_have_count(2)


def test_words_late_in_a_long_change_are_found_and_marked(open_page, audited):
    page, words = open_page(audited[1]), " ".join(ROMANS[19].split()[-7:-1])
    page.locator("nav").get_by_text("Changes").click()
    page.get_by_label("Search").fill(words.upper())
    expect(page.locator("td mark")).to_have_text([words] * 2)


def test_a_band_of_the_borrowings_leads_to_its_passages(open_page, tmp_path):
    run = ncm.mine(write_collection(tmp_path / "texts"), tmp_path / "run", ENGLISH)
    page = open_page(ncm.write_report(run))
    expect(page.locator(".band")).to_have_count(3)
    page.locator("a:has(.band)", has_text="z → second: reuse").dispatch_event("click")
    expect(page.locator("main")).to_contain_text("thereof")
    page.locator("nav").get_by_text("Borrowings").click()
    expect(page.locator("tbody tr")).to_have_count(1)
