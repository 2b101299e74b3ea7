"""The thresholds of the variant list, its features and its sets. docs/architecture.md explains their origins."""

from typing import NamedTuple


class VariantThresholds(NamedTuple):
    min_confidence: float = 0.8  # of a listed pair [tuned]
    word_caution: float = 0.45  # log odds taken from a pair, since a wrong row costs more than a missing one [tuned]
    phrase_caution: float = 0.1  # the same for a phrase [tuned]
    homograph_rate: float = 0.025  # of a word's uses, below which no place shows it to spell another [tuned]
    refit_strength: float = 5.0  # the precision of the shipped weights, as the prior for a user's verdicts [tuned]
    refit_inertia: float = 25.0  # the same for the run's log odds, so that one verdict moves few pairs [tuned]

    # Features
    lift_prior: int = 1000  # edits that are added to the total, so that chance expects little in a small corpus [tuned]
    preference: float = 0.6  # uses of a form in another variety for each in the one that prefers it [tuned]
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
    full_log_lift: int = 3  # the logarithm of the lift at which repetition counts in full [tuned]
    chance_lift: float = 0.3  # of that logarithm, below which the lift counts against a pair [tuned]
    whole_evidence: float = 0.4  # of a doubtful pair's places, below which repetition counts against it [tuned]
    evidence_range: float = 0.25  # of evidence above that, at which repetition counts in full [tuned]

    # Sets
    sure_spelling: float = 0.85  # the probability of its class, for a pair to count in a cluster or rule [tuned]
    sure_synonym: float = 0.92  # that of its type, for a pair to join two lemmas in a set [tuned]
    spelling_share: float = 0.3  # of its rarer word's uses, for a pair to join a cluster [tuned]
    words_share: float = 0.5  # the same where both are known words [tuned]
    cluster_similarity: float = 0.45  # by plain edits, of any two in a cluster [tuned]
    regular_share: float = 0.9  # of a version's words that are known, for it to spell regularly [tuned]
    min_in_use: int = 2  # uses there of two forms, which make them two words [tuned]

    # Lemmas
    lemma_stem: int = 3  # the first letters that two unknown forms of one lemma share [tuned]
    lemma_ending: int = 2  # the most letters of the shorter one that they do not [tuned]

    # Questions
    min_doubt: float = 0.02  # the probability that the list is wrong about a pair, for it to be asked [cost]
    sure_class: float = 0.9  # below this probability of its class, a pair is asked whether it is one word [tuned]
    least_weight: float = 0.02  # that any word has as a concept; a grammatical one has no more [tuned]
    places_power: float = 0.4  # of its places, in the worth of a question; with 1, few rows are mended [tuned]
    rivals: int = 3  # further readings that are offered for a gap [cost]

    # Letter rules and coverage
    rule_words: int = 2  # the fewest words that show a listed rule and no other change; a name counts as half [tuned]
    rule_stem: int = 4  # the first letters by which those words must differ [tuned]
    commoner_part: int = 3  # times the words of a change that its first or last letters' has, to make it two [tuned]
    max_changed: float = 0.5  # of a word's letters; beyond that it is chance which letter meets which [tuned]
    min_framed: int = 3  # uses of a rule beside the same letters, for those to be named in it [tuned]
    framed_share: float = 0.6  # the same as a share of all its uses; both must hold [tuned]
    commonest_words: int = 200  # of each version, that coverage leaves out [Büchler 2013]


VARIANTS = VariantThresholds()
