"""Time and peak memory of `ncm audit`, the size of its report, and how long that takes to open in Chromium."""

import shutil
import sys
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import SEVEN_BIBLES, Bench, call_ncm, open_bench, print_table

RUNS = (("kjv", "wbs"), ("kjv", "bbe"), SEVEN_BIBLES)
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def seconds_to_show(browser: Browser, report: Path, view: str) -> float:
    page = browser.new_page()
    start = time.perf_counter()
    page.goto(f"{report.resolve().as_uri()}#view={view}")
    page.wait_for_selector("main[aria-busy=false]")
    seconds = time.perf_counter() - start
    page.close()
    return seconds


def measure(bench: Bench, browser: Browser, bibles: tuple[str, ...]) -> dict[str, object]:
    run, report = bench.mine(bibles, "en"), bench.work / "report.html"
    call = call_ncm("audit", run, "-o", report)
    return {
        "versions": " ".join(bibles),
        "audit, seconds": call.seconds,
        "peak MB": round(call.megabytes),
        "report, MB": report.stat().st_size / 1e6,
        "opens, seconds": seconds_to_show(browser, report, "overview"),
        "opens at the passages": seconds_to_show(browser, report, "passages"),
        "show, seconds": call_ncm("show", run, "Gen.34.19").seconds,
    }


if __name__ == "__main__":
    with open_bench(__doc__) as bench, sync_playwright() as playwright:
        chromium = shutil.which("chromium") or sys.exit("this benchmark needs chromium on PATH")
        bench.warm_up()
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        print_table([measure(bench, browser, bibles) for bibles in RUNS])
