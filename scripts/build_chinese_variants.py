"""Derive the variant forms of Chinese characters from Unicode's Unihan database, as Debian's `unicode-data` has it.

apt-get install unicode-data && python scripts/build_chinese_variants.py
"""

import bz2
import gzip
import re
from collections import defaultdict
from pathlib import Path

UNIHAN = Path("/usr/share/unicode/Unihan_Variants.txt.bz2")
TABLE = Path(__file__).resolve().parent.parent / "rules" / "zh" / "characters.tsv.gz"
# The other fields have characters that agree in some senses only, or that merely look alike.
FIELDS = {"kSemanticVariant", "kZVariant", "kSimplifiedVariant", "kTraditionalVariant"}

if __name__ == "__main__":
    variants = defaultdict(set)
    for line in bz2.decompress(UNIHAN.read_bytes()).decode().splitlines():
        if line.startswith("U+") and line.split("\t")[1] in FIELDS:
            character, *others = (chr(int(code, 16)) for code in re.findall(r"U\+([0-9A-F]+)", line))
            for other in set(others) - {character}:
                variants[min(character, other)].add(max(character, other))
    text = "".join(f"{character}\t{' '.join(sorted(others))}\n" for character, others in sorted(variants.items()))
    TABLE.write_bytes(gzip.compress(text.encode(), mtime=0))
