"""The thresholds of the audit. docs/architecture.md explains their origins."""

from typing import NamedTuple


class AuditThresholds(NamedTuple):
    # Places
    cell_words: int = 50  # the fewest that the cells of the heat map have on average [tuned]
    max_cells: int = 200  # of the heat map, for each comparison [cost]
    linked_by_content: float = 0.5  # share of a comparison's links, above which it has dots [tuned]
    context_tokens: int = 4  # quoted before and after a reading [tuned]

    # Policies and breaks
    own_capital: float = 0.3  # share of a form's uses inside clauses, for its capital to count: Lord, not And [tuned]
    min_applied: int = 5  # uses that a rule needs to be followed through the text [tuned]
    longest_habit: int = 4  # tokens on each side of such a rule [cost]
    longest_recast: int = 8  # places in another edit's target at which such a rule's words are looked for [cost]
    followed_rate: float = 0.4  # uses for each chance, from which a rule is followed as a possible policy [cost]
    few_chances: int = 1_000  # up to which any rule is followed, since it may be a policy under some condition [cost]
    foreseen: float = 0.6  # share of an insertion's uses that are cheap, for it to be followed at every token [cost]
    free_insertions: int = 3  # that are followed so in one comparison [cost]
    break_rate: float = 0.03  # the same for a rule that is followed only for its breaks [cost]
    break_uses: int = 10  # uses that such a rule needs too [cost]
    policy_rate: float = 0.75  # share of its chances at which a policy is applied [tuned]
    sure_rate: float = 0.5  # the lower bound of that rate: five of five pass, and three of four do not [tuned]
    z: float = 1.96  # standard deviations, for an interval of 95% [definition]
    max_conditions: int = 6  # in each search for a rule's domain, so that it can be read [cost]
    letter_habits: int = 40  # changes of letters that are followed in one comparison [cost]
    break_passages: int = 10  # the fewest with chances on each side of a break [tuned]
    break_step: float = 0.6  # the least difference between the two rates [tuned]
    step_in_like_places: float = 0.5  # the same among chances that have the same word beside them [tuned]
    break_bits: float = 20.0  # that a break must save; the best cut of a random row hardly ever does [tuned]
    cut_bits: float = 10.0  # that a tentative cut must save; the first beside an inner stretch saves little [tuned]

    # The program
    program_uses: int = 2  # the fewest of a rule that it lists [definition]
    ranked_rules: int = 30  # that are ranked even if fewer are asked for, so that the first are always the same [cost]
    tried_rules: int = 3  # that are followed for each one that is listed, since conditions change their savings [cost]
    loose_conditions: int = 3  # in each search for the domain of a rule that is no policy [cost]

    # Accidentals
    speech_share: float = 0.25  # of a version's paragraphs, that open with a label if it is a play [tuned]
    min_speeches: int = 6  # such paragraphs [tuned]
    longest_speaker: int = 4  # tokens in a speech prefix [tuned]
    only_prefix: float = 0.9  # share of a form's uses before a full stop, for all to be prefixes: Ham [tuned]
    longest_contraction: int = 3  # words on either side [tuned]

    # Changes
    max_words_between: int = 1  # two edits that are one change [tuned]
    max_words_kept: int = 80  # unchanged words over which a revision goes on [tuned]
    share_kept: float = 0.25  # the same as a share of the words that it has lost and gained [tuned]
    shortest_name: int = 3  # letters; O and Oh have capitals too [tuned]
    longest_name: int = 2  # words [tuned]
    systematic: int = 20  # uses, from which one name for another is a habit [tuned]
    rare_negation: int = 2  # the most uses of a rule that exchanges a negation and another word [tuned]
    quiet_words: int = 6  # without another change, around a changed negation [tuned]
    number_reach: int = 4  # tokens around a number, in which an unknown word may be part of it [tuned]
    counted_reach: int = 2  # words beside a number, in which its nearest content word is looked for [tuned]
    substantive_share: float = 0.75  # of a term's gain or loss, that must not come from accidentals [tuned]
    min_excess: int = 2  # uses that a key term has more on one side [tuned]
    min_ratio: float = 1.5  # between its uses on the two sides [tuned]
    terms: int = 5  # key terms for each section and side [cost]
    min_repeats: int = 3  # uses of a word in whole passages, for them to be about it [tuned]
    subjects: int = 6  # such words for each change [cost]

    # Slips and shared readings
    uses_for_each_slip: int = 20  # uses of a policy for each exception, if its exceptions are slips [tuned]
    max_slips: int = 5  # places where such a policy may have kept the old reading [tuned]
    revision_changes: float = 0.08  # substantive edits for each word; with more, a version is made afresh [tuned]
    meetings: int = 50  # expected meetings of two words for each real one, if one cannot follow the other [tuned]
    longest_swap: int = 2  # tokens that stand for one, in an edit that may be a slip [tuned]
    rare_reversal: int = 2  # the most uses of a change that goes against a policy [tuned]
    usual_form: int = 5  # uses of the right word or words, for a non-word to be a slip [tuned]
    shortest_non_word: int = 3  # letters [tuned]
    habit_words: int = 3  # words with the same change of letters, which make it a spelling [tuned]
    rare_reading: int = 2  # the most uses, in each of two versions, of a word that they share [tuned]

    # Fingerprints
    max_rules: int = 400  # that serve as features [cost]
    rule_uses: int = 5  # the fewest uses of such a rule, in all and in the version that it goes to [tuned]
    min_lead: float = 0.05  # of a version's rate over that of the others [tuned]
    rules_for_each: int = 10  # in the fingerprint of a version [cost]
    min_sections: int = 12  # with fewer, equal parts are the samples [tuned]
    sample_words: int = 500  # the fewest in a sample that is fitted on or held out [tuned]
    long_samples: float = 0.5  # share of the samples that must be so long; otherwise all are used [tuned]
    min_samples: int = 4  # of a version, for it to be told apart [tuned]
    max_samples: int = 100  # of a version [cost]
    max_versions: int = 30  # to tell apart [cost]
    min_deviation: float = 1e-3  # of a rule's rates, by which a z-score divides [tuned]
    held_out: int = 3  # one section in so many is not fitted on [tuned]
    fit_steps: int = 40  # of L-BFGS, in each fit of the classifier [cost]
    dropped: float = 0.15  # share of the rules that each step of their elimination drops [cost]
    tolerance: float = 0.01  # accuracy that a smaller set of rules may lose [tuned]


AUDIT = AuditThresholds()
