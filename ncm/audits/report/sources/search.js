// Finding words and ids, and marking them. Case, accents, points and the signs between words do not count.

const fold = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replaceAll("ς", "σ")
    .replace(/[^\p{L}\p{N}]+/gu, " ");

// What the reader has typed: tests for folded text and for an id, and a way to mark the words.
function query(typed) {
  const sought = fold(typed ?? "").trim();
  const [, book, numbers] = sought.match(/^(\d? ?\D+?) ?((?:\d+ ?)*)$/) ?? [];
  const key = book?.replaceAll(" ", "");
  const starts = [sought, Object.hasOwn(report.books, key) && fold(`${report.books[key]} ${numbers}`).trim()];
  return {
    isEmpty: !sought,
    inText: (folded) => folded.includes(sought),
    isId: (id) =>
      id.split(/\+| – /).some((part) => starts.some((start) => start && `${fold(part)} `.startsWith(`${start} `))),
    spansIn: (text) => (sought ? spansOf(sought, text) : []),
  };
}

function spansOf(sought, text) {
  let folded = "";
  const starts = [];
  for (const { 0: letter, index } of text.matchAll(/\P{M}\p{M}*/gu)) {
    const plain = fold(letter);
    if (plain === " " && folded.endsWith(" ")) continue;
    folded += plain;
    while (starts.length < folded.length) starts.push(index);
  }
  const spans = [];
  for (let at = -sought.length; (at = folded.indexOf(sought, at + sought.length)) >= 0;)
    spans.push([starts[at], starts[at + sought.length] ?? text.length]);
  return spans;
}

// Mark a span of a node's text, through whatever elements it has. An empty span gets a caret.
function markSpan(node, [start, end]) {
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const pieces = [];
  for (let at = 0; walker.nextNode(); at += walker.currentNode.length) pieces.push([walker.currentNode, at]);
  for (const [piece, at] of pieces) {
    const [from, to] = [Math.max(start - at, 0), Math.min(end - at, piece.length)];
    if (from > to || (from === to && start < end)) continue;
    const range = new Range();
    range.setStart(piece, from);
    range.setEnd(piece, to);
    range.surroundContents(h("mark"));
    if (start === end) return;
  }
}

function markFound(nodes, sought) {
  for (const node of nodes) for (const span of sought.spansIn(node.textContent)) markSpan(node, span);
}

// The start of a long text, or its stretch around the first words that are sought.
function excerpt(text, most, sought) {
  const [[start, end] = [0, 0]] = sought?.spansIn(text) ?? [];
  if (end < most - 20) return shortened(text, most);
  return `… ${shortened(text.slice(text.lastIndexOf(" ", Math.max(start - 60, 0)) + 1), most + end - start)}`;
}
