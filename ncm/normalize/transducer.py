"""Propose new spellings by a joint-sequence model: n-grams of graphones, each a letter and what it becomes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Floats, Ints, offsets_of, ranges
from ncm.core.hashing import PrefixSet, has_prefix, mix
from ncm.core.kernels import kernel, leaf
from ncm.core.strings import code_points, text_bounds
from ncm.normalize.ngrams import EDGE, ORDER, NgramModel, find_contexts, log_probability, score_sequences, train_ngrams
from ncm.normalize.thresholds import NORMALIZE
from ncm.text.letter_edits import letter_edits

START = "\0"  # a letter before each word, which becomes what is added in front
_KEPT = 1  # the graphone of a letter that was never seen

Graphone = tuple[str, str]


class Graphones(NamedTuple):
    """Letter 0 is any that was never seen."""

    options: Ints  # those of letter n run from options[n] to options[n + 1], and the first of them keeps it
    outputs: Ints  # code points, end to end
    bounds: Ints  # of each one's output


class Transducer(NamedTuple):
    forward: NgramModel
    backward: NgramModel
    letters: Mapping[str, int]
    graphones: Graphones


class Proposals(NamedTuple):
    """Spellings, with their log probabilities read from the front and from the back. One may come several times."""

    words: Ints
    texts: list[str]
    forward: Floats
    backward: Floats


def train_transducer(aligned: Sequence[Sequence[Graphone]]) -> Transducer:
    by_letter: dict[str, set[str]] = defaultdict(set, {START: set()})
    for letter, output in {graphone for graphones in aligned for graphone in graphones}:
        by_letter[letter].add(output)
    own = {letter: dict.fromkeys([letter.strip(START), *sorted(by_letter[letter])]) for letter in sorted(by_letter)}
    graphones = [("", "\n"), ("", "?"), *((letter, output) for letter in own for output in own[letter])]
    numbers = {graphone: number for number, graphone in enumerate(graphones)}
    sequences = [[numbers[graphone] for graphone in word] for word in aligned]
    forward, backward = train_ngrams(sequences), train_ngrams([sequence[::-1] for sequence in sequences])
    options = np.append(_KEPT, _KEPT + 1 + offsets_of([*map(len, own.values())]))
    outputs = [output for _, output in graphones]
    table = Graphones(options, code_points("".join(outputs)).copy(), text_bounds(outputs))
    return Transducer(forward, backward, {letter: number for number, letter in enumerate(own, 1)}, table)


def propose(transducer: Transducer, words: Sequence[str], prefixes: PrefixSet) -> Proposals:
    """Spell each word as it is, in the likeliest ways that `prefixes` has as words, and in the likeliest of all."""
    text, bounds = "".join(START + word for word in words), offsets_of([len(word) + 1 for word in words])
    letters, table = np.array([transducer.letters.get(letter, 0) for letter in text], np.int64), transducer.graphones
    beams = np.array([NORMALIZE.word_beam, NORMALIZE.free_beam])
    owners, paths = _search_all(transducer.forward, table, prefixes, letters, bounds, beams, NORMALIZE.beam_width)
    offsets = offsets_of(np.diff(bounds)[owners])
    backward = score_sequences(transducer.backward, paths[::-1].copy(), offsets[-1] - offsets[::-1])[::-1]
    steps = np.insert(paths, offsets[1:], EDGE)
    codes = table.outputs[ranges(table.bounds[steps], table.bounds[steps + 1])]
    places = offsets_of(np.diff(table.bounds)[steps])[:-1][steps == _KEPT]
    codes[places] = code_points(text)[ranges(bounds[owners], bounds[owners + 1])][paths == _KEPT]
    texts = [text.strip() for text in codes.tobytes().decode("utf-32-le").split("\n")[:-1]]
    return Proposals(owners, texts, score_sequences(transducer.forward, paths, offsets), backward)


def align_letters(pairs: Sequence[tuple[str, str]]) -> list[list[Graphone]]:
    """Cut each pair into graphones: by plain edits first, then again by the graphones that those made common."""
    counts = Counter(graphone for old, new in pairs for graphone in _edit_graphones(old, new))
    totals: Counter[str] = Counter()
    for (letter, _), count in counts.items():
        totals[letter] += count
    costs = {(letter, output): -np.log(count / totals[letter]).item() for (letter, output), count in counts.items()}
    return [_edit_graphones(old, new) if old == new else _cheapest_graphones(old, new, costs) for old, new in pairs]


def _edit_graphones(old: str, new: str) -> list[Graphone]:
    outputs = ["", *old]
    added = [""] * len(outputs)
    for at, dropped, written in letter_edits(old, new):
        if dropped:
            outputs[at + 1] = written
        else:
            added[at] += written
    return [(letter, output + more) for letter, output, more in zip(START + old, outputs, added, strict=True)]


def _cheapest_graphones(old: str, new: str, costs: Mapping[Graphone, float]) -> list[Graphone]:
    best: dict[int, tuple[float, list[Graphone]]] = {0: (0.0, [])}
    for letter in START + old:
        reached: dict[int, tuple[float, list[Graphone]]] = {}
        for at, (cost, graphones) in best.items():
            for end in range(at, min(at + NORMALIZE.longest_output, len(new)) + 1):
                step = costs.get(graphone := (letter, new[at:end]))
                if step is not None and (end not in reached or cost + step < reached[end][0]):
                    reached[end] = cost + step, [*graphones, graphone]
        least = min((cost for cost, _ in reached.values()), default=0)
        best = {at: (cost, path) for at, (cost, path) in reached.items() if cost < least + NORMALIZE.alignment_width}
    _, path = best.get(len(new), (0.0, []))
    return path or _edit_graphones(old, new)


@kernel
def _search_all(
    model: NgramModel, table: Graphones, prefixes: PrefixSet, letters: Ints, bounds: Ints, beams: Ints, width: float
) -> tuple[Ints, Ints]:
    """Find the paths of all words: the word of each, and their graphones end to end."""
    most = 1 + beams[0] + beams[1]
    owners, paths = np.empty(most * len(bounds), np.int64), np.empty(most * len(letters), np.int64)
    count = filled = 0
    for word in range(len(bounds) - 1):
        own = letters[bounds[word] : bounds[word + 1]]
        for letter in own:
            paths[filled], filled = table.options[letter], filled + 1
        owners[count], count = word, count + 1
        for search in range(2):
            found = _search(model, table, prefixes[:0] if search else prefixes, own, beams[search], width)
            for row in range(len(found)):
                for step in range(len(own)):
                    paths[filled], filled = found[row, len(own) - step], filled + 1
                owners[count], count = word, count + 1
    return owners[:count], paths[:filled]


@kernel
def _search(model: NgramModel, table: Graphones, prefixes: PrefixSet, letters: Ints, beam: int, width: float) -> Ints:
    """Find the likeliest paths by beam search, among the `prefixes` if any. A path runs backwards from its end."""
    length = len(letters)
    paths, next_paths = np.zeros((beam, length + 1 + ORDER), np.int64), np.zeros((beam, length + 1 + ORDER), np.int64)
    scores, next_scores = np.zeros(beam), np.empty(beam)
    hashes, next_hashes = np.zeros(beam, np.int64), np.empty(beam, np.int64)
    parents, graphones = np.empty(beam, np.int64), np.empty(beam, np.int64)
    contexts, backoff_masses, alive = np.empty(ORDER, np.int64), np.empty(ORDER), 1
    for step in range(length + 1):
        letter = letters[min(step, length - 1)]
        first, end = (table.options[letter], table.options[letter + 1]) if step < length else (EDGE, EDGE + 1)
        count = 0
        for parent in range(alive):
            if scores[parent] < scores[0] - width:
                break
            known = find_contexts(model, paths[parent], contexts, backoff_masses)
            for graphone in range(first, end):
                if len(prefixes):
                    extended = _extended(table, hashes[parent], graphone)
                    if extended != hashes[parent] and not has_prefix(prefixes, extended):
                        continue
                score = scores[parent] + log_probability(model, contexts, backoff_masses, known, graphone)
                count = _insert(next_scores, parents, graphones, count, score, parent, graphone)
        for row in range(count):
            next_paths[row, 0], next_hashes[row] = (
                graphones[row],
                _extended(table, hashes[parents[row]], graphones[row]),
            )
            for back in range(step):
                next_paths[row, back + 1] = paths[parents[row], back]
        paths, next_paths, scores, next_scores, alive = next_paths, paths, next_scores, scores, count
        hashes, next_hashes = next_hashes, hashes
    return paths[:alive]


@leaf
def _extended(table: Graphones, prefix: int, graphone: int) -> int:
    for at in range(table.bounds[graphone], table.bounds[graphone + 1]):
        prefix = mix(prefix, table.outputs[at])
    return prefix


@leaf
def _insert(
    scores: Floats, parents: Ints, graphones: Ints, count: int, score: float, parent: int, graphone: int
) -> int:
    """Put a path among the best, which are in order, and return how many there are."""
    if count == len(scores) and score <= scores[-1]:
        return count
    at = min(count, len(scores) - 1)
    while at and scores[at - 1] < score:
        scores[at], parents[at], graphones[at] = scores[at - 1], parents[at - 1], graphones[at - 1]
        at -= 1
    scores[at], parents[at], graphones[at] = score, parent, graphone
    return min(count + 1, len(scores))
