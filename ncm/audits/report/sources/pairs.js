// One pair of passages with its program, and several versions of a passage as branches.

const EDIT_FIELDS = 8;
const NOTES = { mismatched: "the sides do not match", missing: "only one version has this passage" };
const MOST_NAMED = 3; // witnesses of a reading, where there are too many for branches

let unpacked;

// The loci in their order, and the pairs that the report holds, by their numbers.
function loadPassages() {
  return (unpacked ??= unpack("passages-data").then((data) => {
    const pairs = [];
    const loci = data.map(([sides, rows, witnesses, stretches], at) => {
      const locus = { number: at, sides, witnesses, stretches };
      locus.pairs = rows.map(([source, target, status, number, comparison, bits, numbers, flags]) => {
        const own = { locus, status, number, comparison, bits, numbers, continues: [flags & 1, flags & 2] };
        return (pairs[number] = { ...own, source: sides[source], target: sides[target] });
      });
      return locus;
    });
    return { loci, pairs };
  }));
}

const sidesOf = (pair) => [pair.source, pair.target];
const idOf = (pair) => pair.source[1] || pair.target[1];

// Spans count code points, and JavaScript's strings do not.
function editsOf(pair) {
  const [source, target] = [pair.source[2], pair.target[2]].map((text) => [...text]);
  const edits = [];
  let [start, otherStart] = [0, 0];
  for (let at = 0; at < pair.numbers.length; at += EDIT_FIELDS) {
    const [op, type, step, length, otherStep, otherLength, tenths, variant] = pair.numbers.slice(at, at + EDIT_FIELDS);
    const spans = [
      [(start += step), start + length],
      [(otherStart += otherStep), otherStart + otherLength],
    ];
    const [typeName, class_] = report.types[type];
    const texts = { source: source.slice(...spans[0]).join(""), target: target.slice(...spans[1]).join("") };
    edits.push({
      op: report.operations[op % report.operations.length],
      isAccidental: op >= report.operations.length,
      type: typeName,
      class: class_,
      spans,
      bits: tenths / 10,
      variant,
      ...texts,
      marks: [],
    });
  }
  return edits;
}

// A substitution may lie inside a moved block.
function marked(text, edits, side, isSought, tag = "p") {
  const letters = [...text];
  const block = h(tag, { class: "text", dir: direction(text), lang: report.language });
  const open = [[block, letters.length]];
  let at = 0;
  function copyTo(end) {
    for (;;) {
      const [node, limit] = open.at(-1);
      node.append(letters.slice(at, Math.min(end, limit)).join(""));
      at = Math.max(at, Math.min(end, limit));
      if (limit > end || open.length === 1) return;
      open.pop();
    }
  }
  const shown = edits.filter((edit) => edit.spans[side][1] > edit.spans[side][0]);
  for (const edit of shown.sort((a, b) => a.spans[side][0] - b.spans[side][0])) {
    copyTo(edit.spans[side][0]);
    const look = edit.op === "move" ? "moved" : edit.class || "quiet";
    const mark = h("span", { class: `${look}${isSought(edit) ? " sought" : ""}`, title: `${edit.class} ${edit.type}` });
    edit.marks.push(mark);
    open.at(-1)[0].append(mark);
    open.push([mark, edit.spans[side][1]]);
  }
  copyTo(letters.length);
  return block;
}

function program(pair, edits) {
  const short = (text) => shortened(text, 48);
  const steps = edits.map((edit) => {
    const light = (on) => () => edit.marks.forEach((mark) => mark.classList.toggle("lit", on));
    const what =
      edit.op === "move"
        ? ["move ", words(short(edit.source), "moved")]
        : change(short(edit.source), short(edit.target), edit.class);
    const choices =
      edit.variant >= 0 ? { variant: edit.variant } : { rule: JSON.stringify([edit.source, edit.target]) };
    const events = {
      onmouseenter: light(true),
      onmouseleave: light(false),
      onfocusin: light(true),
      onfocusout: light(false),
    };
    const rule = edit.source.length + edit.target.length < 200 ? link("passages", choices, what) : h("span", {}, what);
    return h(
      "li",
      events,
      rule,
      h("span", { class: "quiet" }, edit.type),
      h("span", { class: "figure" }, edit.bits.toFixed(1)),
    );
  });
  const heading = h("h4", {}, `Program: ${pair.bits.toFixed(1)} bits`);
  return h(
    "div",
    { class: "program" },
    heading,
    steps.length
      ? h("ol", {}, steps)
      : h("p", { class: "quiet" }, pair.numbers.length ? "No such change." : "No change."),
  );
}

// A `lens` says which differences are shown, and which of those are pointed out.
const ALL = { shows: () => true, isSought: () => false };

function sideBySide(pair, lens) {
  const edits = editsOf(pair).filter(lens.shows);
  const sides = sidesOf(pair).map(([version, id, text], side) =>
    h(
      "div",
      {},
      h("h4", {}, name(report.versions[version]), " ", h("span", { class: "quiet" }, idRange(id))),
      id
        ? marked(text, pair.status === "paired" ? edits : [], side, lens.isSought)
        : h("p", { class: "quiet" }, "(none)"),
    ),
  );
  const remark = NOTES[pair.status] && h("p", { class: "quiet status" }, NOTES[pair.status]);
  return h("div", { class: "pair" }, sides, program(pair, edits), remark);
}

function branches(locus, lens) {
  const versions = locus.witnesses.map((version) => report.versions[version]);
  const areMany = versions.length > report.branched;
  const key = areMany
    ? `${count(versions.length)} witnesses, with the reading of most of them first`
    : versions.map((version, at) => h("span", {}, h("b", {}, siglum(at)), " ", name(version)));
  const shared = (text) =>
    text
      .split(/\s+/)
      .filter(Boolean)
      .map((word) => h("span", {}, word));
  function holders(witnesses, at) {
    if (!areMany) return witnesses.map(siglum).join("");
    return at
      ? names(
          witnesses.map((own) => versions[own]),
          MOST_NAMED,
        )
      : count(witnesses.length);
  }
  const parts = locus.stretches.map((stretch) => {
    if (typeof stretch === "string") return shared(stretch);
    const [type, class_, isAccidental] = report.types[stretch[0]];
    const readings = areMany ? [...stretch[1]].sort((a, b) => b[1].length - a[1].length) : stretch[1];
    if (!lens.shows({ type, class: class_, isAccidental })) return shared(readings[0][0]);
    const lines = readings.map(([text, witnesses], at) =>
      h("span", {}, words(text, class_), h("small", { dir: "ltr" }, holders(witnesses, at))),
    );
    return h("span", { class: "fork", title: `${class_} ${type}` }, lines);
  });
  const dir = direction(locus.sides.map((side) => side[2]).join(""));
  return [
    h("p", { class: "legend quiet" }, key),
    h("div", { class: "branches text", dir, lang: report.language }, parts),
  ];
}

// A passage in all versions, and one of its pairs. The address keeps which.
function card(first, lens, sought = query("")) {
  const { locus } = first;
  const key = `side.${locus.number}`;
  const [heading, holder] = [h("h3"), h("div")];
  function show(pair) {
    heading.replaceChildren(
      link(
        "passages",
        { pair: pair.number, comparison: route.has("comparison") ? pair.comparison : null },
        idRange(idOf(pair)),
      ),
    );
    holder.replaceChildren(sideBySide(pair, lens));
    markFound(holder.querySelectorAll("p.text"), sought);
  }
  function pick(at) {
    keep({ [key]: at });
    show(locus.pairs[at]);
  }
  const label = ({ source, target }) =>
    joined(
      [source, target].map(([version, id]) =>
        `${report.versions[version]} ${source[1] === target[1] ? "" : id}`.trim(),
      ),
    );
  const at = numberIn(key, locus.pairs.length) ?? locus.pairs.indexOf(first);
  const options = locus.pairs.map((pair, own) => [own, label(pair)]);
  const chooser =
    options.length > 1 && h("div", { class: "controls" }, choice("Side by side", options, String(at), pick));
  show(locus.pairs[at]);
  const id = `passage.${locus.number}`;
  const onclick = (event) => event.target.closest("a") && keep({ row: id });
  return h("article", { "data-row": id, onclick }, heading, locus.stretches && branches(locus, lens), chooser, holder);
}
