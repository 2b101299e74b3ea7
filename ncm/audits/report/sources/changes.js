// The substantive changes. A revision is a heading over those that begin inside it.

let revisions;

function revisionOf(row) {
  revisions ??= allRows("changes").filter((own) => own.kind === "revision");
  return revisions.find((own) => own !== row && own.pair <= row.pair && row.pair <= own.last_pair);
}

const changesUnder = (revision) =>
  allRows("changes").filter((row) => row !== revision && revision.pair <= row.pair && row.pair <= revision.last_pair);

function changeCell(row, sought) {
  if (row.source.length + row.target.length > 160) {
    const parts = (
      row.kind.startsWith("move")
        ? [["", row.source]]
        : [
            ["del", row.source],
            ["ins", row.target],
          ]
    ).filter(([, text]) => text);
    return parts.map(([tag, text]) =>
      h(tag || "div", { class: "text long", dir: direction(text), lang: report.language }, excerpt(text, 260, sought)),
    );
  }
  if (row.kind.startsWith("move")) return inContext(row, h("span", { class: "moved" }, row.source));
  return inContext(row, [
    row.source && h("del", {}, row.source),
    row.source && row.target && " ",
    row.target && h("ins", {}, row.target),
  ]);
}

function kindCell(row) {
  const heading = row.kind === "revision" ? row : revisionOf(row);
  const text = heading === row ? plural(changesUnder(row).length, "change") : "in a revision";
  const isShown = heading && heading.number !== numberIn("revision");
  return [
    row.kind,
    isShown && h("div", { class: "about" }, link("changes", { revision: heading.number }, text)),
    row.about && h("div", { class: "quiet about", dir: "auto" }, row.about),
  ];
}

const changedWords = (row) => Math.max(row.source_words, row.target_words);

function changeColumns() {
  return [
    placeColumn(),
    versionsColumn(),
    column("Kind", kindCell, (row) => row.kind),
    column("Change", changeCell, null, "wide"),
    column("Words", (row) => `${count(row.source_words)} → ${count(row.target_words)}`, changedWords, "figure"),
    figure("Bits", "bits", (bits) => count(Math.round(bits))),
    figure("Weight", "weight", decimals(2)),
  ];
}

function changesView() {
  const choices = { filters: { Kind: (row) => row.kind }, least: { Words: changedWords } };
  const revision = allRows("changes")[numberIn("revision", report.tables.changes.count)];
  const key = [
    h("del", {}, "This"),
    " stands in the first version of a pair, and ",
    h("ins", {}, "this"),
    " in the second.",
  ];
  if (revision && rowsOf("changes").includes(revision)) {
    const rows = changesUnder(revision).sort((a, b) => a.pair - b.pair);
    return [
      h("h2", {}, "Revision of ", placeLink(revision)),
      lead(
        `It turns ${plural(revision.source_words, "word")} into ${count(revision.target_words)}. Its changes follow in their order. `,
        key,
      ),
      searchable("changes", changeColumns(), { ...choices, rows }),
    ];
  }
  return [
    h("h2", {}, "Substantive changes"),
    lead(
      "All but accidentals and policies, ranked by their bits and by the weight of the concepts that they touch. ",
      key,
    ),
    searchable("changes", changeColumns(), choices),
  ];
}
