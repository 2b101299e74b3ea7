// The first view: the charts, and the first rows of the main findings.

const MOST_LEAVES = 30; // of a tree in this view
const TILES = {
  policies: "policy",
  changes: "substantive change",
  slips: "likely slip",
  breaks: "break",
  variants: "variant",
};

function tiles() {
  const links = Object.entries(TILES).map(([view, noun]) => {
    const total =
      chosenComparison() === null
        ? report.tables[view].total
        : (report.counts[view]?.[chosenComparison()] ?? rowsOf(view).length);
    return link(view, {}, h("b", {}, count(total)), total === 1 ? noun : `${noun}s`.replace("ys", "ies"));
  });
  return h("div", { class: "tiles" }, links);
}

// Nothing, unless the table has rows.
function tablePanel(table, heading, about, draw, rows = rowsOf(table)) {
  return rows.length > 0 && panel(heading, about, draw(rows), leftOut(table));
}

function undrawn(table, picture) {
  const { count: held, total } = report.tables[table];
  return (
    !rowsOf(table).length &&
    held < total &&
    panel(`No ${picture}`, "Only the largest comparisons are drawn.", leftOut(table))
  );
}

function fidelityTable(rows) {
  const columns = [
    plain("Version", "version"),
    figure("Sources", "sources"),
    figure("Passages", "passages"),
    figure("Words", "words"),
    figure("Verbatim", "verbatim", meter),
    figure("Bits for each word", "bits_per_word", decimals(2)),
  ];
  return grid("fidelity", rows, columns, 10);
}

function gapTable(rows) {
  const columns = [
    versionsColumn(),
    plain("Version", "lacking"),
    plain("Lacks", "passages"),
    figure("Passages", "count"),
  ];
  return grid("gaps", rows, columns, 10);
}

function firstFindings() {
  const places = groupBy(rowsOf("changes").slice(0, 200), (row) =>
    showsVersions() ? row.source_id || row.target_id : row,
  );
  const changes = places.slice(0, 5).map(([row]) => row);
  const policies = [...rowsOf("policies")].sort((a, b) => b.applied - a.applied);
  return [
    changes.length > 0 && panel("Heaviest changes", null, grid("changes", changes, changeColumns())),
    ...Object.keys(POLICY_KINDS).map((kind) => {
      const rows = policies.filter((row) => row.kind === kind).slice(0, 5);
      return rows.length > 0 && panel(`Commonest ${kind} policies`, null, grid(kind, rows, policyColumns()));
    }),
  ];
}

function overview() {
  const versions = report.comparisons[chosenComparison()] ?? report.versions;
  const pairs = report.pairs[chosenComparison()] ?? report.pairs.reduce((sum, own) => sum + own);
  const ending = report.directed ? "." : ". It is not known for all of them which came first.";
  const steps = allRows("tree");
  const ranksVersions = !steps.length && rowsOf("fidelity").length > 1 && report.comparisons.length > 1;
  const charts = [
    tablePanel(
      "distances",
      "Distance",
      "Bits for each word on shared passages, the same in both directions.",
      distanceChart,
    ),
    steps.length > 0 &&
      panel(
        "Stemma",
        report.tree,
        steps.length < MOST_LEAVES
          ? treeChart(steps, 560)
          : link("stemma", {}, `The tree of ${count(steps.length + 1)} witnesses`),
      ),
    byComparison(rowsOf("dots")).map((dots) =>
      tablePanel(
        "dots",
        "Dot plot",
        "A dot for each link. At a gap one text has more; dots off the line have moved.",
        dotPlot,
        dots,
      ),
    ),
  ];
  return [
    h("h2", {}, "Overview"),
    lead(`${plural(pairs, "pair")} of passages in ${plural(versions.length, "version")}: `, names(versions), ending),
    tiles(),
    borrowingPanel(),
    ranksVersions &&
      tablePanel(
        "fidelity",
        "Fidelity",
        `How closely each version follows ${report.directed ? "its sources" : "the others"}, closest first.`,
        fidelityTable,
      ),
    h("div", { class: "columns" }, charts),
    undrawn("dots", "dot plot"),
    undrawn("heat", "heat map"),
    tablePanel(
      "heat",
      "Change along the text",
      "Each row has its own scale; on the right are the bits for each word of its strongest shade.",
      heatMap,
    ),
    tablePanel("gaps", "Not compared", "Large parts that a version lacks are in no finding.", gapTable),
    firstFindings(),
  ];
}
