// Passages side by side with their programs, and several versions as branches.

const EDIT_FIELDS = 8;
const NOTES = { mismatched: "the sides do not match", missing: "only one version has this passage" };

let unpackedSpots;

function loadSpots() {
  return (unpackedSpots ??= unpack("passages-data").then((spots) =>
    spots.map(([sides, pairs, witnesses, units]) => ({
      sides,
      witnesses,
      units,
      pairs: pairs.map(([source, target, status, number, comparison, bits, numbers]) => ({
        source: sides[source],
        target: sides[target],
        status,
        number,
        comparison,
        bits,
        numbers,
      })),
    })),
  ));
}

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
      op: report.operations[op],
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
function marked(text, edits, side, isSought) {
  const letters = [...text];
  const block = h("p", { class: "text", dir: direction(text), lang: report.language });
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
    const choices = edit.variant >= 0 ? { variant: edit.variant } : { source: edit.source, target: edit.target };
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
    steps.length ? h("ol", {}, steps) : h("p", { class: "quiet" }, "No change."),
  );
}

function sideBySide(pair, isSought) {
  const edits = editsOf(pair);
  const sides = [pair.source, pair.target].map(([version, id, text], side) =>
    h(
      "div",
      {},
      h("h4", {}, name(report.versions[version]), " ", h("span", { class: "quiet" }, idRange(id))),
      id ? marked(text, pair.status === "paired" ? edits : [], side, isSought) : h("p", { class: "quiet" }, "(none)"),
    ),
  );
  return h(
    "div",
    { class: "pair" },
    sides,
    program(pair, edits),
    NOTES[pair.status] && h("p", { class: "quiet status" }, NOTES[pair.status]),
  );
}

function branches(spot) {
  const key = spot.witnesses.map((version, at) =>
    h("span", {}, h("b", {}, siglum(at)), " ", name(report.versions[version])),
  );
  const parts = spot.units.map((unit) => {
    if (typeof unit === "string")
      return unit
        .split(/\s+/)
        .filter(Boolean)
        .map((word) => h("span", {}, word));
    const [type, class_] = report.types[unit[0]];
    const readings = unit[1].map(([text, witnesses]) =>
      h("span", {}, words(text, class_), h("small", { dir: "ltr" }, witnesses.map(siglum).join(""))),
    );
    return h("span", { class: "fork", title: `${class_} ${type}` }, readings);
  });
  const attributes = {
    class: "branches text",
    dir: direction(spot.sides.map((side) => side[2]).join("")),
    lang: report.language,
  };
  return [h("p", { class: "legend quiet" }, key), h("div", attributes, parts)];
}

function spotCard([spot, first], isSought) {
  const holder = h("div", {}, sideBySide(first, isSought));
  const label = ({ source, target }) =>
    joined(
      [source, target].map(([version, id]) =>
        `${report.versions[version]} ${source[1] === target[1] ? "" : id}`.trim(),
      ),
    );
  const options = spot.pairs.map((pair, at) => [at, label(pair)]);
  const pick = (at) => holder.replaceChildren(sideBySide(spot.pairs[at], isSought));
  const heading = h("h3", {}, link("passages", { pair: first.number }, idRange(first.source[1] || first.target[1])));
  const chooser =
    options.length > 1 &&
    h("div", { class: "controls" }, choice("Side by side", options, String(spot.pairs.indexOf(first)), pick));
  return h("article", {}, heading, spot.units && branches(spot), chooser, holder);
}

// What the address asks for: a heading, a test for pairs and a test for the edits to point out.
function soughtPassages() {
  const variant = allRows("variants")[route.get("variant")];
  if (variant) {
    const has = (pair) =>
      pair.numbers.some((value, at) => value === variant.number && at % EDIT_FIELDS === EDIT_FIELDS - 1);
    return [["Passages with ", change(variant.source, variant.target)], has, (edit) => edit.variant === variant.number];
  }
  if (route.has("source")) {
    const plain = (text) => text.toLowerCase().replace(/[’`]/g, "'");
    const rule = [route.get("source"), route.get("target")];
    const level = plain(rule[0]) === plain(rule[1]) ? String : plain;
    const ways = (route.has("either") ? [rule, [...rule].reverse()] : [rule]).map((way) => way.map(level));
    const isSought = (edit) =>
      ways.some(([source, target]) => level(edit.source) === source && level(edit.target) === target);
    const may = (pair) =>
      ways.some(([source, target]) => level(pair.source[2]).includes(source) && level(pair.target[2]).includes(target));
    return [["Passages with ", change(...rule)], (pair) => may(pair) && editsOf(pair).some(isSought), isSought];
  }
  const query = fold(route.get("search") ?? "").trim();
  const has = (side) => (side[3] ??= fold(`${side[1]}\n${side[2]}`)).includes(query);
  return ["Passages", (pair) => !query || has(pair.source) || has(pair.target), () => false];
}

async function passagesView() {
  const [heading, matches, isSought] = soughtPassages();
  let spots = await loadSpots();
  const [held, total] = report.passages;
  const wanted = route.has("pair") ? Number(route.get("pair")) : null;
  const start = spots.findIndex((spot) => spot.pairs.some((pair) => pair.number === wanted));
  const cited = spots[start]?.pairs.find((pair) => pair.number === wanted);
  if (wanted !== null) spots = cited ? spots.slice(start) : [];
  const comparison = cited?.comparison ?? route.get("within") ?? route.get("comparison");
  const fits = (pair) => (comparison === null || pair.comparison === Number(comparison)) && matches(pair);
  const found = spots
    .map((spot) => [spot, spot.pairs.includes(cited) ? cited : spot.pairs.find(fits)])
    .filter(([, pair]) => pair);
  const input = h("input", { type: "search", dir: "auto", value: route.get("search") ?? "" });
  function onsubmit(event) {
    event.preventDefault();
    location.hash = address("passages", { search: input.value });
  }
  const status = wanted === null ? plural(found.length, "passage") : cited && "The passage, and those that follow it";
  const list = h("div");
  const more = paged(found, 15, list, (item) => spotCard(item, isSought));
  return [
    h("h2", {}, heading),
    h(
      "form",
      { class: "controls", onsubmit },
      h("label", {}, h("span", {}, "Words or id"), input),
      h("button", {}, "Find"),
      h("span", { class: "quiet", role: "status" }, status),
      legend(),
    ),
    held < total &&
      note(
        `For its size, this report holds ${count(held)} of the ${count(total)} passages, first those that the findings cite. Any passage: `,
        h("code", {}, "ncm show RUN ID"),
      ),
    wanted !== null && !cited && h("p", { class: "none" }, "This passage is not in the report."),
    list,
    more,
  ];
}
