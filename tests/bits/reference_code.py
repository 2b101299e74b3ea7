"""An encoder and a decoder for the code that ncm.pricing measures. They share only the tokeniser with the product.

`transmit` is both: with an Encoder it writes each choice, and with a Decoder it reads it. What it does next
depends only on the sources and on the choices so far, and the decoder is handed nothing else.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

from ncm.text.keys import Kind, kind_of
from ncm.text.tokenizer import Tokenizer
from tests.support import token_spans

COPY, INSERT, SAME, TOGETHER = "copy", "insert", None, "together"
GAP_CONTEXTS = [TOGETHER, *((before, after) for before in Kind for after in Kind)]
OPS = ("substitute", "delete", "move")
END_OF_WORD = 2**21 - 1


class Encoder:
    """Exact arithmetic coding: the interval is [low, low + width) / scale."""

    def __init__(self):
        self.low, self.width, self.scale = 0, 1, 1

    def choose(self, weights, choice):
        at, total = list(weights).index(choice), sum(weights.values())
        self.low = self.low * total + self.width * sum(list(weights.values())[:at])
        self.width *= weights[choice]
        self.scale *= total
        return choice

    def bits(self):
        length = (self.scale // self.width).bit_length()
        return format(-(-(self.low << length) // self.scale), f"0{length}b")


class Decoder:
    """The point that the bits name lies at position / scale of the current interval."""

    def __init__(self, bits):
        self.position, self.scale = int(bits, 2), 1 << len(bits)

    def choose(self, weights, _):
        self.position *= sum(weights.values())
        for choice, weight in weights.items():
            if self.position < weight * self.scale:
                self.scale *= weight
                return choice
            self.position -= weight * self.scale
        raise ValueError("there is nothing to choose from")


def flag(coder, value):
    return coder.choose({False: 1, True: 1}, bool(value))


def fixed(coder, value, width):
    return sum(flag(coder, value >> at & 1) << at for at in range(width))


def gamma(coder, value):
    width = 0
    while flag(coder, width < value.bit_length() - 1):
        width += 1
    return (1 << width) + fixed(coder, value, width)


def count(coder, value):
    return gamma(coder, value + 1) - 1


def pitman_yor(coder, spell):
    """A process with discount 1/2 and strength 1, in doubled weights. `spell` sends a symbol that is new."""
    seen = Counter()

    def send(symbol):
        weights = {known: 2 * times - 1 for known, times in seen.items()} | {None: 2 + len(seen)}
        known = coder.choose(weights, symbol if symbol in seen else None)
        symbol = spell(symbol) if known is None else known
        seen[symbol] += 1
        return symbol

    return send


def word_sender(coder):
    send_letter = pitman_yor(coder, lambda code: fixed(coder, code, 21))

    def spell(word):
        codes, spelt = iter(map(ord, word)), ""
        while (code := send_letter(next(codes, END_OF_WORD))) != END_OF_WORD:
            spelt += chr(code)
        return spelt

    return pitman_yor(coder, spell)


class Rule(NamedTuple):
    op: str = ""
    length: int = 0
    written: tuple = ()
    identity: object = None  # tells apart rules that differ only in the rest of their source, which is not sent


class Book(NamedTuple):
    choices: dict  # for each form of the source
    insertions: Counter
    gaps: dict  # for each context


class Script(NamedTuple):
    """What the encoder has to say about one pair, in order."""

    choices: list
    gaps: list


def empty_book():
    return Book(defaultdict(Counter), Counter(), defaultdict(Counter))


def split(text):
    """The forms, the white space before each, and their starts. An empty form closes the text."""
    spans = [*token_spans(text, Tokenizer()), (len(text), len(text))]
    gaps = [text[end:start] for (_, end), (start, _) in zip([(0, 0), *spans], spans, strict=False)]
    return [text[start:end] for start, end in spans], gaps, [start for start, _ in spans]


def send_book(coder, forms, book):
    """Send a book and return it as received. A decoder passes an empty one."""
    send_word, received = word_sender(coder), empty_book()

    def entries(table, blank):
        listed = iter(table.items())
        return [next(listed, (blank, 0)) for _ in range(count(coder, len(table)))]

    def send_words(words):
        listed = iter(words)
        return tuple(send_word(next(listed, "")) for _ in range(gamma(coder, len(words))))

    for form in forms:
        made, table = book.choices[form], received.choices[form]
        if not flag(coder, set(made) - {COPY}):
            table[COPY] = 1
            continue
        for choice in (COPY, INSERT):
            table[choice] = count(coder, made[choice])
        for rule, times in entries({rule: n for rule, n in made.items() if isinstance(rule, Rule)}, Rule()):
            op, length = coder.choose(dict.fromkeys(OPS, 1), rule.op), gamma(coder, rule.length)
            written = send_words(rule.written) if op == "substitute" else ()
            table[Rule(op, length, written, rule.identity or len(table))] = gamma(coder, times)
    for words, times in entries(book.insertions, ()):
        words = send_words(words)
        received.insertions[words] = gamma(coder, times)
    for context in GAP_CONTEXTS:
        for gap, times in entries(book.gaps[context], ""):
            gap = SAME if context == TOGETHER and flag(coder, gap is SAME) else send_word(gap)
            received.gaps[context][gap] = gamma(coder, times)
    return received


def send_forms(coder, book, forms, choices):
    """Walk along the source. Returns the target's forms, each with the source token that it copies, if any."""
    choices, staying, blocks, at, block_end = iter(choices), [], [], 0, 0
    while at < len(forms):
        out = blocks[-1][1] if at < block_end else staying
        choice, detail = next(choices, (None, 0))
        choice = coder.choose(book.choices[forms[at]], choice)
        if choice == COPY:
            out.append((forms[at], at))
            at += 1
        elif choice == INSERT:
            out += [(form, None) for form in coder.choose(book.insertions, detail)]
        elif choice.op == "move":
            direction = -1 if flag(coder, detail < 0) else 1
            blocks.append((at + direction * count(coder, abs(detail)), []))
            block_end = at + choice.length
        else:
            out += [(form, None) for form in choice.written]
            at += choice.length
    for landing, block in sorted(blocks):
        staying[landing:landing] = block
    return staying


def gap_contexts(tokens):
    for (before, last), (form, origin) in zip([("", -1), *tokens], tokens, strict=False):
        yield TOGETHER if last is not None and origin == last + 1 else (kind_of(before), kind_of(form))


def transmit(coder, sources, book, scripts):
    sources = [split(source) for source in sources]
    book = send_book(coder, dict.fromkeys(form for forms, _, _ in sources for form in forms), book)
    targets = []
    for (forms, source_gaps, _), script in zip(sources, scripts, strict=True):
        tokens, gaps, text = send_forms(coder, book, forms, script.choices), iter(script.gaps), ""
        for (form, origin), context in zip(tokens, gap_contexts(tokens), strict=True):
            gap = coder.choose(book.gaps[context], next(gaps, ""))
            text += (source_gaps[origin] if gap is SAME else gap) + form
        targets.append(text)
    return targets


def write_script(pair, book):
    """Turn a pair's edits into choices, and count them in the book."""
    (forms, source_gaps, starts), (other_forms, other_gaps, other_starts) = split(pair.source), split(pair.target)
    choices, gaps, at = [], [], 0

    def add(choice, detail=0):
        choices.append((choice, detail))
        book.choices[forms[at]][choice] += 1

    def copy_to(end):
        nonlocal at
        while at < end:
            add(COPY)
            at += 1

    for edit in pair.program.edits:
        copy_to(starts.index(edit.source_start))
        length = sum(edit.source_start <= start < edit.source_end for start in starts)
        landing = other_starts.index(edit.target_start)
        written = tuple(other_forms[landing : sum(start < edit.target_end for start in other_starts)])
        identity = tuple(forms[at : at + length])
        if edit.op == "insert":
            add(INSERT, written)
            book.insertions[written] += 1
        elif edit.op == "move":
            add(Rule("move", length, (), identity), landing - at)
        else:
            add(Rule(edit.op, length, written, identity))
            at += length
    copy_to(len(forms))
    tokens = send_forms(Encoder(), book, forms, choices)
    for (_, origin), context, gap in zip(tokens, gap_contexts(tokens), other_gaps, strict=True):
        gaps.append(SAME if context == TOGETHER and gap == source_gaps[origin] else gap)
        book.gaps[context][gaps[-1]] += 1
    return Script(choices, gaps)


def encode(pairs):
    encoder, book = Encoder(), empty_book()
    scripts = [write_script(pair, book) for pair in pairs]
    transmit(encoder, [pair.source for pair in pairs], book, scripts)
    return encoder.bits()


def decode(sources, bits):
    return transmit(Decoder(bits), sources, empty_book(), [Script([], [])] * len(sources))
