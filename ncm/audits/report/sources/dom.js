// The data of the page, and small pieces of markup. Users' text only ever becomes text nodes.

const CLASSES = ["spelling", "dialect", "paradigmatic", "editorial"];
const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Samaritan}\p{sc=Mandaic}]/u;

let report; // the findings, once they are unpacked

async function unpack(id) {
  const binary = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const count = (number) => number.toLocaleString("en");
const percent = (share) => `${share > 0.99 && share < 1 ? Math.floor(1000 * share) / 10 : Math.round(100 * share)}%`;
const plural = (number, noun, nouns = `${noun}s`) => `${count(number)} ${number === 1 ? noun : nouns}`;
const direction = (text) => (RIGHT_TO_LEFT.test(text) ? "rtl" : "ltr");
const note = (...children) => h("p", { class: "note" }, children);
const name = (text) => h("bdi", {}, text);
// For a menu, which has no markup to keep names of two directions apart.
const joined = (names) =>
  names.map((text) => (direction(text) === "rtl" ? `\u2068${text}\u2069` : text)).join(report.directed ? " → " : " – ");
const siglum = (number) => String.fromCharCode(65 + (number % 26)) + (Math.floor(number / 26) || "");

const names = (texts, most = 12) => [
  texts.slice(0, most).map((text, at) => [at ? ", " : "", name(text)]),
  texts.length > most && ` and ${count(texts.length - most)} more`,
];
const lead = (...children) => h("p", { class: "lead" }, children);
const panel = (heading, about, ...children) => h("section", {}, h("h3", {}, heading), about && lead(about), children);
const idRange = (id) => name(id.replace(/\+.*\+/, " – "));

function shortened(text, most) {
  const letters = [...text];
  return letters.length <= most
    ? text
    : `${letters
        .slice(0, most - 2)
        .join("")
        .replace(/\s+\S{0,15}$/, "")} …`;
}

function words(text, class_) {
  if (!text) return h("span", { class: "nothing", title: "nothing" }, "∅");
  return h("bdi", { class: `text ${class_ ?? ""}`, lang: report.language }, text);
}

const change = (source, target, class_) =>
  h("span", { class: "change" }, words(source, class_), " → ", words(target, class_));
const classLabel = (row) => [h("span", { class: row.class }, row.class), " ", h("span", { class: "quiet" }, row.type)];
const versionsOf = (row) =>
  h("span", { class: "versions" }, name(row.source_version), report.directed ? " → " : " – ", name(row.target_version));

function legend() {
  return h(
    "p",
    { class: "legend" },
    CLASSES.map((class_) => h("span", { class: class_ }, class_)),
  );
}

function inContext(row, middle) {
  const text = `${row.before} ${row.source ?? ""} ${row.reading ?? ""} ${row.after} ${row.target ?? ""}`;
  const after = /^[\p{Po}\p{Pe}\p{Pf}]/u.test(row.after) ? row.after : ` ${row.after}`;
  const attributes = { class: "text context", dir: direction(text), lang: report.language };
  return h("div", attributes, row.before.replace(/^[\p{Po}\s]+/u, ""), " ", middle, after);
}

// A value that is no option, as after a change of the comparison, becomes one, since it still applies.
function choice(label, options, value, onchange) {
  if (value && !options.some(([key]) => String(key) === value)) options = [...options, [value, value]];
  const items = options.map(([key, text]) => h("option", { value: key, selected: String(key) === value && "" }, text));
  return h(
    "label",
    {},
    h("span", {}, label),
    h("select", { onchange: (event) => onchange(event.target.value) }, items),
  );
}

// A long list is shown a page at a time. The address keeps how much of it is shown, under `key`.
function paged(items, size, container, render, key) {
  let shown = 0;
  const more = h("button", { type: "button", class: "more", onclick });
  function show(end) {
    const added = items.slice(shown, end).map(render);
    for (const node of added) container.append(node);
    shown += added.length;
    more.textContent = `Show more (${count(items.length - shown)} left)`;
    more.hidden = shown >= items.length;
    return added;
  }
  function onclick() {
    build(show(shown + size)[0], { tabindex: -1 }, []).focus();
    keep({ [key]: shown });
  }
  show(Math.max(size, numberIn(key) ?? 0));
  return more;
}

function groupBy(rows, key) {
  const groups = new Map();
  for (const row of rows) {
    const own = key(row);
    (groups.get(own) ?? groups.set(own, []).get(own)).push(row);
  }
  return [...groups.values()];
}
