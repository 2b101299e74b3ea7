"""The columns that describe a pair of words. Each module explains its own, and `evidence` weighs them."""

_FORMS = """likeness stem ending ending_stems ending_share ending_lemmas beginning beginning_stems beginning_lemmas
    is_listed_form is_within_reach"""
NUMBERS = f"""closeness distance consonants regularity least_regularity
    uses old_before old_after new_before new_after words respelt freedom usual rival coverage is_foreign shared_senses
    {_FORMS} written_{" written_".join(_FORMS.split())}
    standard_consonants things lemma_places reverse_places lemma_share commoner shared_partners"""
FLAGS = """same_letters is_unmarked same_start same_end is_nested are_ideographs has_lost_stroke has_older_ending
    old_known new_known are_vouched_for same_lemma is_across is_name old_grammatical new_grammatical
    is_updated same_update is_cut spells_other are_lemmatised same_sense have_senses is_archaic has_firm_relation"""
TEXTS = "lemma relation relation_reason"
TYPES = dict.fromkeys(NUMBERS.split(), "float32") | dict.fromkeys(FLAGS.split(), "bool")
TYPES |= dict.fromkeys([*TEXTS.split(), "exact", "exact_reason"], "str")
