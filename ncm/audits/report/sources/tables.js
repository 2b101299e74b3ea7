// Tables of findings, which can be searched, filtered and sorted.

function allRows(table) {
  const data = report.tables[table];
  const columns = Object.entries(data.columns);
  return (data.rows ??= Array.from({ length: data.count }, (_, number) => {
    const row = { table, number };
    for (const [column, cells] of columns) row[column] = cells[number];
    return row;
  }));
}

// The rows of a table that belong to the chosen comparison. A variant has the count of its places there.
function rowsOf(table) {
  const chosen = chosenComparison();
  const versions = report.comparisons[chosen];
  if (!versions) return allRows(table);
  if (table === "variants") {
    const counted = (row, [number, places]) =>
      number === chosen ? { ...row, count: Math.min(places, row.count) } : [];
    const rows = allRows(table).flatMap((row) => row.places.flatMap((own) => counted(row, own)));
    return rows.sort((a, b) => b.count * b.confidence - a.count * a.confidence);
  }
  return allRows(table).filter((row) =>
    row.source_version === undefined
      ? [row.version, row.other ?? row.version].every((one) => versions.includes(one))
      : row.source_version === versions[0] && row.target_version === versions[1],
  );
}

function leftOut(table) {
  const { count: held, total } = report.tables[table];
  const command = h("code", {}, `ncm export RUN --format ${table} -o FILE`);
  if (held === total) return h("p", { class: "export" }, "As a file: ", command);
  return note(`For its size, this report holds ${count(held)} of the ${count(total)} rows. All of them: `, command);
}

// A column with a `key`, which gives each row a value, can be sorted by it.
const column = (heading, cell, key, class_) => ({ heading, cell, key, class_ });
const plain = (heading, field, show = name) =>
  column(
    heading,
    (row) => show(row[field]),
    (row) => row[field],
  );
const figure = (heading, field, format = count) => ({ ...plain(heading, field, format), class_: "figure" });
const decimals = (digits) => (value) => value.toFixed(digits);
const showsVersions = () => report.comparisons.length > 1 && !route.has("comparison");
const versionsColumn = () =>
  showsVersions() && column("Versions", versionsOf, (row) => `${row.source_version} ${row.target_version}`);

function placeLink(row, choices = {}) {
  const ids = new Set([row.source_id, row.target_id, row.id].filter(Boolean));
  return link(
    "passages",
    { pair: row.pair, cite: `${row.table}.${row.number}`, ...choices },
    [...ids].map((id, at) => [at ? " = " : "", idRange(id)]),
  );
}

function ruleLink(row) {
  const comparison = report.comparisons.findIndex(([a, b]) => a === row.source_version && b === row.target_version);
  const choices = { rule: JSON.stringify([row.source, row.target]), within: comparison < 0 ? null : comparison };
  return link("passages", choices, change(row.source, row.target));
}

const alphabet = new Intl.Collator(undefined, { numeric: true });

// The address has "Count" for a rising order, and "-Count" for a falling one.
function sorted(rows, columns, order) {
  const sign = order?.startsWith("-") ? -1 : 1;
  const key = columns.find(({ heading }) => heading === order?.replace(/^-/, ""))?.key;
  if (!key) return rows;
  const compare = ([a], [b]) => sign * (typeof a === "string" ? alphabet.compare(a, b) : a - b);
  return rows
    .map((row) => [key(row), row])
    .sort(compare)
    .map(([, row]) => row);
}

// `part` names the table's choices in the address. A link that is followed leaves its row there, to return to.
function grid(part, rows, columns, size = 100, sought = query("")) {
  const used = columns.filter(Boolean);
  const holder = h("div");
  function cells(row) {
    const id = `${part}.${row.number}`;
    const onclick = (event) => event.target.closest("a") && keep({ row: id });
    const own = used.map(({ heading, cell, class_ }) =>
      h("td", { class: class_, "data-label": heading }, h("div", {}, cell(row, sought))),
    );
    markFound(
      own.flatMap((cell) => [...cell.querySelectorAll(".text")]),
      sought,
    );
    return h("tr", { "data-row": id, onclick }, own);
  }
  function header({ heading, key, class_ }, at) {
    const order = route.get(`${part}.sort`);
    const [first, second] = class_ === "figure" ? [`-${heading}`, heading] : [heading, `-${heading}`];
    function onclick() {
      keep({ [`${part}.sort`]: order === first ? second : order === second ? null : first });
      draw();
      holder.querySelectorAll("th")[at].firstChild.focus();
    }
    const state = { [heading]: "ascending", [`-${heading}`]: "descending" };
    const attributes = { scope: "col", class: class_, "aria-sort": Object.hasOwn(state, order) && state[order] };
    return h("th", attributes, key ? h("button", { type: "button", onclick }, heading) : name(heading));
  }
  function draw() {
    const body = h("tbody");
    const more = paged(sorted(rows, used, route.get(`${part}.sort`)), size, body, cells, `${part}.shown`);
    holder.replaceChildren(h("table", {}, h("thead", {}, h("tr", {}, used.map(header))), body), more);
  }
  draw();
  return holder;
}

const SEARCHED = ["source", "target", "condition", "reading", "others", "term", "about", "section"];

// Each of the `filters` is a label, and a function from a row to its values. `least` is one from a row to a count.
function searchable(table, columns, { filters = {}, least = {}, rows = rowsOf(table), part = table } = {}) {
  if (!rows.length) return [h("p", { class: "none" }, "None found."), report.tables[table].total > 0 && leftOut(table)];
  const results = h("div");
  const status = h("span", { role: "status", class: "quiet" });
  const key = (label) => `${part}.${label}`;
  function update(label, value) {
    if (label) keep({ [key(label)]: value, [key("shown")]: null, row: null });
    const sought = query(route.get(key("search")));
    const chosen = Object.entries(filters).map(([each, values]) => [route.get(key(each)), values]);
    const limits = Object.entries(least).map(([each, size]) => [Number(route.get(key(each))) || 0, size]);
    const isSought = (row) =>
      sought.inText((row.folded ??= SEARCHED.map((field) => fold(row[field] ?? "")).join("\n"))) ||
      [row.source_id, row.target_id, row.id].some((id) => id && sought.isId(id));
    const found = rows.filter(
      (row) =>
        chosen.every(([wanted, values]) => !wanted || [values(row)].flat().includes(wanted)) &&
        limits.every(([wanted, size]) => size(row) >= wanted) &&
        (sought.isEmpty || isSought(row)),
    );
    status.textContent = plural(found.length, "row");
    results.replaceChildren(grid(part, found, columns, 100, sought));
  }
  function field(label, own, attributes) {
    const oninput = (event) => update(own, event.target.value);
    return h(
      "label",
      {},
      h("span", {}, label),
      h("input", { ...attributes, value: route.get(key(own)) ?? "", oninput }),
    );
  }
  const choices = Object.entries(filters).map(([label, values]) => {
    const options = [...new Set(rows.flatMap(values))].sort(alphabet.compare).map((value) => [value, value]);
    return choice(label, [["", "all"], ...options], route.get(key(label)), (value) => update(label, value));
  });
  const counts = Object.keys(least).map((label) => field(`${label} at least`, label, { type: "number", min: 0 }));
  update();
  const search = field("Search", "search", { type: "search", dir: "auto" });
  const controls = h("div", { class: "controls" }, search, choices, counts, status);
  const isWhole = report.tables[table].count === report.tables[table].total;
  return isWhole ? [controls, results, leftOut(table)] : [controls, leftOut(table), results];
}
