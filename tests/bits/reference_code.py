"""An encoder and a decoder for the code that ncm.bits measures.

They share with the product its tokeniser, its classes of words, and the alignment of two words' letters. `Channel` is
both: with an Encoder it writes each choice, and with a Decoder it reads it. What it does next depends only on the
sources and on the choices so far, and the decoder is handed nothing else.
"""

from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from ncm.text.characters import QUOTATION_MARKS
from ncm.text.keys import kind_of
from ncm.text.letter_edits import letter_runs
from ncm.text.tokenizer import Tokenizer
from tests.bits import reference_conditions as lists
from tests.bits.arithmetic import Decoder, Encoder, Rehearsal, Tables, count, fixed, flag, gamma, one_of
from tests.bits.reference_conditions import CASES, EDGE, SIGNS, first_holding, split_case
from tests.support import token_spans

END_OF_WORD = 2**21 - 1


class Step(NamedTuple):
    op: str = "copy"  # also for no insertion
    length: int = 1
    written: tuple = ()


class Script(NamedTuple):
    """What the encoder has to say about one pair. The decoder's is empty."""

    steps: tuple = ()
    landings: tuple = ()
    cases: tuple = ()
    gaps: tuple = ()


def split(text):
    """The forms, the white space before each, and their starts. An empty form closes the text."""
    spans = [*token_spans(text, Tokenizer()), (len(text), len(text))]
    gaps = [text[end:start] for (_, end), (start, _) in zip([(0, 0), *spans], spans, strict=False)]
    return [text[start:end] for start, end in spans], gaps, [start for start, _ in spans]


class Channel:
    def __init__(self, tables, known, sources, sections, conditions=((), ())):
        self.tables, self.coder, self.known = tables, tables.coder, known
        self.sources, self.sections = [split(source) for source in sources], sections
        self.bases = list(dict.fromkeys(split_case(form)[0] for forms, _, _ in self.sources for form in forms))
        names = list(dict.fromkeys(filter(None, sections)))
        self.conditions = lists.send_step_conditions(self.coder, known, self.bases, names, conditions[0])
        self._letter_conditions = conditions[1]

    @cached_property
    def letter_conditions(self):
        return lists.send_letter_conditions(self.coder, self.known, self.bases, self._letter_conditions)

    def transmit(self, scripts):
        return [self.send_pair(*pair) for pair in zip(self.sources, self.sections, scripts, strict=True)]

    def send_pair(self, source, section, script):
        forms, source_gaps, _ = source
        tokens = self.send_bases(forms, section, iter(script.steps), iter(script.landings))
        cases, gaps, text = iter(script.cases), iter(script.gaps), ""
        last, last_form, last_origin = "", "", -1
        for base, origin, model in tokens:
            form, case = base, next(cases, "")
            if base != base.upper():
                form = CASES[self.send_case(base, last, forms, model, case)](base)
            is_together = last_origin is not None and origin == last_origin + 1
            table = source_gaps[origin] if is_together else (kind_of(last_form), kind_of(form))
            text += self.tables.draw_in_two("gap", None, table, next(gaps, ""), self.spell) + form
            last, last_form, last_origin = base, form, origin
        return text

    def send_bases(self, forms, section, steps, landings):
        """Walk along a source. Each base comes with the token that it copies, and the one that it stands for."""
        staying, blocks, at, block_end = [], [], 0, 0
        op, written, mark, asks = "copy", "", "", True
        while asks or forms[at]:
            base, before = split_case(forms[at])[0], split_case(forms[at - 1])[0]
            if not asks:
                context = "token", base
            elif op == "insert":
                context = "further insertion", ""
            else:
                context = (
                    ("insertion after a word", "") if self.known.is_word(before) else ("insertion after a sign", before)
                )
            around = forms[at - 1], forms[at], forms[at + (not asks)]
            values = lists.step_values(self.known, *around, section, (op, written, mark))
            step = self.send_step(context, values, next(steps, Step()))
            if asks and step.op == "copy":
                asks = False
                continue
            op, asks, out = step.op, True, blocks[-1][1] if at < block_end else staying
            if op == "move":
                so_far = len(staying) + sum(len(block) for _, block in blocks)
                blocks.append((so_far + self.send_distance(step.length, next(landings, 0) - so_far), []))
                block_end = at + step.length
                continue
            for number, written in enumerate((base,) if op == "copy" else step.written):
                out.append((written, at if op == "copy" else None, at if step.length and not number else None))
                if written in [*QUOTATION_MARKS]:
                    mark = "closed" if written == mark and mark in "'\"" else written
            at += step.length
        staying.append(("", at, at))
        for landing, block in sorted(blocks):
            staying[landing:landing] = block
        return staying

    def send_step(self, context, values, step):
        condition, is_single = first_holding(self.conditions, context, values)
        base = context[1] if context[0] == "token" else None
        return self.tables.draw_in_two(
            "step", context, condition, step, lambda new: self.send_entry(base, new), is_single
        )

    def send_entry(self, base, step):
        """Spell out a step that is new to its token, or to the question of an insertion if there is no `base`."""
        is_word, class_ = base is not None and self.known.is_word(base), self.known.classes.get(base)
        result = step.written[0] if step.length == len(step.written) == 1 else None
        is_respelt = (
            is_word and result and self.known.is_word(result) and Levenshtein.normalized_distance(base, result) <= 0.5
        )
        ops = ("copy", "insert") if base is None else ("copy", "substitute", "delete", "move")
        op = self.tables.draw("op", class_, "copy" if is_respelt else step.op, lambda new: one_of(self.coder, ops, new))
        if op == "copy":
            result = self.respell(base, result or base) if is_word else base
            return Step() if result == base else Step("substitute", 1, (result,))
        length = 0 if op == "insert" else self.send_number("read", (op, is_word), step.length)
        written, listed = [("first", class_)], iter(step.written)
        for _ in range(
            self.send_number("size", min(length, 8), len(step.written)) if op in ("insert", "substitute") else 0
        ):
            written.append(self.tables.draw_in_two("word", None, written[-1], next(listed, ""), self.send_new_word))
        return Step(op, length, tuple(written[1:]))

    def send_new_word(self, word):
        is_known = self.tables.draw("known", None, word in self.bases, lambda new: flag(self.coder, new))
        return one_of(self.coder, self.bases, word) if is_known else self.spell(word)

    def respell(self, word, target):
        changes = {len(run.before): (len(run.old), run.new) for run in letter_runs(word, target)}
        conditions, at, result = self.letter_conditions, 0, ""

        def send_change(change):
            return self.tables.draw(
                "any change", None, change, lambda new: (count(self.coder, new[0]), self.spell(new[1]))
            )

        while at <= len(word):
            letter = word[at : at + 1] or EDGE
            condition, is_single = first_holding(conditions, letter, lists.letter_values(self.known, word, at))
            change = changes.get(at, (0, ""))
            read, new = self.tables.draw_in_two("change", letter, condition, change, send_change, is_single)
            result += new + word[at + read : at + read + 1]
            at += read + 1
        return result

    def spell(self, string):
        codes, spelt = iter(map(ord, string)), ""
        while True:
            code = next(codes, END_OF_WORD)
            code = self.tables.draw_in_two("letter", None, spelt[-1:], code, lambda new: fixed(self.coder, new, 21))
            if code == END_OF_WORD:
                return spelt
            spelt += chr(code)

    def send_number(self, kind, table, number):
        return self.tables.draw(kind, table, number, lambda new: gamma(self.coder, new))

    def send_distance(self, length, distance):
        number = 2 * abs(distance) - (distance < 0)
        number = self.tables.draw_in_two("landing", None, min(length, 4), number, lambda new: count(self.coder, new))
        return -(number + 1) // 2 if number % 2 else number // 2

    def send_case(self, base, before, forms, model, case):
        pattern = None if model is None else split_case(forms[model])[1]
        if pattern in ("capital", "upper"):
            sign = self.known.classes[split_case(forms[model - 1])[0]]
            pattern = pattern, sign in SIGNS and sign
        context = pattern, None if self.known.is_word(before) else before
        return self.tables.draw_in_two("case", context, base, case, lambda new: one_of(self.coder, CASES, new))


def write_script(pair):
    """Turn a pair's edits into steps. Before each token, and at the end, they say that nothing more is inserted."""
    (forms, _, starts), (other_forms, gaps, other_starts) = split(pair.source), split(pair.target)
    bases, cases = zip(*map(split_case, other_forms), strict=True)
    steps, landings, at = [], [], 0
    for edit in pair.program.edits:
        start, landing = starts.index(edit.source_start), other_starts.index(edit.target_start)
        length = sum(edit.source_start <= own < edit.source_end for own in starts)
        written = bases[landing : sum(own < edit.target_end for own in other_starts)]
        steps += [Step()] * (2 * (start - at) + (edit.op != "insert"))
        if edit.op == "move":
            steps.append(Step("move", length))
            landings.append(landing)
        else:
            is_case = length == 1 and written == split_case(forms[start])[:1]
            steps.append(Step() if is_case else Step(edit.op, length, written))
        at = start + length * (edit.op != "move")
    return Script(steps, landings, cases, gaps)


def encode(pairs, sections, known, conditions):
    """Go through the pairs once to find the best processes, and then write them."""
    sources, scripts = [pair.source for pair in pairs], [*map(write_script, pairs)]
    Channel(rehearsed := Tables(Rehearsal()), known, sources, sections, conditions).transmit(scripts)
    Channel(Tables(encoder := Encoder(), rehearsed.best_processes()), known, sources, sections, conditions).transmit(
        scripts
    )
    return encoder.bits()


def decode(sources, sections, known, bits):
    return Channel(Tables(Decoder(bits)), known, sources, sections).transmit([Script()] * len(sources))
