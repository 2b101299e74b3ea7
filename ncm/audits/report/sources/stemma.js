// The stemma: its tree, the readings of each branch, and the witnesses that draw on two.

const LEAF_HEIGHT = 22;
const WEAK_SUPPORT = 0.7; // below which a branch is dashed

// The top of the tree. An earlier step without readings is no branch, so its own children stand for it.
function treeNodes(steps) {
  const childrenOf = (step) =>
    ["left", "right"].flatMap((side) => {
      const own = steps[step[`${side}_step`] - 1];
      if (own && !own.readings) return childrenOf(own);
      return { version: step[side], length: step[`${side}_readings`], step: own, children: own && childrenOf(own) };
    });
  return { length: 0, children: childrenOf(steps.at(-1)) };
}

function treeChart(steps, widest) {
  const top = treeNodes(steps);
  const width = Math.min(main.clientWidth - 48, widest);
  const longest = Math.max(...steps.flatMap((step) => [step.left.length, step.right.length]));
  const room = width - 8 * Math.min(longest, 18) - 16;
  // A branch is long enough for its label, and beyond that as long as its readings make it.
  const levels = (node) => (node.children ? 1 + Math.max(...node.children.map(levels)) : 0);
  const depth = (node) => node.length + Math.max(0, ...(node.children ?? []).map(depth));
  const least = Math.min(28, room / 2 / levels(top));
  const scale = (room - least * levels(top)) / (depth(top) || 1);
  const parts = [];
  let leaves = 0;
  function draw(node, from) {
    const x = from + (node === top ? 0 : scale * node.length + (node.children ? least : 0));
    const ys = node.children?.map((child) => draw(child, x));
    const y = ys ? (ys[0] + ys.at(-1)) / 2 : LEAF_HEIGHT * ++leaves;
    const support = node.step?.support ?? null;
    parts.push(
      svg("path", {
        class: support !== null && support < WEAK_SUPPORT ? "line weak" : "line",
        d: `M${from},${y}H${x}`,
      }),
    );
    if (ys) parts.push(svg("path", { class: "line", d: `M${x},${ys[0]}V${ys.at(-1)}` }));
    const title = svg("title", {}, `${node.step?.members ?? node.version}: ${plural(node.length, "reading")}`);
    if (!ys) parts.push(svg("text", { x: x + 5, y: y + 5 }, shortened(node.version, 18), title));
    else if (node.step) {
      const label = svg(
        "text",
        { class: "tick", x: x - 3, y: y - 4, "text-anchor": "end" },
        support === null ? "•" : Math.round(100 * support),
        title,
      );
      parts.push(svg("a", { href: address("stemma", { step: node.step.step }) }, label));
    }
    return y;
  }
  draw(top, 4);
  const height = LEAF_HEIGHT * (leaves + 0.5);
  return svg(
    "svg",
    { class: "tree", width, height, viewBox: `0 0 ${width} ${height}`, "aria-label": "The tree" },
    parts,
  );
}

function branchView(step) {
  const rows = allRows("branch_readings").filter((row) => row.step === step.step);
  const columns = [
    column(
      "Place",
      (row) => placeLink(row, { comparison: null }),
      (row) => row.pair,
      "place",
    ),
    column(
      "The branch reads",
      (row) => inContext(row, h("mark", {}, row.reading || "∅")),
      (row) => row.reading,
      "wide",
    ),
    plain("For", "others", words),
    plain("Not in", "lacking"),
    plain("Also in", "also_in"),
  ];
  return [
    h("h2", {}, "The branch of ", name(step.members)),
    lead(
      `${plural(step.readings, "reading")} arise${step.readings === 1 ? "s" : ""} on it`,
      step.support !== null && `, and its support is ${percent(step.support)}`,
      ". Those that all its witnesses have, and no others, come first. The words around them are those of the base. ",
      link("stemma", {}, "The whole tree"),
    ),
    searchable("branch_readings", columns, { rows }),
  ];
}

function stemmaView() {
  const steps = allRows("tree");
  const asked = numberIn("step", steps.length + 1);
  if (asked) return branchView(steps[asked - 1]);
  const groups = [
    column(
      "Witnesses",
      (row) => link("stemma", { step: row.step }, name(row.members)),
      (row) => row.members,
      "wide",
    ),
    figure("Versions", "versions"),
    figure("Readings", "readings"),
    figure("Support", "support", (share) => share !== null && meter(share)),
  ];
  const borrowings = [
    plain("Witness", "version"),
    plain("Stands with", "stands_with"),
    plain("Draws on", "draws_on"),
    column(
      "Readings",
      (row) => `${count(row.readings)} of ${count(row.differences)}`,
      (row) => row.readings,
      "figure",
    ),
    column(
      "Such as",
      (row) => h("span", { class: "text" }, row.examples.split(/(; | for |: )/).map(name)),
      null,
      "wide",
    ),
  ];
  const about =
    "Lengths count the readings that arise. A number is a branch's support, and leads to its readings; below 70 the branch is dashed.";
  const branching = steps.filter((step) => step.readings);
  return [
    h("h2", {}, "Stemma"),
    lead(report.tree, steps.length > 0 && ` ${about}`),
    steps.length > 0 && treeChart(steps, 900),
    tablePanel(
      "contamination",
      "Witnesses that draw on two branches",
      "Where its two sources differ, each has more readings of the second than accident explains.",
      (rows) => grid("contamination", rows, borrowings),
      allRows("contamination"),
    ),
    tablePanel("tree", "Branches", null, (rows) => grid("tree", rows, groups, 30), branching),
  ];
}
