"""The thresholds of matching. docs/architecture.md explains their origins."""

from typing import NamedTuple

from ncm.alignment.thresholds import ALIGNMENT


class MatchThresholds(NamedTuple):
    # Pairs that do not match, by the share of their information that links explain
    lowest_bar: float = 0.16  # the score that any pair must reach [tuned]
    highest_bar: float = 0.36  # the most that a comparison can ask of its pairs [tuned]
    quartile_share: float = 0.4  # of the upper quartile of a comparison's scores: its bar, between those two [tuned]
    sure_match: float = 0.6  # what a pair must reach if pairing doubted it, or its versions are unrelated [tuned]
    poorest: float = 0.02  # the quantile of the undoubted pairs' scores that will also do for a doubted one [tuned]
    min_information: float = 45.0  # bits of a side, up to which no pair fails; twice that if found by content [tuned]
    min_matching: float = 0.45  # of a comparison's pairs; with fewer, those that match do so by chance [tuned]

    # The loop, and its candidates
    max_rounds: int = 8  # of linking and learning [cost]
    settled: float = 0.02  # of the sure links, that may be new in the last round [cost]
    first_shards: int = 6  # the most that training reads in its two passes before the first full one [cost]
    lopsided: int = 4  # times commoner on one side, for a word to be looked up by its letters [tuned]
    spelling_neighbours: int = 4  # the words that such a look-up gives [cost]
    nearest: int = 10  # candidates for each unit [cost]
    query_probability: float = 0.05  # of a word, for a query to ask for it [cost]
    index_budget: int = 6000  # entries that a query reads, so that time grows with units and not pairs [cost]

    # Linking. The share of a link is that of its bits which are saved
    searches: int = 3  # in a round; each is among the units that have no sure link yet [cost]
    sure_share: float = 0.2  # of a link that takes its units out of the search; twice that with a better rival [tuned]
    link_share: float = 0.25  # the least, within one collection, where a runner-up is no decoy [tuned]
    set_score: float = 0.6  # the least resemblance or containment; overlap, as a share of a median unit [Büchler 2013]
    usual_change: float = 0.45  # of a word's uses that follow one change, for the two words to be merged [tuned]
    rule_links: float = 0.9  # discounted links of a change that a round counts as a rule: two uses [definition]
    similar_dice: float = 0.7  # over letter bigrams, for `similar` words [Büchler 2013]
    similar_letters: int = 4  # the fewest that they have [tuned]
    false_share: float = 0.025  # of the links, that the target-decoy estimate lets be false [tuned]
    rivalry: float = 0.8  # of the mean score of its two runners-up, that is taken from a link's [tuned]
    hidden_decoys: float = 0.7  # of the best false links, that are chosen and so missing as decoys [tuned]
    decoy_shares: tuple[float, ...] = 0.04, 0.22  # the least share, if all units are linked and if none is [tuned]
    decoy_steps: int = 30  # the most refinements of the estimate [cost]

    # Quotations, by their evidence in bits
    least_stretch: float = 8.0  # of a candidate that is measured further [cost]
    strong_stretch: float = 20.0  # of a link whose neighbours are measured too [cost]
    chance_stretch: float = 10.0  # what any neighbour or rival may have [tuned]
    most_from_others: float = 30.0  # that neighbours or a rival count with; a saying may be quoted often [tuned]
    neighbour_share: float = 0.45  # of what its neighbours have beyond chance, that a link gains [tuned]
    rival_rank: int = 3  # the sources that a target may fit, before the next is a rival [tuned]
    rival_share: float = 0.7  # of that rival's evidence, that a link loses [tuned]
    decoy_run: int = 4  # words in a row that a decoy takes from a target [tuned]
    decoy_units: tuple[int, int] = 300, 8000  # the fewest decoys, and the most [cost]
    false_quotations: float = 0.05  # of the linked targets, that the decoys let be false [tuned]
    copied_share: float = 0.55  # of the shorter unit's bits, that a copy saves, whatever the decoys do [tuned]
    stray_decoys: int = 5  # the best ones, that never set the level: they may hold a piece of a quotation [tuned]
    topic_margin: float = 11.0  # above that level, since texts on one subject share more than decoys do [tuned]

    # Texts that are known by their n-grams
    whole_order: float = 0.2  # of the counts of the commonest length, that any other needs to be in a table [tuned]
    sure_ngram: float = 30.0  # expected uses, above which an n-gram's presence says nothing [cost]
    chance_weights: tuple[float, ...] = -1.5, -0.3, -0.2, 0.3, 0.4, 0.7, 1.0, 0.5  # the prior; see ngrams.py [tuned]
    chance_strength: float = 100.0  # the precision of that prior [tuned]
    survival: tuple[float, float] = 0.4, 0.97  # the bounds of the share of its n-grams that re-use keeps [tuned]
    overlap_share: float = 0.7  # of their evidence that n-grams count with, since they overlap [tuned]
    rare_reuse: tuple[float, float] = 0.3, 10.0  # re-used units and all units, that are added to those seen [tuned]
    mixture_steps: int = 50  # of expectation and maximisation [cost]

    # Pairing by id, and its check by the similarity of sketches
    all_pairs: int = 32  # the most versions that are all compared with each other, each pair with a codebook [cost]
    max_hubs: int = 3  # that more versions are compared with, unless some would then be compared with none [cost]
    shortest_gap: int = 100  # passages in a row that one version lacks, to be a gap and no omission [tuned]
    sketch_characters: int = 800  # of a passage; more would set every bit [tuned]
    low_similarity: float = 0.3  # of the way from chance to the better pairs; two in a row below it are doubted [tuned]
    alike: float = 0.5  # a similarity that is never low, even where all passages resemble each other [tuned]
    min_lead: float = 0.06  # of pairs over their neighbours, below which letters tell nothing [tuned]
    lengths_agree: float = 0.75  # the correlation of lengths that bears the ids out where letters tell nothing [tuned]
    min_lengths: int = 20  # pairs that this correlation needs [tuned]
    better_neighbour: float = 0.15  # by which a neighbour must be more alike, to raise a doubt [tuned]
    moved_characters: int = 25  # that must seem to have crossed into the next passage, to raise a doubt [tuned]
    moved_share: float = 0.25  # the same as a share of the two sources' mean length; both must hold [tuned]
    doubt_reach: int = 1  # pairs on each side of a doubtful one that may be paired again too [tuned]
    min_shifted: int = 3  # single pairs that must have changed, to count as a shift [tuned]
    shift_reach: int = 10  # pairs around a shift, that are looked at again [tuned]
    longest_repaired: int = 20_000  # characters of a side; scoring takes time with the square of this [cost]
    min_examples: int = 300  # sure pairs to learn from: as many as are in doubt, but about so many at least [tuned]
    max_examples: int = 3000  # and so many at most [cost]
    longest_example: int = 1000  # characters of an example's source [cost]
    poor_pair: float = 0.75  # of the median similarity, below which a pair is tried against others [tuned]
    max_tried: int = 1000  # poor pairs, the poorest first; this takes time with its square [cost]
    exchange_similarity: float = 0.25  # the least, of a passage and the partner that it moves to [tuned]
    exchange_gain: float = 0.15  # by which that must exceed the similarity of both pairs that it breaks [tuned]
    copy_similarity: float = 0.8  # so alike that a passage moves even if nothing takes its place [tuned]

    # Pairing by content: seeds
    seed_share: float = 0.12  # of its bits, that any seed must save [tuned]
    context_weight: float = 0.5  # of its neighbours' shares, that a seed gains [tuned]
    same_id: float = 0.15  # what its share gains if its units have one id [tuned]
    min_context: float = 0.15  # the share that one of its neighbours needs, to hold a seed [tuned]
    held_share: float = 0.6  # what the shares of a held seed and both its neighbours must add up to [tuned]
    alone: float = 0.4  # share of a seed whose neighbours do not match [tuned]
    alone_in_reuse: float = 0.15  # the same inside a re-used passage [tuned]
    bits_alone: float = 5.0  # times `alone` and the bits that name a pair: the least that such a seed saves [tuned]
    shortest_run: int = 4  # seeds that make a run of their own, out of the order of the whole [tuned]
    widest_step: int = 4  # the most units from one seed of a run to the next [tuned]

    # Their growth, by the bits that a step must save in each direction
    take_in: float = 1.0  # to take in a neighbour [tuned]
    take_in_with_ids: float = 6.0  # the same where ids speak against it [tuned]
    join: float = 8.0  # to join two blocks [tuned]
    join_with_ids: float = 20.0  # the same where ids speak against it [tuned]
    second_unit: float = 10.0  # more, to take in two neighbours at once [tuned]
    new_block: float = 2.0  # to start a block [tuned]
    skip: float = 2.5  # more, for each unit that it leaves out [tuned]
    growth_reach: int = 4  # units from a block within which a new one may start [tuned]
    block_share: float = 0.06  # of its bits, that any block must save [tuned]
    block_words: int = 500  # the most on a side of a block [cost]
    growth_steps: int = 200  # the most rounds of growing [cost]
    widest_hole: int = 3  # units on a side that are paired by their place alone [tuned]

    # Running text
    longest_whole: int = 250  # characters of a passage that is not cut into sentences [tuned]
    longest_with_id: int = 1000  # the same for one with an id, which is the user's own unit [tuned]
    shared_of_shorter: float = 0.4  # of its characters, that editions have in common [tuned]
    shared_of_longer: float = 0.1  # the same for the longer text [tuned]
    litany_similarity: float = 0.3  # of the sketches of sentences in the same place, to learn from them [tuned]

    # Collections
    many_documents: int = 3  # that have a unit at their head or foot, for it to be boilerplate [tuned]
    own_words: int = 2  # shared words that each other word there needs beside it [tuned]
    everywhere: float = 0.75  # of the works, that have a unit anywhere, for it to be boilerplate [tuned]
    fewest_everywhere: int = 10  # and so many at least [tuned]
    least_body: float = 0.1  # of its words, that a document needs beside its boilerplate [tuned]
    sampled_units: int = 8  # of a document, that ask for their like, at least [cost]
    widest_stride: int = 8  # the most units from one of them to the next [cost]
    survey_rounds: int = 3  # of asking and learning [cost]
    learned_links: int = 20_000  # about the most that a round learns from [cost]
    voting_share: float = 0.15  # of the shorter unit's bits, that a link saves to vote for its document [tuned]
    votes: float = 0.3  # of a document's sampled units, that must vote for another, to pair the two whole [cost]
    best_voted: int = 3  # documents that one without enough votes is paired with [cost]
    copy_share: float = 0.6  # of its bits, that a link saves if it is hardly more than a copy [tuned]
    nearest_in_edition: int = 2  # candidates for each unit [cost]
    edition_shares: tuple[float, float] = 0.3, 0.6  # of the longer and the shorter, that editions share [tuned]
    group_shares: tuple[float, float] = 0.75, 0.97  # the same for two groups of editions [tuned]
    several_editions: int = 3  # that make such a group [tuned]
    cutting_bits: float = 2.5  # taken from each word of a stretch, so that no weak match lengthens it [tuned]
    taken_share: float = 0.34  # of a stretch, that earlier sources have taken, for it to be dropped [tuned]
    near_sign: int = 2  # the most words by which the end of a stretch moves to a sign [tuned]

    # Re-used passages
    stem_letters: int = 5  # of a word [Kümmel and Potthast]
    ngram: int = 3  # stems that make a point [Kümmel and Potthast]
    stop_share: float = 0.003  # of the text: a commoner word is left out [tuned]
    stop_count: int = 5  # uses up to which no word is left out [tuned]
    max_repeats: int = 25  # points that one n-gram may give; more make it a formula [tuned]
    near_radius: int = 6  # of the first clustering, in stems [tuned]
    near_points: int = 2  # the fewest in one of its clusters [tuned]
    far_radius: int = 20  # of the second clustering [tuned]
    far_points: int = 4  # the fewest in one of its clusters, and the stems that it must span [tuned]
    quotation_share: float = 0.25  # of its bits, that a sentence must save to be linked without any cluster [tuned]
    beyond_chance: float = 22.0  # bits that it must save, beyond those that name the pair [tuned]
    edge_reach: int = 16  # the end of a passage moves by fewer words than this [tuned]
    edge_skew: int = 4  # words by which that move may differ between the texts [tuned]
    at_sign: float = 4.0  # bits in favour of an end at a sign [tuned]
    per_word: float = 0.2  # bits against each word by which an end moves [tuned]


MATCH = MatchThresholds()

MATCH_MODEL = ALIGNMENT._replace(
    same_word=0.6,  # the first links rest on the prior alone, so it is bolder than the aligner's [tuned]
    alike=0.4,  # bolder for the same reason [tuned]
    similarity_slope=7,  # bolder for the same reason [tuned]
    reversed_share=0.0,  # a wrong link is not to vouch for its reverse [tuned]
)
