// Tables of findings, with search and filters. Their choices stand in the address, so Back returns to them.

function allRows(table) {
  const data = report.tables[table];
  const columns = Object.entries(data.columns);
  return (data.rows ??= Array.from({ length: data.count }, (_, number) => {
    const row = { number };
    for (const [column, cells] of columns) row[column] = cells[number];
    return row;
  }));
}

// The rows of a table that belong to the chosen comparison.
function rowsOf(table) {
  const chosen = route.get("comparison");
  const versions = report.comparisons[chosen];
  if (!versions) return allRows(table);
  return allRows(table).filter((row) => {
    if (row.comparisons) return row.comparisons.includes(Number(chosen));
    if (row.source_version === undefined)
      return [row.version, row.other ?? row.version].every((one) => versions.includes(one));
    return row.source_version === versions[0] && row.target_version === versions[1];
  });
}

function leftOut(table) {
  const { count: held, total } = report.tables[table];
  const command = h("code", {}, `ncm export RUN --format ${table} -o FILE`);
  if (held === total) return h("p", { class: "export" }, "As a file: ", command);
  return note(`For its size, this report holds ${count(held)} of the ${count(total)} rows. All of them: `, command);
}

const column = (heading, cell, class_) => ({ heading, cell, class_ });
const figure = (heading, key, format = count) => column(heading, (row) => format(row[key]), "figure");
const decimals = (digits) => (value) => value.toFixed(digits);
const showsVersions = () => report.comparisons.length > 1 && !route.has("comparison");
const versionsColumn = () => showsVersions() && column("Versions", versionsOf);

function placeLink(row) {
  const ids = new Set([row.source_id, row.target_id, row.id].filter(Boolean));
  return link(
    "passages",
    { pair: row.pair },
    [...ids].map((id, at) => [at ? " = " : "", idRange(id)]),
  );
}

function ruleLink(row) {
  const comparison = report.comparisons.findIndex(([a, b]) => a === row.source_version && b === row.target_version);
  const choices = { source: row.source, target: row.target, within: comparison < 0 ? null : comparison };
  if (row.version !== undefined) choices.either = 1;
  return link("passages", choices, change(row.source, row.target));
}

function grid(rows, columns, size = 100) {
  const used = columns.filter(Boolean);
  const body = h("tbody");
  const cells = (row) =>
    h(
      "tr",
      {},
      used.map(({ cell, class_ }) => h("td", { class: class_ }, cell(row))),
    );
  const head = h(
    "tr",
    {},
    used.map(({ heading, class_ }) => h("th", { scope: "col", class: class_ }, heading)),
  );
  const more = paged(rows, size, body, cells);
  return [h("div", { class: "scroll" }, h("table", {}, h("thead", {}, head), body)), more];
}

// Each filter is a label, and a function from a row to its values.
function searchable(table, columns, filters = {}, rows = rowsOf(table), part = table) {
  if (!rows.length) return [h("p", { class: "none" }, "None found."), report.tables[table].total > 0 && leftOut(table)];
  const results = h("div");
  const status = h("span", { role: "status", class: "quiet" });
  const key = (label) => `${part}.${label}`;
  const searched = ["source", "target", "condition", "reading", "term", "about", "section", "source_id", "target_id", "id"];
  function update(label, value) {
    if (label) {
      route.set(key(label), value);
      history.replaceState(null, "", `#${route}`);
    }
    const query = fold(route.get(key("search")) ?? "").trim();
    const chosen = Object.entries(filters).map(([each, values]) => [route.get(key(each)), values]);
    const found = rows.filter(
      (row) =>
        chosen.every(([wanted, values]) => !wanted || [values(row)].flat().includes(wanted)) &&
        (!query || (row.folded ??= fold(searched.map((field) => row[field] ?? "").join("\n"))).includes(query)),
    );
    status.textContent = plural(found.length, "row");
    results.replaceChildren(...grid(found, columns));
  }
  const input = h("input", { type: "search", dir: "auto", oninput: (event) => update("search", event.target.value) });
  input.value = route.get(key("search")) ?? "";
  const choices = Object.entries(filters).map(([label, values]) => {
    const options = [...new Set(rows.flatMap(values))].sort().map((value) => [value, value]);
    return choice(label, [["", "all"], ...options], route.get(key(label)), (value) => update(label, value));
  });
  update();
  const controls = h("div", { class: "controls" }, h("label", {}, h("span", {}, "Search"), input), choices, status);
  const isWhole = report.tables[table].count === report.tables[table].total;
  return isWhole ? [controls, results, leftOut(table)] : [controls, leftOut(table), results];
}
