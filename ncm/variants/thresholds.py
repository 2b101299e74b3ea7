"""The thresholds of the variant list, its features and its sets. docs/architecture.md explains their origins."""

from typing import NamedTuple


class VariantThresholds(NamedTuple):
    min_confidence: float = 0.8  # of a listed pair [tuned]

    # Features
    respelt_similarity: float = 0.7  # the least, of an unknown form to the one that it becomes [tuned]
    old_spelling: float = 0.04  # of a version's words that are such forms, for it to be in old spelling [tuned]
    old_places: float = 0.8  # of a pair's uses that are in such versions, for it to count as old spelling [tuned]
    lift_prior: int = 1000  # edits that are added to the total, so that chance expects little in a small corpus [tuned]
    survival: float = 0.1  # uses of a form on the other side for each on its own, to be in use on both [tuned]
    preference: float = 0.6  # the same, up to which a variety counts as preferring its own form [tuned]
    independence: float = 0.15  # of their words, in which two versions differ that count as 1.5 witnesses [tuned]
    held_links: float = 1.5  # between two lemmas, for neither to be loose in a phrase [tuned]
    misfit: float = -2.0  # how well two kinds of word fill one slot, if they cannot; 1 is for one kind [tuned]
    negation_fit: float = -1.5  # a negation and a content word [tuned]
    number_fit: int = -1  # two numbers, which are mostly parts of longer ones [tuned]
    unknown_fit: float = -0.5  # a grammatical word and any other kind [tuned]
    near_fit: float = 0.5  # near kinds of grammatical word, or one part of speech [tuned]
    slot_fit: float = 0.7  # kinds that share a slot [tuned]

    # The shape of the regression's predictors
    usual_match: float = 0.78  # the match score of a variant's passages that speaks neither for nor against it [tuned]
    many_versions: int = 6  # beyond these, more do not ask for more witnesses [tuned]
    max_log_count: int = 3  # the logarithm of the count beyond which repetition adds nothing [tuned]
    full_log_lift: int = 3  # the logarithm of the lift at which repetition counts in full [tuned]
    chance_lift: float = 0.3  # of that logarithm, below which the lift counts against a pair [tuned]
    whole_evidence: float = 0.4  # of a doubtful pair's places, below which repetition counts against it [tuned]
    evidence_range: float = 0.25  # of evidence above that, at which repetition counts in full [tuned]

    # Whether the sides of a phrase are whole
    plausible: float = 0.7  # the first regression's confidence, from which the second one alone counts [tuned]
    caution: float = 0.4  # log odds taken from the second, since a wrong row costs more than a missing one [tuned]
    few_places: int = 3  # up to these, repetition says no more in a script without spaces than in any other [tuned]
    many_places: int = 20  # beyond these, it says no more in any [tuned]

    # Sets
    spelling_share: float = 0.3  # of its rarer word's uses, for a pair to join a cluster [tuned]
    words_share: float = 0.5  # the same where both are known words [tuned]
    cluster_similarity: float = 0.45  # by plain edits, of any two in a cluster [tuned]
    regular_share: float = 0.9  # of a version's words that are known, for it to spell regularly [tuned]
    min_in_use: int = 2  # uses there of two forms, which make them two words [tuned]
    listed_share: float = 0.01  # of the geometric mean of two lemmas' changes, for synonyms to join a set [tuned]
    unlisted_share: float = 0.05  # the same for lemmas that are not known as synonyms [tuned]
    min_unlisted: int = 3  # places of such lemmas; also of an inflection that gives a lemma its base form [tuned]

    # Letter rules and coverage
    rule_words: int = 2  # the fewest pairs that show a listed rule [tuned]
    max_changed: float = 0.5  # of a word's letters; beyond that it is chance which letter meets which [tuned]
    min_framed: int = 3  # uses of a rule beside the same letters, for those to be named in it [tuned]
    framed_share: float = 0.6  # the same as a share of all its uses; both must hold [tuned]
    commonest_words: int = 200  # of each version, that coverage leaves out [Büchler 2013]


VARIANTS = VariantThresholds()
