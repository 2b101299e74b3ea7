"""Print the program of each pair of versions as a short text."""

import pandas as pd

from ncm.cli.terminal import results_console, rule_text
from ncm.text.columns import VERSIONS

MAX_PROGRAMS = 21  # that are printed without being named


def print_program(program: pd.DataFrame, comparisons: pd.DataFrame) -> None:
    console, bits = results_console(), comparisons.set_index(VERSIONS)["bits"].to_dict()
    if program.empty:
        console.print("No rule is used often enough to save any bits.")
    for (source, target), rows in program.groupby(VERSIONS, sort=False):
        heading = f"{source} → {target}: {bits[source, target]:,.0f} bits. The rules that save most:"
        console.print(heading, style="bold", soft_wrap=True)
        for number, row in enumerate(rows.to_dict("records"), 1):
            rate = f"{row['applied']:,} of {row['chances']:,} chances ({100 * row['applied'] // row['chances']}%)"
            elsewhere = f", and {row['elsewhere']:,} elsewhere" if row["elsewhere"] else ""
            change = f"[{row['found'] or '∅'} → {row['reading'] or '∅'}]"
            example = " ".join(f"{row['source_id']}: {row['before']} {change} {row['after']}".split())
            console.print(f"{number:3}. {rule_text(row)}", soft_wrap=True)
            console.print(f"       {rate}{elsewhere}; saves {row['bits']:,.0f} bits", soft_wrap=True)
            console.print(f"       {example}", style="dim", soft_wrap=True)
        console.print()
