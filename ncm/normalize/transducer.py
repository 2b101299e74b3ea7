"""Propose new spellings by a joint-sequence model: n-grams of graphones, each a letter and what it becomes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Floats, Ints, offsets_of
from ncm.core.kernels import kernel, leaf
from ncm.normalize.ngrams import EDGE, ORDER, NgramModel, find_contexts, log_probability, score_sequences, train_ngrams
from ncm.normalize.thresholds import NORMALIZE
from ncm.text.letter_edits import letter_edits

_START = "\0"  # a letter before each word, which becomes what is added in front
_KEPT = 1  # the graphone of a letter that was never seen

Graphone = tuple[str, str]


class Transducer(NamedTuple):
    forward: NgramModel
    backward: NgramModel
    letters: Mapping[str, int]
    options: Ints  # the graphones of letter n run from options[n] to options[n + 1]
    outputs: Sequence[str]  # of each graphone


class Proposal(NamedTuple):
    text: str
    forward: float
    backward: float


def train_transducer(pairs: Sequence[tuple[str, str]]) -> Transducer:
    aligned = _align(pairs)
    by_letter: dict[str, set[str]] = defaultdict(set)
    for letter, output in {graphone for graphones in aligned for graphone in graphones}:
        by_letter[letter].update((output, letter.strip(_START)))
    letters = sorted(by_letter)
    graphones = [("", ""), ("", ""), *((letter, output) for letter in letters for output in sorted(by_letter[letter]))]
    numbers = {graphone: number for number, graphone in enumerate(graphones)}
    sequences = [[numbers[graphone] for graphone in word] for word in aligned]
    forward, backward = train_ngrams(sequences), train_ngrams([sequence[::-1] for sequence in sequences])
    options = np.append(_KEPT, _KEPT + 1 + offsets_of([len(by_letter[letter]) for letter in letters]))
    letter_numbers = {letter: number for number, letter in enumerate(letters, 1)}
    return Transducer(forward, backward, letter_numbers, options, [output for _, output in graphones])


def propose(transducer: Transducer, word: str) -> list[Proposal]:
    """Find the likeliest spellings, each with its log probability read from the front and from the back."""
    letters = _START + word
    numbers = np.array([transducer.letters.get(letter, 0) for letter in letters])
    paths, scores = _search(transducer.forward, transducer.options, numbers, NORMALIZE.beam, NORMALIZE.beam_width)
    backward = score_sequences(transducer.backward, paths[:, ::-1].flatten(), np.arange(len(paths) + 1) * len(letters))
    outputs, is_plain = transducer.outputs, numbers.all()
    found: dict[str, Proposal] = {}
    for path, score, other_score in zip(paths.tolist(), scores.tolist(), backward.tolist(), strict=True):
        if is_plain:
            text = "".join([outputs[graphone] for graphone in path])
        else:
            text = "".join(old if step == _KEPT else outputs[step] for old, step in zip(letters, path, strict=True))
        if (text := text.strip(f" {_START}")) and text not in found:
            found[text] = Proposal(text, score, other_score)
            if len(found) == NORMALIZE.proposals:
                break
    return [*found.values()]


def _align(pairs: Sequence[tuple[str, str]]) -> list[list[Graphone]]:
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
    return [(letter, output + more) for letter, output, more in zip(_START + old, outputs, added, strict=True)]


def _cheapest_graphones(old: str, new: str, costs: Mapping[Graphone, float]) -> list[Graphone]:
    best: dict[int, tuple[float, list[Graphone]]] = {0: (0.0, [])}
    for letter in _START + old:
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
def _search(model: NgramModel, options: Ints, letters: Ints, beam: int, width: float) -> tuple[Ints, Floats]:
    """Find the likeliest paths by beam search. While it runs, a path has its latest graphone first, then edges."""
    length = len(letters)
    paths, next_paths = np.full((beam, length + 1 + ORDER), EDGE), np.full((beam, length + 1 + ORDER), EDGE)
    scores, next_scores = np.zeros(beam), np.empty(beam)
    parents, graphones = np.empty(beam, np.int64), np.empty(beam, np.int64)
    contexts, backoff_masses, alive = np.empty(ORDER, np.int64), np.empty(ORDER), 1
    for step in range(length + 1):
        first, end = (options[letters[step]], options[letters[step] + 1]) if step < length else (EDGE, EDGE + 1)
        count = 0
        for parent in range(alive):
            if scores[parent] < scores[0] - width:
                break
            known = find_contexts(model, paths[parent], contexts, backoff_masses)
            for graphone in range(first, end):
                score = scores[parent] + log_probability(model, contexts, backoff_masses, known, graphone)
                count = _insert(next_scores, parents, graphones, count, score, parent, graphone)
        for row in range(count):
            next_paths[row, 0] = graphones[row]
            for back in range(step):
                next_paths[row, back + 1] = paths[parents[row], back]
        paths, next_paths, scores, next_scores, alive = next_paths, paths, next_scores, scores, count
    return paths[:alive, length:0:-1].copy(), scores[:alive].copy()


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
