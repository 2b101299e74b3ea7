"""Bits: a two-part code from which the target could be decoded, given the source.

The first part is the rule book, with all counts. In the second, the decoder walks along the source and
at each token reads one choice: copy it, apply a rule that starts with it, or insert something before it.
A choice costs the logarithm of its share of the choices made at that form. docs/method.md has the layout.
"""
