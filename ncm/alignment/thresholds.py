"""The thresholds of alignment. docs/architecture.md explains their origins."""

from typing import NamedTuple


class AlignmentThresholds(NamedTuple):
    # The lexical prior: the probability that a word stays, or becomes a given other word
    same_word: float = 0.5  # it stays [tuned]
    same_stem: float = 0.3  # the other has its lemma [tuned]
    synonym: float = 0.03  # the other is a synonym [tuned]
    same_edge: float = 0.01  # the other begins or ends like it [tuned]
    edge_letters: int = 4  # with at least so many letters [tuned]
    alike: float = 0.1  # the other is spelt like it, at a similarity of 1 [tuned]
    similarity_slope: int = 14  # how fast the logarithm of that falls with the similarity [tuned]
    min_similarity: float = 0.5  # below this, letters count for nothing [tuned]
    min_shared_letters: float = 0.4  # of both words' distinct letters, or they are not compared [cost]
    neighbour_sense: float = 0.3  # what a neighbouring sense is worth beside a synonym [tuned]
    senses_with_neighbours: int = 3  # a lemma's commonest senses, whose neighbours count [tuned]

    # The cost of a letter change, which is 1 if it is rare
    cheapest_change: float = 0.25  # the least [tuned]
    doubling_cost: float = 0.4  # for doubling a letter [tuned]
    rare_change: float = 0.002  # the share of like pairs that show a change which costs 1 [tuned]
    change_prior: int = 200  # pairs that count as showing no change [tuned]
    learned_similarity: float = 0.6  # pairs this alike teach the costs [tuned]
    learned_links: float = 0.5  # if their expected links are more than this [tuned]

    # Training
    round_shares: tuple[float, ...] = (1 / 3, 2 / 3, 1.0)  # of the shards, in each round [cost]
    round_shards: tuple[int, ...] = (48, 128)  # the most in the early rounds [cost]
    min_shards: int = 4  # the fewest in any round [cost]
    min_counted: float = 0.05  # the least posterior that is counted [cost]
    discount: float = 0.6  # taken from each count, so that a pair seen once can hardly vouch for itself [tuned]
    reversed_share: float = 0.6  # what a link from a to b says for one from b to a [tuned]
    stem_weight: float = 0.7  # of the links between lemmas, against those between the words [tuned]
    word_prior: int = 2  # observations that the lexical prior is worth [tuned]
    stay: float = 0.2  # prior probability that a word brings forth a further one [tuned]
    stay_prior: int = 40  # observations that this is worth [tuned]
    unlinked: float = 0.4  # prior probability that a word comes from nothing [tuned]
    unlinked_prior: int = 20  # observations that the rate of its group is worth [tuned]
    group_prior: int = 20  # observations that the priors of a group are worth [tuned]
    unrelated: float = 0.45  # prior probability that a word becomes one that it has no tie with [tuned]
    like_groups: float = 1.5  # prior affinity of two groups that both have content, or both lack it [tuned]
    unlike_groups: float = 0.4  # that of any others [tuned]
    jump_to_next: float = 0.7  # prior probability of a jump to the next word [tuned]
    jump_ahead: float = 0.15  # to the one after it [tuned]
    jump_back: float = 0.05  # to the same word [tuned]
    jump_decay: float = 1.5  # the power of the distance by which those two fall [tuned]
    jump_prior: int = 100  # observations that these are worth [tuned]
    jump_temper: float = 0.68  # the power of a jump's probability, since neighbouring links are not independent [tuned]

    # Windows and anchors
    cut_spacing: int = 32  # words between two cuts of a long pair [cost]
    cut_runs: tuple[int, ...] = (6, 3, 2, 1)  # matching words at a cut, in each attempt [tuned]
    anchor_run: int = 3  # matching words that make an anchor [tuned]
    anchor_lead: int = 3  # by which they must outrun any rival [tuned]
    content_lead: int = 3  # or twice the rival, for a content word [tuned]
    anchor_frame: int = 12  # words that two sides begin and end with, to be anchored by their place [tuned]

    # Links
    min_linked: float = 0.03  # posterior of a link [tuned]
    min_attached: float = 0.1  # posterior with which a word joins its neighbour's link [tuned]
    min_grammatical: float = 0.35  # both of those, between two grammatical words [tuned]
    min_far: float = 0.2  # posterior with which a content word joins a link from afar [tuned]
    min_telling: float = 0.15  # below this, a link is a guess: it teaches no jump, and is no evidence [tuned]
    close_kin: float = 0.01  # product of both probabilities, with which a content word claims its kin from afar [tuned]
    close_grammatical_kin: float = 0.03  # the same where one of them is grammatical [tuned]
    much_closer: int = 8  # times that of the link which it breaks [tuned]
    kin_posterior: float = 0.7  # what such a link is given [tuned]
    sign_reach: int = 3  # unlinked words between a sign and the link that holds it [tuned]


class SpanThresholds(NamedTuple):
    longest_phrase: int = 4  # words on a side [tuned]
    min_posterior: float = 0.4  # of a firm link, which makes a span by itself [tuned]
    min_pmi: float = 2.0  # its bits [tuned]
    kin: float = 0.7  # the similarity from which its words count as forms of one [tuned]
    min_attached_firmly: float = 0.6  # posterior with which a word joins a span [tuned]
    min_attached_content: float = 0.2  # the same for a content word, beside a changed one [tuned]
    max_fused: int = 2  # letters that two words may lose where they are written as one [tuned]
    max_elided: int = 4  # the same, if those are vowels or an apostrophe stands for them [tuned]
    entry_bits: float = 8.0  # what an entry of the phrase table costs, beside its words [tuned]
    phrase_share: float = 0.4  # of a link's uses that an entry must have [tuned]
    piece_share: float = 0.6  # the same, above which the link makes no span without it [tuned]
    piece_posterior: float = 0.1  # what such a link is left with, which makes it a guess [tuned]
    joint_share: float = 0.7  # what an entry must have of the uses of each of several links [tuned]


ALIGNMENT, SPANS = AlignmentThresholds(), SpanThresholds()
