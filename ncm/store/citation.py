"""Say in one line what a run was made from, so that its figures can be cited and made again."""

import json
from collections.abc import Sequence

from ncm.store.reader import Store
from ncm.store.schema import file_name
from ncm.variants.selection import Selection

_DIGITS = 12  # of a hash
_USUAL = {"method": "full"}


def citation(store: Store, parts: Sequence[Selection]) -> str:
    """Name the release that mined, the inputs, the settings, any review, and the `parts` that were taken of it."""
    manifest, hashes = store.manifest, store.manifest["files"]
    inputs = [f"{own['name']} (SHA-256 {own['sha256'][:_DIGITS]})" for own in manifest["inputs"]]
    if manifest.get("in_memory") or not inputs:
        inputs.append(f"texts given in Python (stored pairs: SHA-256 {hashes[file_name('pairs')][:_DIGITS]})")
    settings = {**manifest["settings"], "lang": manifest["language"]["code"]}
    chosen = [
        name
        if value is True
        else f"{name}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in settings.items()
        if value and value != _USUAL.get(name)
    ]
    release = manifest.get("mined_by", manifest["ncm"])
    sentences = [f"ncm {release}", f"Inputs: {', '.join(inputs)}", f"Settings: {', '.join(chosen)}"]
    if count := int((store.verdicts["verdict"] != "").sum()):
        learned = ", and refitted" * store.is_refitted
        sentences.append(f"Verdicts: {count:,} (review.tsv, SHA-256 {hashes['review.tsv'][:_DIGITS]}){learned}")
    for part in parts:
        sentences += [f"Between {' and '.join(part.between)}"] * bool(part.between)
        sentences += [f"Within {', '.join(part.within)}"] * bool(part.within)
    return " ".join(f"{'. '.join(sentences)}.".split())
