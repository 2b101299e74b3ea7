"""The characters that words treat specially. The sets with backslashes are for the `regex` package."""

APOSTROPHES = (
    "'`\N{RIGHT SINGLE QUOTATION MARK}\N{LEFT SINGLE QUOTATION MARK}\N{MODIFIER LETTER APOSTROPHE}\N{ACUTE ACCENT}"
    "\N{PRIME}\N{GREEK KORONIS}\N{GREEK PSILI}\N{GREEK OXIA}\N{GREEK TONOS}"
)
HYPHENS = "-\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{DOUBLE OBLIQUE HYPHEN}"
BREAKING_HYPHENS = f"{HYPHENS}¬=\N{SOFT HYPHEN}"  # at the end of a line
INVISIBLES = "\N{SOFT HYPHEN}\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}\N{WORD JOINER}\N{COMBINING GRAPHEME JOINER}"
WORD_SIGNS = "&%$£\N{TIRONIAN SIGN ET}"
QUOTATION_MARKS = "\"'«»‘’‚‛“”„‟‹›「」『』"  # the straight ones first
DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"

# The letters between which Unicode finds no word boundaries (UAX 29), because their scripts have no spaces.
UNSPACED = r"[\p{L}&&[\p{Word_Break=Other}\p{Word_Break=Katakana}\p{Line_Break=Nonstarter}]]"
UNSPACED_OR_MARK = rf"[{UNSPACED}[\p{{M}}&&\p{{Line_Break=Complex_Context}}]]"
SPACED = rf"[[\p{{L}}\p{{Co}}]--{UNSPACED}--[{APOSTROPHES}]]"

# What editors put around letters that they supply, expand, correct or delete; and their bar for a line's end.
OPENING_BRACKET, CLOSING_BRACKET = r"[[\p{Ps}<]--\p{Quotation_Mark}]", r"[[\p{Pe}>]--\p{Quotation_Mark}]"
BRACKET = f"[{OPENING_BRACKET}{CLOSING_BRACKET}|]"
