"""Print what each version does with a word, and then the word's variants or its places."""

from collections import Counter, defaultdict

import click
import numpy as np
import pandas as pd
from rich.console import Console

from ncm.cli.terminal import counted, results_console
from ncm.lexicography.concordance import places
from ncm.lexicography.lookup import forms_of
from ncm.lexicography.renderings import DOUBTFUL, REPLACED, followed_sides, renderings
from ncm.run import Run
from ncm.text.columns import VERSIONS
from ncm.variants.listing import named, tuples_of

_MAX_LEMMAS, _MAX_COMPARISONS, _MAX_RENDERINGS, _MAX_VARIANTS = 4, 8, 6, 25
_SURE = 0.95  # below this, the probability of a class is shown
_UNCOMPARED = "uncompared"


def print_lookup(run: Run, word: str, show_all: bool, show_places: bool) -> None:
    console, store = results_console(), run.store
    forms = forms_of(store, word).index
    table = renderings(store, forms, np.ones(2 * len(store.comparisons), np.bool_))
    sides, followed = pd.MultiIndex.from_tuples(map(tuple, store.turned_names())), followed_sides(store, run.parts)
    # The direction that the user has asked for, or that of time, comes first.
    is_followed = pd.MultiIndex.from_frame(table[VERSIONS]).isin(sides[followed])
    table = table.assign(is_followed=is_followed)
    lemmas = table.groupby("lemma")["count"].sum().sort_values(ascending=False, kind="stable").index
    for lemma in lemmas if show_all else lemmas[:_MAX_LEMMAS]:
        _print_renderings(console, lemma, table[table["lemma"] == lemma], store.lemmas, show_all)
    if len(lemmas) > _MAX_LEMMAS and not show_all:
        console.print(f"{counted(len(lemmas) - _MAX_LEMMAS, 'more lemma')} with --all.\n")
    if show_places and len(table):
        _print_places(console, places(store, forms, followed if is_followed.any() else ~followed))
    else:
        _print_variants(console, word, variants := run.lookup(word), show_all)
        if table.empty and (show_places or variants.empty):
            where = "this part" if run.parts else "the texts"
            click.echo(f"{word!r} is not a single word of {where}, so it has no renderings and no places.", err=True)


def _print_renderings(
    console: Console, lemma: str, rows: pd.DataFrame, lemmas: "pd.Series[str]", show_all: bool
) -> None:
    forms = [*rows.groupby("source")["count"].sum().sort_values(ascending=False, kind="stable").index]
    heading = lemma if forms == [lemma] else f"{lemma}: {named(forms, len(forms)) if show_all else named(forms)}"
    console.print(heading, style="bold", soft_wrap=True)
    changed = rows["count"] * ~rows["outcome"].isin(["kept", _UNCOMPARED])
    sides = rows.assign(changed=changed).groupby(["is_followed", *VERSIONS], sort=False)
    ranks = sides["changed"].sum().reset_index().sort_values(["is_followed", "changed"], ascending=False, kind="stable")
    shown = (ranks if show_all else ranks[:_MAX_COMPARISONS]).sort_index()
    for is_followed, source, target, _ in shown.sort_values("is_followed", ascending=False, kind="stable").to_numpy():
        own = sides.get_group((is_followed, source, target))
        console.print(f"  {source} → {target}{_outcomes(own, lemma, lemmas, show_all)}", soft_wrap=True)
    if len(ranks) > len(shown):
        console.print(f"  and {len(ranks) - len(shown):,} more with --all, or one with --between", soft_wrap=True)
    console.print()


def _outcomes(rows: pd.DataFrame, lemma: str, lemmas: "pd.Series[str]", show_all: bool) -> str:
    """Word the outcomes in one comparison, so that they add up. Doubtful counterparts are named only among all."""
    sums: Counter[str] = Counter()
    forms: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for outcome, target, phrase, count in tuples_of(rows, "outcome", "target", "phrase", "count"):
        if outcome == REPLACED or (outcome == DOUBTFUL and show_all):
            # The forms of another lemma count together.
            head = target if (own := lemmas.get(target, target)) == lemma else own
            forms[head, f" for ‹{phrase}›" * bool(phrase) + " (doubtful)" * (outcome == DOUBTFUL)][target] += count
        else:
            sums[outcome] += count
    labels = Counter(
        {f"‹{head if len(own) > 1 else min(own)}›{note}": own.total() for (head, note), own in forms.items()}
    )
    shown = Counter(dict(labels.most_common(None if show_all else _MAX_RENDERINGS)))
    counts = {"kept": sums["kept"], **shown, "other words": labels.total() - shown.total()}
    counts |= {name: sums[name] for name in (DOUBTFUL, "reworded", "omitted")}
    listed = ", ".join(f"{label} {count:,}" for label, count in counts.items() if count)
    if not listed:
        return f": {counted(sums[_UNCOMPARED], 'time')} where nothing was compared"
    apart = f"; {sums[_UNCOMPARED]:,} more where nothing was compared" if sums[_UNCOMPARED] else ""
    return f", {counted(sum(counts.values()), 'time')}: {listed}{apart}"


def _print_places(console: Console, table: pd.DataFrame) -> None:
    lines = (
        f"{row['source_version']} {row['source_id']} → {row['target_version']}, {row['outcome']}: "
        f"{row['source_context']} → {row['target_context']}"
        for row in table.to_dict("records")
    )
    console.file.writelines(f"{line}\n" for line in lines)  # there may be a million


def _print_variants(console: Console, word: str, variants: pd.DataFrame, show_all: bool) -> None:
    if not len(variants):
        console.print(f"No variant of {word!r} is listed.")
    for row in (variants if show_all else variants.head(_MAX_VARIANTS)).to_dict("records"):
        console.print(f"{row['source']} → {row['target']}", style="bold", end="", soft_wrap=True)
        places = counted(row["count"], "place")
        console.print(f"  {places}, confidence {row['confidence']:.2f}, {row['versions']}", soft_wrap=True)
        doubt = f" ({row['class_probability']:.2f})" if row["class_probability"] < _SURE else ""
        console.print(f"    {row['class']}{doubt}, {row['type']}: {row['reason']}", soft_wrap=True)
        console.print(f"    {row['example']}", style="dim", soft_wrap=True)
    if len(variants) > _MAX_VARIANTS and not show_all:
        console.print(f"\n{len(variants) - _MAX_VARIANTS:,} more with --all.")
