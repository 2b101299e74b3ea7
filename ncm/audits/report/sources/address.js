// All that the reader has chosen stands in the address, so that Back returns to it and it can be shared.

let route; // the view and its choices

class AddressError extends Error {}

function written(choices) {
  return `#${new URLSearchParams(Object.entries(choices).filter(([, value]) => value !== null && value !== ""))}`;
}

// Another view, of the same comparison.
const address = (view, choices = {}) => written({ view, comparison: route.get("comparison"), ...choices });
const link = (view, choices, ...children) => h("a", { href: address(view, choices) }, children);

// This view, with some choices changed: as a step that Back undoes, or as a note of what is already shown.
const changed = (choices) => written({ ...Object.fromEntries(route), ...choices });
const go = (choices) => (location.hash = changed(choices));

function keep(choices) {
  history.replaceState(null, "", changed(choices));
  route = new URLSearchParams(location.hash.slice(1));
}

// A choice that counts or numbers something, of which there are `limit`.
function numberIn(key, limit = Infinity) {
  const value = route.get(key);
  if (value === null) return null;
  if (!/^\d+$/.test(value) || Number(value) >= limit) throw new AddressError(key);
  return Number(value);
}

const chosenComparison = () => numberIn("comparison", report.comparisons.length);
