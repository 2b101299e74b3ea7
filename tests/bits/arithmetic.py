"""An exact arithmetic coder, and tables that learn as they go. A function that takes a coder both writes and reads."""

from collections import Counter, defaultdict
from itertools import product
from math import log2

# Strengths and discounts, in sixteenths.
PROCESSES = list(product((0, 2, 8, 32, 128, 512, 2048, 8192), range(1, 16, 2)))


class Rehearsal:
    """Takes each choice and writes nothing."""

    def choose(self, weights, choice):
        return choice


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


def one_of(coder, options, choice):
    return coder.choose(dict.fromkeys(options, 1), choice)


class Tables:
    """Pitman-Yor processes by kind and key. A kind's strength and discount are sent when it is first used."""

    def __init__(self, coder, best=None):
        self.coder, self.best, self.processes = coder, best or {}, {}
        self.seen = defaultdict(lambda: defaultdict(Counter))

    def draw(self, kind, key, symbol, send_new):
        if kind not in self.processes:
            self.processes[kind] = one_of(self.coder, PROCESSES, self.best.get(kind, PROCESSES[0]))
        (strength, discount), seen = self.processes[kind], self.seen[kind][key]
        weights = {known: 16 * times - discount for known, times in seen.items()}
        weights[None] = strength + discount * len(seen) or 1
        known = self.coder.choose(weights, symbol if symbol in seen else None)
        symbol = send_new(symbol) if known is None else known
        seen[symbol] += 1
        return symbol

    def draw_in_two(self, kind, context, table, symbol, send_new, is_single=False):
        def from_context(symbol):
            return self.draw((kind, "context"), context, symbol, send_new)

        return self.draw(kind, (context, table), symbol, send_new if is_single else from_context)

    def best_processes(self):
        """Find for each kind the process that would have been shortest."""

        def bits(tables, strength, discount):
            draws = Counter(n for seen in tables for n in range(1, seen.total()))
            news = Counter(k for seen in tables for k in range(1, len(seen)))
            repeats = Counter(c for seen in tables for times in seen.values() for c in range(1, times))
            return (
                sum(times * log2(16 * n + strength) for n, times in draws.items())
                - sum(times * log2(strength + discount * k) for k, times in news.items())
                - sum(times * log2(16 * c - discount) for c, times in repeats.items())
            )

        return {kind: min(PROCESSES, key=lambda own: bits(by_key.values(), *own)) for kind, by_key in self.seen.items()}
