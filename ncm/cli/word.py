"""Print the variants of one word."""

import pandas as pd

from ncm.cli.terminal import results_console

_MAX_SHOWN = 25


def print_variants(word: str, variants: pd.DataFrame, show_all: bool) -> None:
    console = results_console()
    if not len(variants):
        console.print(f"No variant of {word!r} is listed.")
    for row in (variants if show_all else variants.head(_MAX_SHOWN)).to_dict("records"):
        console.print(f"{row['source']} → {row['target']}", style="bold", end="", soft_wrap=True)
        places = "1 place" if row["count"] == 1 else f"{row['count']:,} places"
        console.print(f"  {places}, confidence {row['confidence']:.2f}, {row['versions']}", soft_wrap=True)
        console.print(f"    {row['class']}, {row['type']}: {row['reason']}", soft_wrap=True)
        console.print(f"    {row['example']}", style="dim", soft_wrap=True)
    if len(variants) > _MAX_SHOWN and not show_all:
        console.print(f"\n{len(variants) - _MAX_SHOWN:,} more with --all.")
