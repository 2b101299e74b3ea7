"""The thresholds of the audit. docs/architecture.md explains their origins."""

from typing import NamedTuple


class AuditThresholds(NamedTuple):
    # Sections
    section_words: int = 200  # on average, in a section that ids name [tuned]
    agreeing: float = 0.9  # of the pairs, whose ids must name the same section [tuned]
    part_words: int = 2_500  # in a section where they name none [tuned]
    max_parts: int = 40  # of those [cost]
    cell_words: int = 50  # the fewest in a cell of the heat map [tuned]
    max_cells: int = 200  # for a comparison [cost]
    max_leaves: int = 200  # of a tree [cost]

    # Policies and breaks
    own_capital: float = 0.3  # of a form's uses inside clauses, for its capital to count: the Lord, not And [tuned]
    min_applied: int = 5  # uses of a rule that is followed through the text [tuned]
    longest_habit: int = 4  # tokens on each of its sides [cost]
    longest_recast: int = 8  # tokens of another edit, in which its result is looked for [cost]
    followed_rate: float = 0.4  # below this it can be no policy [cost]
    break_rate: float = 0.03  # nor have a break, below this [cost]
    break_uses: int = 10  # or with fewer uses [cost]
    policy_rate: float = 0.75  # of its chances, at which a policy is applied [tuned]
    sure_rate: float = 0.5  # the lower bound of that rate: five of five pass, and three of four do not [tuned]
    z: float = 1.96  # for an interval of 95% [definition]
    break_passages: int = 10  # on each side of a break [tuned]
    break_step: float = 0.6  # between the two rates [tuned]
    step_in_like_places: float = 0.5  # the same beside the same words [tuned]
    break_bits: float = 20.0  # that it saves; the best cut of a random row hardly ever does [tuned]

    # Changes
    max_words_between: int = 1  # two edits that are one change [tuned]
    max_words_kept: int = 80  # over which a revision goes on [tuned]
    share_kept: float = 0.25  # and of the words that it has changed [tuned]
    shortest_name: int = 3  # letters; O and Oh have capitals too [tuned]
    longest_name: int = 2  # words [tuned]
    systematic: int = 20  # uses, from which one name for another is a habit [tuned]
    rare_negation: int = 2  # uses of a rule that puts a negation for another word [tuned]
    quiet_words: int = 6  # without another change, around a changed negation [tuned]
    number_reach: int = 4  # tokens around a number, in which an unknown word may be part of it [tuned]
    related_share: float = 0.5  # of its relatives' counts, that a concept gains [tuned]
    substantive_share: float = 0.75  # of a term's gain or loss, that must not come from accidentals [tuned]
    min_excess: int = 2  # uses more on one side, for a key term [tuned]
    min_ratio: float = 1.5  # and times as many [tuned]
    terms: int = 5  # for each section and side [cost]
    min_repeats: int = 3  # of a word that a revision is about [tuned]
    subjects: int = 6  # such words [cost]

    # Slips and shared readings
    uses_for_each_slip: int = 20  # of a policy whose exceptions are slips [tuned]
    max_slips: int = 5  # of one policy [tuned]
    revision_changes: float = 0.08  # for each word; with more, a version is made afresh [tuned]
    meetings: int = 50  # of two words by chance, for each real one, if they cannot follow each other [tuned]
    rare_reversal: int = 2  # uses of a change that goes against a policy [tuned]
    usual_form: int = 5  # uses of the right word, in the version that has a non-word [tuned]
    shortest_non_word: int = 3  # letters [tuned]
    habit_words: int = 3  # with the same letter change, which make it a spelling [tuned]
    rare_reading: int = 2  # uses of a word that two versions share [tuned]

    # Fingerprints
    max_rules: int = 400  # that are features [cost]
    rule_uses: int = 5  # of each [tuned]
    min_lead: float = 0.05  # of a version's rate over that of the others [tuned]
    rules_for_each: int = 10  # version [cost]
    min_sections: int = 12  # with fewer, equal parts are the samples [tuned]
    sample_words: int = 500  # in a sample, if half of them are so long [tuned]
    min_samples: int = 4  # of a version [tuned]
    max_samples: int = 100  # of a version [cost]
    max_versions: int = 30  # to tell apart [cost]
    held_out: int = 3  # every so many sections, one is not fitted on [tuned]
    dropped: float = 0.15  # of the rules, in each step of their elimination [cost]
    tolerance: float = 0.01  # accuracy that a smaller set of rules may lose [tuned]


AUDIT = AuditThresholds()
