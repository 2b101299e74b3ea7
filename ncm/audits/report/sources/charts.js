// The pictures of the overview. None depends on colour alone: classes have patterns, and heat has one hue.

const MOST_BARS = 28;
const HEAT_STEPS = 6;
const LETTER_WIDTH = 6.5; // in pixels

const byComparison = (rows) => groupBy(rows, (row) => JSON.stringify([row.source_version, row.target_version]));

function distanceChart(rows) {
  const shown = [...rows]
    .sort((a, b) => b.words - a.words)
    .slice(0, MOST_BARS)
    .sort((a, b) => a.number - b.number);
  const longest = Math.max(...shown.map((row) => row.bits_per_word)) || 1;
  const bars = shown.map((row) => {
    const parts = CLASSES.map((class_) => `${class_} ${row[class_].toFixed(2)}`);
    const fills = CLASSES.map((class_, at) =>
      h("span", { class: `fill-${class_}`, title: parts[at], style: `width:${(100 * row[class_]) / longest}%` }),
    );
    return [
      h("span", {}, name(row.version), " – ", name(row.other)),
      h("span", { class: "stack", role: "img", "aria-label": parts.join(", ") }, fills),
      h("span", { class: "figure" }, row.bits_per_word.toFixed(2)),
    ];
  });
  const keys = CLASSES.map((class_) => h("span", {}, h("i", { class: `fill-${class_}` }), class_));
  return [
    h("p", { class: "legend" }, keys),
    h("div", { class: "bars" }, bars),
    rows.length > shown.length && note(`These are the ${shown.length} pairs of versions that share the most words.`),
  ];
}

// One stop of the Tab key for each row; the arrow keys move along it.
function heatRow(cells, readout) {
  const values = cells
    .map((cell) => cell.bits_per_word)
    .filter((value) => value !== null)
    .sort((a, b) => a - b);
  const top = values[Math.floor(0.98 * (values.length - 1))] || values.at(-1) || 1;
  const links = cells.map((cell, at) => {
    const value = cell.bits_per_word;
    const text = `${cell.passages}: ${value === null ? "not compared" : `${value.toFixed(2)} bits for each word`}`;
    const tell = () => (readout.textContent = text);
    const shade = value === null ? "absent" : `heat-${Math.min(HEAT_STEPS, Math.ceil((HEAT_STEPS * value) / top))}`;
    const href = address("passages", { pair: cell.pair });
    return h("a", { href, class: shade, tabindex: at ? -1 : 0, "aria-label": text, onfocus: tell, onmouseenter: tell });
  });
  function onkeydown(event) {
    const at = links.indexOf(event.target);
    const next = links[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: links.length - 1 }[event.key]];
    if (next) {
      event.preventDefault();
      next.focus();
    }
  }
  const scale = h("span", { class: "figure quiet" }, `≥ ${((top * (HEAT_STEPS - 1)) / HEAT_STEPS).toFixed(1)}`);
  return [versionsOf(cells[0]), h("div", { class: "cells", onkeydown }, links), scale];
}

// Where not all names fit, those of the longest sections are given.
function sectionAxis(cells) {
  const sections = groupBy([...cells.keys()], (at) => cells[at].section).sort((a, b) => b.length - a.length);
  const width = main.clientWidth < 760 ? main.clientWidth - 90 : 0.6 * main.clientWidth; // the least that the cells take
  const placed = [];
  for (const [at] of sections) {
    const label = cells[at].section.split(" – ")[0];
    const left = (100 * at) / cells.length;
    const right = left + (100 * LETTER_WIDTH * (label.length + 2)) / width;
    if (right <= 100 && placed.every((other) => right <= other.left || other.right <= left))
      placed.push({ label, left, right });
  }
  const labels = placed.map(({ label, left }) => h("span", { style: `left:${left}%` }, name(label)));
  return [h("span", { class: "versions" }), h("div", { class: "sections" }, labels), h("span")];
}

function heatMap(rows) {
  const readout = h(
    "p",
    { class: "readout", role: "status" },
    "Point at a stretch to read it, or choose it to see its passages.",
  );
  const groups = byComparison(rows);
  const sections = (cells) => cells && JSON.stringify([cells.length, cells[0].section, cells.at(-1).section]);
  const lines = groups.map((cells, at) => [
    heatRow(cells, readout),
    sections(cells) !== sections(groups[at + 1]) && sectionAxis(cells),
  ]);
  const steps = Array.from({ length: HEAT_STEPS + 1 }, (_, step) => h("i", { class: `heat-${step}` }));
  const key = h(
    "p",
    { class: "legend" },
    h("span", { class: "ramp" }, "no change ", steps, " most"),
    h("span", {}, h("i", { class: "absent" }), "not compared"),
  );
  return [key, h("div", { class: "heat" }, lines), readout];
}

function dotPlot(dots) {
  const [size, margin] = [360, 26];
  const [across, down] = ["source_position", "target_position"].map((key) =>
    dots.reduce((most, dot) => Math.max(most, dot[key]), 1),
  );
  const x = (dot) => margin + (size * dot.source_position) / across;
  const y = (dot) => 4 + size * (1 - dot.target_position / down);
  const path = dots.map((dot) => `M${x(dot).toFixed(1)},${y(dot).toFixed(1)}h.01`).join("");
  const { source_version: source, target_version: target } = dots[0];
  function onclick(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      event.currentTarget.getScreenCTM().inverse(),
    );
    const distance = (dot) => Math.hypot(x(dot) - point.x, y(dot) - point.y);
    location.hash = address("passages", { pair: dots.reduce((a, b) => (distance(b) < distance(a) ? b : a)).pair });
  }
  const label = `Dot plot of ${plural(dots.length, "link")} between ${source} and ${target}`;
  return svg(
    "svg",
    {
      class: "dots",
      viewBox: `0 0 ${size + margin + 4} ${size + margin + 4}`,
      role: "img",
      "aria-label": label,
      onclick,
    },
    svg("rect", { class: "axis", x: margin, y: 4, width: size, height: size }),
    svg("path", { class: "points", d: path, "stroke-width": dots.length < 300 ? 5 : 2.5 }),
    svg("text", { x: margin + size / 2, y: size + margin - 3, "text-anchor": "middle" }, `${source} →`),
    svg("text", { transform: `translate(17 ${size / 2}) rotate(-90)`, "text-anchor": "middle" }, `${target} →`),
  );
}
