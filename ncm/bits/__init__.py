"""Every length in bits, each meaning under a name of its own. docs/method.md has the layout of the code.

- The *code* of the targets, given the sources, is built by code.py from the choices of choices.py.
- A *price* is what one of those choices costs, by its share in its table: prices.py.
- The *codebook*, which the docs call the rule book, is all that the code takes beyond those prices: codebook.py.
- *Information* is what words cost alone, by their frequencies: information.py.
- *Saved bits* are what one passage saves in encoding another, by which passages are matched: savings.py.
- *Two-way bits* price edits in both directions, for the distances of the audit: distance.py.
"""
