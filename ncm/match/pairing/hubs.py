"""Choose the few versions that all others are compared with, where there are too many for all pairs."""

from collections import Counter
from collections.abc import Sequence

from ncm.match.thresholds import MATCH
from ncm.text.passages import Version


def choose_hubs(versions: Sequence[Version]) -> set[str]:
    """Take the version that agrees most with the others, and further ones for what it lacks."""
    words = [
        {(own.id * version.has_ids, word) for own in version.passages for word in own.text.lower().split()}
        for version in versions
    ]
    holders = Counter(word for own in words for word in own)
    ids = [{own.id * version.has_ids for own in version.passages} for version in versions]
    shared = {name for name, count in Counter(name for own in ids for name in own).items() if count > 1}
    lacking, hubs = set(shared), set[str]()
    while lacking and (len(hubs) < MATCH.max_hubs or any(own & lacking == own & shared != set() for own in ids)):
        scores = [sum(holders[word] - 1 for word in own if word[0] in lacking) for own in words]
        best = max(range(len(versions)), key=lambda at: (scores[at], len(ids[at] & lacking)))
        hubs.add(versions[best].name)
        lacking -= ids[best]
    return hubs or {versions[0].name}
