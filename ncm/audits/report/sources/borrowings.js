// Who takes from whom in a collection: sources on the left, and a band to each document that shares their text.

const MOST_BANDS = 60;
const ROW_HEIGHT = 24;

function borrowedPassages(row) {
  const comparison = report.comparisons.findIndex(([a, b]) => a === row.source_version && b === row.target_version);
  return address("passages", { comparison });
}

const aboutBorrowing = (row) =>
  `${row.source_version} ${row.directed ? "→" : "–"} ${row.target_version}: ${row.relation}, ` +
  `${plural(row.words, "word")}, fidelity ${percent(row.fidelity)}`;

// The rows come largest first. Each borrower stands beside its main source, and the more faithful above the less.
function borrowingChart(rows) {
  const sources = [...new Set(rows.map((row) => row.source_version))];
  const largest = groupBy(rows, (row) => row.target_version).map(([row]) => row);
  const rank = (row) => sources.indexOf(row.source_version);
  const targets = largest.sort((a, b) => rank(a) - rank(b) || b.fidelity - a.fidelity).map((row) => row.target_version);
  const width = Math.min(main.clientWidth - 48, 900);
  const letters = Math.min(Math.floor(width / 32), Math.max(...[...sources, ...targets].map((text) => text.length)));
  const [left, right] = [8 * letters + 12, width - 8 * letters - 12];
  const height = ROW_HEIGHT * Math.max(sources.length, targets.length);
  const level = (all, text) => ((all.indexOf(text) + 0.5) * height) / all.length;
  const bands = rows.map((row) => {
    const [from, to] = [level(sources, row.source_version), level(targets, row.target_version)];
    const band = svg("path", {
      class: `band ${row.relation}`,
      d: `M${left},${from}C${width / 2},${from} ${width / 2},${to} ${right},${to}`,
      "stroke-width": 2 + 16 * Math.sqrt(row.words / rows[0].words),
      "stroke-opacity": 0.2 + 0.7 * row.fidelity ** 8,
    });
    return svg("a", { href: borrowedPassages(row) }, svg("title", {}, aboutBorrowing(row)), band);
  });
  const labels = (all, x, anchor) =>
    all.map((text) =>
      svg(
        "text",
        { x, y: level(all, text) + 5, "text-anchor": anchor },
        shortened(text, letters),
        svg("title", {}, text),
      ),
    );
  const frame = {
    class: "tree",
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    "aria-label": "Who takes from whom",
  };
  return svg("svg", frame, bands, labels(sources, left - 6, "end"), labels(targets, right + 6, "start"));
}

function borrowingPanel() {
  const rows = [...rowsOf("borrowings")].sort((a, b) => b.words - a.words);
  const about = [
    "A band leads to the passages. It is wider for more words, and stronger for more fidelity: ",
    h("span", { class: "edition" }, "editions"),
    " and ",
    h("span", { class: "reuse" }, "re-use"),
    rows.length > MOST_BANDS ? `. These are the largest ${MOST_BANDS}; the table has all.` : ".",
  ];
  return rows.length > 0 && panel("Who takes from whom", about, borrowingChart(rows.slice(0, MOST_BANDS)));
}

function borrowingsView() {
  const columns = [
    plain("Source", "source_version"),
    plain("Target", "target_version"),
    plain("Relation", "relation"),
    column(
      "Passages",
      (row) => h("a", { href: borrowedPassages(row) }, count(row.passages)),
      (row) => row.passages,
      "figure",
    ),
    figure("Words", "words"),
    figure("Fidelity", "fidelity", meter),
    plain("Direction", "directed", (isKnown) => (isKnown ? "known" : "unknown")),
  ];
  return [
    h("h2", {}, "Borrowings"),
    borrowingPanel(),
    grid("borrowings", rowsOf("borrowings"), columns),
    leftOut("borrowings"),
  ];
}
