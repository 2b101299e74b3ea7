import re

import pytest
from playwright.sync_api import expect

import ncm
from tests.support import ENGLISH, verses, version

VIEWS = (
    "Overview",
    "Policies",
    "Changes",
    "Key terms",
    "Slips",
    "Fingerprints",
    "Breaks",
    "Stemma",
    "Variants",
    "Passages",
)
HOSTILE = "</script><img src=x onerror=alert(1)> bread & <wine> {{7*7}} <!-- \u2028 𝔊 =1+1"


@pytest.fixture(scope="module")
def audit(genesis_run):
    return ncm.audit(genesis_run)


@pytest.fixture(scope="module")
def report(genesis_run, audit, tmp_path_factory):
    return ncm.write_report(genesis_run, tmp_path_factory.mktemp("report") / "report.html", audit)


def visit(page, view):
    page.locator("nav").get_by_text(view).click()
    expect(page.locator("nav [aria-current]")).to_have_text(view)
    page.wait_for_selector("main[aria-busy=false]")


def test_the_variant_list_is_searched_and_filtered_and_leads_to_passages(open_page, report, genesis_run):
    page, variants = open_page(report), genesis_run.variants()
    visit(page, "Variants")
    page.get_by_label("Class").select_option("dialect")
    expect(page.get_by_role("status")).to_have_text(f"{(variants['class'] == 'dialect').sum()} rows")
    page.get_by_label("Class").select_option("")
    page.get_by_label("Type").select_option("letters")
    page.get_by_label("Version", exact=False).select_option("web")
    page.get_by_label("Search").fill("FYRMAMENT")
    expect(page.locator("tbody tr")).to_have_count(0)
    page.get_by_label("Version", exact=False).select_option("kjv")
    page.get_by_role("link", name="fyrmament → firmament").click()
    edits = genesis_run.edits().query("source == 'fyrmament' and target == 'firmament'")
    expect(page.locator("article h3")).to_have_text([*edits["source_id"].unique()])
    expect(page.locator(".sought").first).to_have_text("fyrmament")
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("FYRMAMENT")


def test_the_keyboard_leads_from_the_heat_map_to_passages_with_branches(open_page, report):
    page = open_page(report)
    page.locator(".cells a").first.focus()
    page.keyboard.press("ArrowRight")
    first = page.locator(".readout").inner_text().split(" ")[0]
    page.keyboard.press("Tab")
    expect(page.locator(".cells").nth(1).locator("a").first).to_be_focused()
    page.locator(".cells a").nth(1).press("Enter")
    expect(page.locator(".landmark button")).to_have_text(first)
    expect(page.locator("h2")).to_be_focused()
    visit(page, "Passages")
    page.get_by_role("button", name="Gen.1.1", exact=True).press("Enter")
    expect(page.locator(".branches").first.locator("> *")).to_have_text(
        [
            "In",
            "the",
            "begynnyngeAbeginningBC",
            "God",
            "created",
            "∅AtheBC",
            "heavenABheavensC",
            "and",
            "∅AtheBC",
            "erthAearthBC",
            ".",
        ]
    )
    styles = page.locator("form .legend span").evaluate_all(
        "keys => keys.map(key => getComputedStyle(key).textDecorationStyle)"
    )
    assert len(set(styles)) == 4


def test_a_policy_leads_to_its_exceptions_and_those_to_their_words(open_page, report, audit):
    page = open_page(report)
    page.get_by_label("Comparison").select_option("kjv → web")
    visit(page, "Policies")
    page.locator("tr", has=page.get_by_role("link", name="unto → to", exact=True)).get_by_text("otherwise").click()
    missed = audit.exceptions().query("source_version == 'kjv' and source == 'unto'")
    expect(page.locator("td.place")).to_have_text([*missed["source_id"]])
    page.locator("td.place a").first.click()
    expect(page.locator(".cited mark")).to_have_text([missed["found"].iloc[0]])


def test_one_comparison_has_its_own_counts_and_every_choice_is_in_the_address(open_page, report, genesis_run, audit):
    page = open_page(report)
    page.get_by_label("Comparison").select_option("kjv → web")
    changes = audit.changes().query("source_version == 'kjv'")
    expect(page.locator(".tiles b").nth(1)).to_have_text(f"{len(changes):,}")
    visit(page, "Variants")
    page.get_by_label("Class").select_option("spelling")
    page.get_by_label("Places at least").fill("10")
    page.get_by_role("button", name="Places").click()
    page.get_by_label("Comparison").select_option("tyndale → kjv")
    edits = genesis_run.edits().query("target_version == 'kjv' and `class` == 'spelling'")
    counts = edits.groupby([edits["source"].str.lower(), edits["target"].str.lower()]).size()
    for _ in range(2):
        expect(page.locator("td[data-label=Places]")).to_have_text([*map(str, sorted(counts[counts >= 10])[::-1])])
        page.reload()
    page.locator("tbody a").last.click()
    page.wait_for_selector("article")
    page.go_back()
    expect(page.locator("tbody tr").last).to_have_class("visited")
    expect(page.locator("tr.visited")).to_be_in_viewport()


def test_a_chapter_is_narrowed_to_its_real_differences_and_read_in_both_directions(open_page, report, genesis_run):
    page = open_page(report)
    page.get_by_label("Comparison").select_option("tyndale → kjv")
    visit(page, "Passages")
    page.get_by_label("Words or id").fill("Genesis 1")
    page.get_by_label("Class").select_option("paradigmatic")
    edits = genesis_run.edits().query("target_version == 'kjv' and `class` == 'paradigmatic'")
    ids = [ref for ref in edits["source_id"].unique() if ref.startswith("Gen.1.")]
    expect(page.get_by_role("status")).to_have_text(f"{len(ids)} passages")
    expect(page.locator("article .spelling")).to_have_count(0)
    page.get_by_label("Class").select_option("")
    page.get_by_label("Words or id").fill("gen 3:16")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Gen.3.16").click()
    page.get_by_label("Comparison").select_option("kjv → web")
    expect(page.locator(".cited")).to_have_text([verses(name)["Gen.3.16"] for name in ("kjv", "web")])
    for _ in range(3):
        page.get_by_role("button", name="Read back").click()
    expect(page.locator(".reading h3").first).to_have_text("Gen.1")
    page.get_by_label("Go to").select_option("Gen.12")
    expect(page.locator(".row button").last).to_have_text([*verses("kjv", 12)][-1])


def test_the_tree_leads_to_the_readings_of_a_branch(open_page, report, audit):
    page = open_page(report)
    visit(page, "Stemma")
    page.locator("tbody a").first.click()
    expect(page.get_by_role("status")).to_have_text(f"{len(audit.branch_readings()):,} rows")
    page.locator("td.place a").first.click()
    expect(page.locator(".row:has(.cited) button")).to_have_text(audit.branch_readings()["id"][0])


def test_a_narrow_dark_screen_shows_every_view_and_a_cut_address_a_message(open_page, report):
    page = open_page(report)
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    for view in VIEWS[::-1]:
        visit(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, view
    assert (
        max(map(int, re.findall(r"\d+", page.evaluate("getComputedStyle(document.documentElement).backgroundColor"))))
        < 50
    )
    for address in ("view=pass", "view=passages&rule=%5B%22un", "view=passages&pair=", "view=changes&comparison=9"):
        page.goto(f"{report.as_uri()}#view=terms")
        expect(page.locator("h2")).to_have_text("Key terms")
        page.goto(f"{report.as_uri()}#{address}")
        expect(page.locator("h2")).to_have_text("This address names nothing here")


def test_hostile_text_stays_text_in_every_view(open_page, tmp_path):
    old = verses("kjv", 2) | {HOSTILE: f"{HOSTILE} and the sonne of the kyng went"}
    new = {ref: text.replace("God", "<b>Lord</b>").replace("kyng", "king") for ref, text in old.items()}
    texts = {f"a {HOSTILE}": old, "b</title>": new | {"Gen.1.3": f"{new['Gen.1.3']} {HOSTILE}"}, "__proto__": new}
    run = ncm.mine([version(*item) for item in texts.items()], tmp_path / "<i>&run", ENGLISH)
    page = open_page(ncm.write_report(run))
    assert page.title() == "Audit of <i>&run"
    for view in VIEWS:
        visit(page, view)
        assert page.locator("img, wine, h1 i, .text b").count() == 0
    page.get_by_label("Words or id").fill("the sonne")
    page.keyboard.press("Enter")
    expect(page.locator("article")).to_have_count(1)
    assert page.locator(".pair p.text").all_text_contents() == [old[HOSTILE], new[HOSTILE]]
    assert page.locator(".pair p.text .spelling").all_text_contents() == ["kyng", "king"]


def test_hebrew_runs_from_right_to_left_and_is_found_without_its_points_and_across_a_maqaf(open_page, tmp_path):
    source, target = "וַיְהִי דְּבַר יְהוָה אֶל־יוֹנָה בֶן אֲמִתַּי", "וַיְהִי דְּבַר אֱלֹהִים אֶל־יוֹנָה בֶן אֲמִתַּי"
    page = open_page(ncm.write_report(ncm.mine_pairs([(source, target)], tmp_path / "run", ncm.Settings(lang="hbo"))))
    visit(page, "Passages")
    page.get_by_label("Words or id").fill("אל יונה")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("1 passage")
    expect(page.locator(".pair p.text")).to_have_text([source, target])
    expect(page.locator(".pair mark")).to_have_text(["אֶל־יוֹנָה"] * 2)
    expect(page.locator(".pair p.text").first).to_have_css("direction", "rtl")
    expect(page.locator(".pair p.text > span")).to_have_text(["יְהוָה", "אֱלֹהִים"])


def test_a_report_that_must_be_smaller_says_what_it_leaves_out(open_page, report, genesis_run, audit, tmp_path):
    size = report.stat().st_size
    assert ncm.write_report(genesis_run, tmp_path / "fits.html", audit, size=size).read_bytes() == report.read_bytes()
    size -= 100_000
    small = ncm.write_report(genesis_run, tmp_path / "small.html", audit, size=size)
    assert small.stat().st_size <= size
    page = open_page(small)
    visit(page, "Passages")
    held, total = map(int, re.search(r"holds (\d+) of the (\d+) passages", page.locator(".note").inner_text()).groups())
    page.get_by_label("Words or id").fill("Gen")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text(f"{held} passages")
    assert held < total
