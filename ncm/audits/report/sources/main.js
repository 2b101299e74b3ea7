// Show the view that the address names.

const VIEWS = {
  overview: ["Overview", overview],
  borrowings: ["Borrowings", borrowingsView],
  policies: ["Policies", policiesView],
  changes: ["Changes", changesView],
  terms: ["Key terms", termsView],
  slips: ["Slips", slipsView],
  fingerprints: ["Fingerprints", fingerprintsView],
  breaks: ["Breaks", breaksView],
  stemma: ["Stemma", stemmaView],
  variants: ["Variants", variantsView],
  passages: ["Passages", passagesView],
};

const main = document.querySelector("main");

let turn = 0; // of the latest address, since a view may take a while

async function nodesOf(view) {
  try {
    if (!Object.hasOwn(VIEWS, view)) throw new AddressError("view");
    chosenComparison();
    return await VIEWS[view][1]();
  } catch (error) {
    if (!(error instanceof AddressError)) throw error;
    const cause = "It may have been cut off, or be one of another report. ";
    return [
      h("h2", {}, "This address names nothing here"),
      lead(cause, h("a", { href: "#view=overview" }, "To the overview")),
    ];
  }
}

async function show() {
  const own = ++turn;
  const focused = document.activeElement.closest("label")?.firstChild.textContent;
  route = new URLSearchParams(location.hash.slice(1));
  const view = route.get("view") ?? "overview";
  const tabs = Object.entries(VIEWS).map(([key, [label]]) =>
    h("a", { href: address(key), "aria-current": key === view && "page" }, label),
  );
  document.querySelector("nav").replaceChildren(...tabs);
  const chooser = document.querySelector("#comparison select");
  if (chooser) chooser.value = route.get("comparison") ?? "";
  main.setAttribute("aria-busy", true);
  const nodes = await nodesOf(view);
  if (own !== turn) return;
  main.replaceChildren(h("div", {}, nodes));
  // The focus stays in a control that has led here, and else goes to the heading.
  const control = [...document.querySelectorAll("label")].find((label) => label.firstChild.textContent === focused);
  if (location.hash)
    (control?.lastChild ?? build(main.querySelector("h2"), { tabindex: -1 }, [])).focus({ preventScroll: true });
  const row = [...main.querySelectorAll("[data-row]")].find((node) => node.dataset.row === route.get("row"));
  const landmark = main.querySelector(".landmark");
  row?.classList.add("visited");
  scrollTo(0, 0);
  if (landmark) landmark.scrollIntoView();
  else row?.scrollIntoView({ block: "center" });
  main.setAttribute("aria-busy", false);
}

const fail = (error) => {
  main.replaceChildren(note(`This report cannot be read: ${error.message}. It needs a browser of 2023 or later.`));
  main.setAttribute("aria-busy", false);
};

function comparisonChooser() {
  const options = report.offered.map((number) => [number, joined(report.comparisons[number])]);
  const label =
    options.length < report.comparisons.length ? `Comparison (the largest ${options.length})` : "Comparison";
  // The pairs that were chosen for single passages give way.
  const sides = () =>
    Object.fromEntries([...route.keys()].filter((key) => key.startsWith("side.")).map((key) => [key, null]));
  return choice(label, [["", "all"], ...options], null, (value) => go({ comparison: value, within: null, ...sides() }));
}

async function start() {
  report = await unpack("findings-data");
  if (!report.tables.borrowings.total) delete VIEWS.borrowings;
  if (report.comparisons.length > 1) document.getElementById("comparison").append(comparisonChooser());
  document.querySelector("footer").append(`Written by ncm ${report.ncm}. This file needs no network.`);
  history.scrollRestoration = "manual";
  addEventListener("hashchange", () => show().catch(fail));
  let pause;
  addEventListener("scroll", () => {
    clearTimeout(pause);
    pause = setTimeout(keepPlace, 200);
  });
  await show();
}

start().catch(fail);
