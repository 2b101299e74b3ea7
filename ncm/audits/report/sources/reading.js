// The two texts of a comparison to read, in paragraphs and chapters, from any place and in both directions.

const ROWS_AT_ONCE = 30;
const ROWS_BEFORE = 2; // the place that is asked for
const LONGEST_ROW = 1200; // characters, after which the two columns are brought level again
const HEADING = /^(?:(?:\p{L}+\.? ){1,3}(?:\d+|[IVXLC]+)|\p{Lu}[\p{Lu} ]{3,40})\.?$/u;

const readings = new Map();

// A comparison's rows: some `pairs`, moved text that `lands` here, or a number that the report `skips`.
function rowsToRead(pairs, comparison) {
  if (readings.has(comparison)) return readings.get(comparison);
  const [start, end] = report.bounds.slice(comparison, comparison + 2);
  const own = report.landings.filter(([, number]) => start <= number && number < end && pairs[number]);
  const landings = new Map(groupBy(own, ([after]) => after).map((group) => [group[0][0], group]));
  let rows = [];
  function land(after) {
    for (const [, number] of landings.get(after) ?? []) {
      const [pair, last] = [pairs[number], rows.at(-1)];
      if (last?.lands && pair.continues[1]) last.lands.push(pair);
      else rows.push({ at: Math.max(after, start), lands: [pair] });
    }
  }
  for (const [, number] of own) pairs[number].isMoved = true;
  land(-1);
  for (let at = start; at < end; land(at++)) {
    const [pair, last] = [pairs[at], rows.at(-1)];
    if (!pair && last?.skips) last.skips++;
    else if (!pair) rows.push({ at, skips: 1 });
    else if (goesOn(last, pair)) last.pairs.push(pair);
    else rows.push({ at, pairs: [pair] });
  }
  rows = levelled(rows);
  nameChapters(rows.filter((row) => row.pairs));
  return readings.set(comparison, rows).get(comparison);
}

function goesOn(row, pair) {
  if (!row?.pairs || !pair.continues.some(Boolean) || Boolean(pair.isMoved) !== Boolean(row.pairs[0].isMoved))
    return false;
  return row.pairs.reduce((sum, own) => sum + Math.max(own.source[2].length, own.target[2].length), 0) < LONGEST_ROW;
}

// What is cut at one place and what is added there stand side by side.
function levelled(rows) {
  const isAlone = (row) => row?.pairs?.every((pair) => pair.status === "missing");
  let run = 0;
  const runs = groupBy([...rows.keys()], (at) => (isAlone(rows[at]) && isAlone(rows[at - 1]) ? run : ++run));
  return runs.flatMap((places) => {
    const own = places.map((at) => rows[at]);
    const pairs = own.flatMap((row) => row.pairs ?? []);
    const hasBoth = [0, 1].every((side) => pairs.some((pair) => sidesOf(pair)[side][1]));
    return own.length > 1 && hasBoth ? { at: own[0].at, pairs } : own;
  });
}

// Chapters are what ids such as John.3.16 name, or else they begin at lines such as "Chapter IV".
function nameChapters(rows) {
  const chapters = rows.map((row) =>
    idOf(row.pairs[0])
      .split("+")[0]
      .replace(/\.?[^.]*$/, ""),
  );
  const areNamed = chapters.filter(Boolean).length > rows.length / 2 && new Set(chapters).size <= rows.length / 3;
  rows.forEach((row, at) => {
    const text = row.pairs.length === 1 && (row.pairs[0].source[2] || row.pairs[0].target[2]);
    if (areNamed) row.chapter = chapters[at] !== chapters[at - 1] && chapters[at];
    else row.chapter = row.isHeading = HEADING.test(text) && text;
  });
}

// The row of a finding that the address cites, if it is about this pair.
function citedRow(pair) {
  if (!route.has("cite")) return null;
  const [table, number] = route.get("cite").split(".");
  const row = Object.hasOwn(report.tables, table) && /^\d+$/.test(number) && allRows(table)[number];
  if (!row) throw new AddressError("cite");
  return row.pair === pair.number ? row : null;
}

// The words that a finding is about, in one side of its pair: by its reading, and the words before that.
function citedSpan(row, [version, , text], side) {
  const isItsSide = row.table === "slips" ? report.versions[version] === row.version : side === 0;
  const own = isItsSide && (row.found ?? row.reading ?? row.source);
  if (typeof own !== "string" || row.before === undefined || (!row.before && !row.after)) return null;
  const literal = (part) =>
    part
      .replace(/[^\p{L}\p{M}\p{N}\s]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`)
      .replace(/\s+/g, "\\s+");
  const pattern = `${row.before ? literal(row.before) : "^"}\\s*(${literal(own)})\\s*${literal(row.after)}`;
  return new RegExp(pattern, "du").exec(text)?.indices[1];
}

// One side of some pairs, in its paragraphs. `cited` has the finding, and the first and last pair that it covers.
function paragraphs(pairs, side, cited) {
  const blocks = [];
  for (const pair of pairs.filter((own) => sidesOf(own)[side][1])) {
    const own = sidesOf(pair)[side];
    const node = marked(own[2], pair.status === "paired" ? editsOf(pair) : [], side, ALL.isSought, "span");
    node.removeAttribute("dir");
    node.classList.toggle("alone", pair.status !== "paired");
    node.classList.toggle("cited", cited.first <= pair.number && pair.number <= cited.last);
    const span = cited.row && pair.number === cited.first && citedSpan(cited.row, own, side);
    if (span) markSpan(node, span);
    if (!blocks.length || !pair.continues[side]) blocks.push([]);
    blocks.at(-1).push(node, " ");
  }
  const version = report.comparisons[pairs[0].comparison][side];
  const text = (nodes) => h("p", { dir: direction(nodes[0].textContent) }, nodes);
  return h("div", { class: `side-${side}`, "data-label": version }, blocks.map(text));
}

function readingRow(row, cited) {
  if (row.skips) {
    const why = report.passages[0] < report.passages[1] ? "not compared, or not in this report" : "not compared";
    return h("p", { class: "skipped", "data-at": row.at }, `${plural(row.skips, "passage")} ${why}`);
  }
  const pairs = row.pairs ?? row.lands;
  const [first] = pairs;
  const details = h("div", { class: "details" });
  const label = h("button", { type: "button", title: "Show the program", onclick }, idRange(idOf(first)));
  const opened = () => route.get("open")?.split("-") ?? [];
  function show(isOpen) {
    label.setAttribute("aria-expanded", isOpen);
    details.replaceChildren(...(isOpen ? pairs.map((pair) => card(pair, ALL)) : []));
  }
  function onclick() {
    const others = opened().filter((own) => own !== String(first.number));
    show(!details.firstChild);
    keep({ open: [...others, ...(details.firstChild ? [first.number] : [])].join("-") });
  }
  show(opened().includes(String(first.number)));
  const [source, target] = report.comparisons[first.comparison].map(name);
  const place = (version, [, id]) => ["Moved: ", version, " has this at ", idRange(id), "."];
  const moved =
    first.isMoved &&
    h("p", { class: "moved-note" }, row.lands ? place(source, first.source) : place(target, first.target));
  // A long finding, such as a revision, has a line before it and after it.
  const holds = (number) => !row.lands && cited.first < cited.last && pairs.some((pair) => pair.number === number);
  const edge = (number, word) =>
    holds(number) && h("p", { class: "edge" }, `${word} of the ${cited.row?.kind ?? "change"}`);
  const sides = [0, 1].map((side) => paragraphs(pairs, side, row.lands ? {} : cited));
  if (row.lands) label.replaceChildren(idRange(first.target[1]));
  return h(
    "div",
    { "data-at": row.at, class: row.lands && "landing" },
    row.chapter && !row.isHeading && h("h3", {}, name(row.chapter)),
    edge(cited.first, "Start"),
    h("div", { class: `row${row.isHeading ? " heading" : ""}` }, label, sides, moved),
    details,
    edge(cited.last, "End"),
  );
}

// The pair of this comparison at the place of any pair, or the next one that the report holds.
function counterpart({ loci }, pair, comparison) {
  for (let at = pair?.locus.number; at < loci.length; at++) {
    const found = loci[at].pairs.find((own) => own.comparison === comparison);
    if (found) return found;
  }
  return null;
}

function readingText(held) {
  const [asked, at] = ["pair", "at"].map((key) => numberIn(key, report.bounds.at(-1)));
  const own = (number) => report.bounds.findLastIndex((start) => start <= number);
  const comparison = chosenComparison() ?? numberIn("within", report.comparisons.length) ?? own(asked ?? at ?? 0);
  const here = (number) =>
    number !== null &&
    (own(number) === comparison ? number : counterpart(held, held.pairs[number], comparison)?.number);
  const pair = held.pairs[here(asked)];
  const row = pair && citedRow(pair);
  const cited = { row, first: pair?.number, last: row?.last_pair ?? pair?.number };
  const rows = rowsToRead(held.pairs, comparison);
  const rowAt = (number) =>
    Math.max(
      0,
      rows.findLastIndex((each) => !each.lands && each.at <= number),
    );
  const wanted = rowAt([here(at), here(asked)].find(Number.isInteger) ?? -1);
  let first = Math.max(0, wanted - ROWS_BEFORE);
  let end = first;

  const list = h("div", { class: "reading" });
  const back = h("button", { type: "button", class: "more", onclick: readBack }, "Read back");
  const on = h("button", { type: "button", class: "more", onclick: () => readOn(end + ROWS_AT_ONCE) }, "Read on");
  function readOn(until) {
    for (; end < Math.min(until, rows.length); end++) list.append(readingRow(rows[end], cited));
    [back.hidden, on.hidden] = [first === 0, end === rows.length];
  }
  function readBack() {
    const added = rows.slice(Math.max(0, first - ROWS_AT_ONCE), first).map((each) => readingRow(each, cited));
    const [anchor, top] = [list.firstChild, list.firstChild.getBoundingClientRect().top];
    list.prepend(...added);
    first -= added.length;
    readOn(end);
    scrollBy(0, anchor.getBoundingClientRect().top - top - innerHeight / 2);
  }
  readOn(Math.max(wanted + ROWS_AT_ONCE, wanted >= rowAt(cited.first) ? rowAt(cited.last) + 1 + ROWS_BEFORE : 0));
  if (wanted) list.children[wanted - first].classList.add("landmark");
  new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && on.click(), { rootMargin: "600px" }).observe(on);

  const chapters = rows.filter((each) => each.chapter).map((each) => [each.at, each.chapter]);
  const offered = [...new Set([...report.offered, comparison])].map((number) => [
    number,
    joined(report.comparisons[number]),
  ]);
  const pick = (number) => go({ [route.has("comparison") ? "comparison" : "within"]: number });
  const controls = [
    offered.length > 1 && choice("Texts", offered, String(comparison), pick),
    chapters.length > 1 &&
      choice("Go to", [["", "…"], ...chapters], null, (number) => go({ at: number, within: comparison })),
  ];
  return [
    controls.some(Boolean) && h("div", { class: "controls" }, controls),
    asked !== null && !pair && h("p", { class: "none" }, "This passage was not compared, or is not in the report."),
    h(
      "div",
      { class: "row titles" },
      h("span"),
      report.comparisons[comparison].map((version) => h("b", {}, name(version))),
    ),
    back,
    list,
    on,
  ];
}

// Note the row at the top of the window in the address.
function keepPlace() {
  const line = document.querySelector(".titles")?.offsetHeight + 40;
  const top = [...document.querySelectorAll(".reading > :not(.landing)")].find(
    (row) => row.getBoundingClientRect().bottom > line,
  );
  if (top && !top.classList.contains("landmark") && main.ariaBusy === "false") {
    document.querySelector(".landmark")?.classList.remove("landmark");
    keep({ at: top.dataset.at });
  }
}
