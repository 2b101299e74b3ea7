// Show the view that the address names.

const VIEWS = {
  overview: ["Overview", overview],
  policies: ["Policies", policiesView],
  changes: ["Changes", changesView],
  terms: ["Key terms", termsView],
  slips: ["Slips", slipsView],
  fingerprints: ["Fingerprints", fingerprintsView],
  breaks: ["Breaks", breaksView],
  variants: ["Variants", variantsView],
  passages: ["Passages", passagesView],
};

const main = document.querySelector("main");

async function show() {
  const asked = (route = new URLSearchParams(location.hash.slice(1)));
  const view = Object.hasOwn(VIEWS, route.get("view")) ? route.get("view") : "overview";
  const tabs = Object.entries(VIEWS).map(([key, [label]]) =>
    h("a", { href: address(key), "aria-current": key === view && "page" }, label),
  );
  document.querySelector("nav").replaceChildren(...tabs);
  const chooser = document.querySelector("#comparison select");
  if (chooser) chooser.value = route.get("comparison") ?? "";
  main.setAttribute("aria-busy", true);
  const nodes = await VIEWS[view][1]();
  if (asked !== route) return;
  main.replaceChildren(h("div", {}, nodes));
  main.setAttribute("aria-busy", false);
  if (location.hash && document.activeElement !== chooser)
    build(main.querySelector("h2"), { tabindex: -1 }, []).focus();
  scrollTo(0, 0);
}

function comparisonChooser() {
  const options = report.offered.map((number) => [number, joined(report.comparisons[number])]);
  const label =
    options.length < report.comparisons.length ? `Comparison (the largest ${options.length})` : "Comparison";
  return choice(label, [["", "all"], ...options], null, (value) => {
    location.hash = address(route.get("view") ?? "overview", { comparison: value || null });
  });
}

async function start() {
  report = await unpack("findings-data");
  if (report.comparisons.length > 1) document.getElementById("comparison").append(comparisonChooser());
  document.querySelector("footer").append(`Written by ncm ${report.ncm}. This file needs no network.`);
  addEventListener("hashchange", show);
  await show();
}

start().catch((error) =>
  main.replaceChildren(note(`This report cannot be read: ${error.message}. It needs a browser of 2023 or later.`)),
);
