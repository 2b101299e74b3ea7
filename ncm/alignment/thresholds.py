"""The thresholds of alignment. docs/architecture.md explains their origins."""

from typing import NamedTuple


class AlignmentThresholds(NamedTuple):
    # The lexical prior: the probability that a word stays, or becomes a given other word
    same_word: float = 0.3  # it stays [tuned]
    same_stem: float = 0.15  # the other has its lemma [tuned]
    synonym: float = 0.03  # the other is a synonym [tuned]
    same_edge: float = 0.003  # the other begins or ends like it [tuned]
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
    stay_prior: int = 10  # observations that this is worth [tuned]
    unlinked: float = 0.2  # prior probability that a word comes from nothing [tuned]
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
    jump_temper: float = 0.7  # the power of a jump's probability, since neighbouring links are not independent [tuned]

    # Windows and anchors
    cut_spacing: int = 32  # words between two cuts of a long pair [cost]
    cut_runs: tuple[int, ...] = (6, 3, 2, 1)  # matching words at a cut, in each attempt [tuned]
    anchor_run: int = 3  # matching words that make an anchor [tuned]
    anchor_lead: int = 2  # by which they must outrun any rival [tuned]
    content_lead: int = 3  # or twice the rival, for a content word [tuned]
    anchor_frame: int = 12  # words that two sides begin and end with, to be anchored by their place [tuned]

    # Links
    min_linked: float = 0.12  # posterior of a link [tuned]
    min_attached: float = 0.15  # posterior with which a word joins its neighbour's link [tuned]
    firm_posterior: float = 0.4  # above this, a link needs no linked neighbour [tuned]
    firm_pmi: float = 3.0  # nor above this, in bits [tuned]
    holding_pmi: float = 2.0  # bits of a link that holds its neighbour's [tuned]
    holding_reach: int = 2  # words between the partners of the two [tuned]
    close_kin: float = 0.01  # product of both probabilities, with which a content word claims its kin from afar [tuned]
    close_grammatical_kin: float = 0.03  # the same where one of them is grammatical [tuned]
    much_closer: int = 8  # times that of the link which it breaks [tuned]
    kin_posterior: float = 0.7  # what such a link is given [tuned]
    sign_reach: int = 3  # unlinked words between a sign and the link that holds it [tuned]
    companion_reach: int = 3  # words from a link to its last companion [tuned]
    companion_count: int = 3  # times that a companion must be seen [tuned]
    companion_share: float = 0.6  # share of the link's uses that it must come with [tuned]


ALIGNMENT = AlignmentThresholds()
