"""Every length in bits, each meaning under a name of its own. docs/method.md has the layout of the code.

- A *price* is what a rule or another choice costs in the two-part code: prices.py, from the counts of choices.py.
- The *codebook* is the first part of that code, which the docs call the rule book: codebook.py and pooling.py.
- *Information* is what words cost alone, by their frequencies: information.py.
- *Saved bits* are what one passage saves in encoding another, by which passages are matched: savings.py.
- *Two-way bits* price edits in both directions, for the distances of the audit: distance.py.
"""
