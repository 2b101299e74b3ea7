// The passages: as a text to read, or those that a search, a rule, a class or a type picks out.

const WORDING = "substantive";

function chosenRule() {
  try {
    const [source, target] = JSON.parse(route.get("rule"));
    return [source.trim(), target.trim()];
  } catch {
    throw new AddressError("rule");
  }
}

// The rule that the address asks for, if any: its words, a quick test for pairs, and a test for their edits.
function soughtRule() {
  const variant = allRows("variants")[numberIn("variant", report.tables.variants.count)];
  if (variant) {
    const may = (pair) => pair.numbers.includes(variant.number);
    return { words: change(variant.source, variant.target), may, is: (edit) => edit.variant === variant.number };
  }
  if (!route.has("rule")) return null;
  const simple = (text) => text.toLowerCase().replace(/[’`]/g, "'");
  const rule = chosenRule();
  const level = simple(rule[0]) === simple(rule[1]) ? String : simple;
  const ways = (route.has("either") ? [rule, [...rule].reverse()] : [rule]).map((way) => way.map(level));
  return {
    words: change(...rule),
    may: (pair) => ways.some((way) => sidesOf(pair).every((side, at) => level(side[2]).includes(way[at]))),
    is: (edit) => ways.some(([source, target]) => level(edit.source) === source && level(edit.target) === target),
  };
}

function foundPassages({ loci }, rule, sought) {
  const [class_, type] = [route.get("class"), route.get("type")];
  if (class_ && ![WORDING, ...CLASSES].includes(class_)) throw new AddressError("class");
  if (type && !report.types.some(([own]) => own === type)) throw new AddressError("type");
  const inClass = (edit) => (class_ === WORDING ? !edit.isAccidental && edit.type !== "lacuna" : edit.class === class_);
  const shows = (edit) => (!class_ || inClass(edit)) && (!type || edit.type === type);
  const comparison = chosenComparison() ?? numberIn("within", report.comparisons.length);
  const has = (side) => sought.inText((side[3] ??= fold(side[2]))) || sought.isId(side[1]);
  const fits = (pair) =>
    (comparison === null || pair.comparison === comparison) &&
    (sought.isEmpty || sidesOf(pair).some(has)) &&
    (!rule || rule.may(pair)) &&
    (!(rule || class_ || type) || editsOf(pair).some((edit) => shows(edit) && (!rule || rule.is(edit))));
  const found = loci.flatMap((locus) => locus.pairs.find(fits) ?? []);
  const lens = { shows, isSought: rule?.is ?? ALL.isSought };
  const list = h("div");
  return [found.length, [list, paged(found, 15, list, (pair) => card(pair, lens, sought), "shown")]];
}

async function passagesView() {
  const held = await loadPassages();
  const [rule, sought] = [soughtRule(), query(route.get("search"))];
  const isNarrowed = rule || !sought.isEmpty || route.has("class") || route.has("type");
  const [found, nodes] = isNarrowed ? foundPassages(held, rule, sought) : [null, readingText(held)];
  const input = h("input", { type: "search", dir: "auto", value: route.get("search") ?? "" });
  const narrow = (choices) => go({ search: input.value, shown: null, row: null, ...choices });
  function onsubmit(event) {
    event.preventDefault();
    narrow({});
  }
  function filter(label, key, values) {
    const options = [["", "all"], ...values.map((value) => [value, value])];
    return choice(label, options, route.get(key), (value) => narrow({ [key]: value }));
  }
  return [
    h("h2", {}, rule ? ["Passages with ", rule.words] : "Passages"),
    h(
      "form",
      { class: "controls", onsubmit },
      h("label", {}, h("span", {}, "Words or id"), input),
      h("button", {}, "Find"),
      filter("Class", "class", [WORDING, ...CLASSES]),
      filter("Type", "type", report.types.map(([type]) => type).sort()),
      h("span", { class: "quiet", role: "status" }, isNarrowed && plural(found, "passage")),
      legend(),
    ),
    report.passages[0] < report.passages[1] &&
      note(
        `For its size, this report holds ${count(report.passages[0])} of the ${count(report.passages[1])} passages, first those that the findings cite. Any passage: `,
        h("code", {}, "ncm show RUN ID"),
      ),
    nodes,
  ];
}
