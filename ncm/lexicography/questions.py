"""Ask first about the pairs where an answer is worth most: doubtful ones, at many places, of weighty concepts."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from ncm.core.arrays import Floats, Ints, batches, owners
from ncm.core.matrices import cells_of, count_matrix
from ncm.core.strings import looked_up, rows_in
from ncm.lexicography.concordance import WIDTH
from ncm.lexicon.concepts import CONTENT_ROLES, weigh_concepts
from ncm.store.occurrences import best_of, occurrences, with_texts
from ncm.store.reader import Store
from ncm.text.columns import IDS, SPANS
from ncm.text.sections import divide
from ncm.variants.examples import in_context
from ncm.variants.lemmas import ONE_WORD
from ncm.variants.listing import is_listed
from ncm.variants.review.questions import BLANK, Question
from ncm.variants.thresholds import VARIANTS

_BATCH_SIZE = 200  # questions that are looked up together


def ranked(store: Store) -> pd.DataFrame:
    """List the candidates without a verdict by their `worth`, each with the occurrence that vouches best for it."""
    table = store.candidates[(store.candidates["verdict"] == "") & (store.candidates["count"] > 0)]
    is_in, confidence, sureness = is_listed(table), table["confidence"], table["class_probability"].fillna(1.0)
    doubt = confidence.mask(is_in, 1 - confidence * sureness)
    is_single = ~(table["source"] + table["target"]).str.contains(" ")
    asks_sameness = is_single & (table["type"].isin([*ONE_WORD, "archaic-word"]) | (sureness < VARIANTS.sure_class))
    table = table.assign(doubt=doubt, asks_sameness=asks_sameness)[doubt >= VARIANTS.min_doubt]
    weights, best = _weigh(store, table)
    places, weights = table["count"] ** VARIANTS.places_power, VARIANTS.least_weight + np.sqrt(weights)
    table = table.assign(worth=table["doubt"] * places * weights)
    return table.join(best.set_index("candidate"), how="inner").sort_values("worth", ascending=False, kind="stable")


def questions(store: Store, pairs: pd.DataFrame) -> Iterator[Question]:
    """Make a question of each of some `ranked` pairs, in their order."""
    gaps = pairs[~pairs["asks_sameness"]]
    for batch in batches(len(pairs), _BATCH_SIZE):
        rivals = gaps[rows_in(gaps["source"], pairs["source"][batch]) >= 0].groupby("source")["target"].agg(list)
        for row in _with_contexts(store, pairs[batch]).to_dict("records"):
            source, target = row["source"], row["target"]
            others = [own for own in rivals.get(source, ()) if own != target][: VARIANTS.rivals]
            yield Question(
                source,
                target,
                row["type"],
                row["count"],
                store.lexicon["role"].get(source) in ("grammatical", "negation"),
                f"{row['source_version']} {row['source_id']}",
                f"{row['target_version']} {row['target_id']}",
                row["source_context"],
                row["target_context" if row["asks_sameness"] else "gap"],
                () if row["asks_sameness"] else (*sorted([target, *others]),),
            )


def _with_contexts(store: Store, pairs: pd.DataFrame) -> pd.DataFrame:
    parts = [
        own.assign(
            source_context=in_context(tokens, texts, source, WIDTH).tolist(),
            target_context=in_context(tokens, texts, target, WIDTH).tolist(),
            gap=in_context(tokens, texts, target, WIDTH, BLANK).tolist(),
        )
        for own, tokens, texts, source, target in with_texts(store, pairs.sort_values("pair"))
    ]
    return store.with_versions(pd.concat(parts).loc[pairs.index])


def _weigh(store: Store, pairs: pd.DataFrame) -> tuple[Floats, pd.DataFrame]:
    """Give each pair the mean weight, at its places, of its weightiest lemma. Find its best occurrence on the way."""
    numbers, sections = divide(store.tables.frame("pairs", ["comparison", *IDS, "source_words", "target_words"]))
    parts, lexicon = sections["part"].to_numpy()[numbers], store.lexicon
    lemmas, names = pd.factorize(looked_up(lexicon.index, store.lemmas))
    lemmas = np.where(lexicon["role"].isin(CONTENT_ROLES), lemmas, -1)
    weights = weigh_concepts(_lemma_counts(store, parts, lemmas, len(names)), names, store.language().thesaurus)
    words = (pairs["source"] + " " + pairs["target"]).str.lower().str.split().explode()
    held = pd.DataFrame({"candidate": words.index, "lemma": np.append(lemmas, -1)[rows_in(words, lexicon.index)]})
    seen, best = [], []
    for found in occurrences(store, pairs.index, *SPANS):
        seen.append(found.assign(part=parts[found["pair"]]).value_counts(["candidate", "part"], sort=False))
        best.append(best_of(found))
    uses = pd.concat(seen).groupby(["candidate", "part"]).sum().reset_index()
    cells = uses.merge(held[held["lemma"] >= 0])
    cells["weight"] = cells["count"] * cells_of(weights, cells["part"].to_numpy(), cells["lemma"].to_numpy())
    sums = cells.groupby(["candidate", "lemma"])["weight"].sum().groupby("candidate").max()
    means = (sums / uses.groupby("candidate")["count"].sum()).reindex(pairs.index).fillna(0.0)
    return means.to_numpy(), best_of(pd.concat(best))


def _lemma_counts(store: Store, parts: Ints, lemmas: Ints, size: int) -> sparse.csr_array:
    """Count each lemma in each part of the text, from the `parts` of the pairs and the `lemmas` of the keys."""
    counts = sparse.csr_array((parts.max() + 1, size))
    for rows in store.by_shard():
        tokens = store.pair_tokens(rows).tokens
        own, holders = lemmas[store.forms.table.keys[tokens.forms]], parts[rows][owners(tokens.offsets) // 2]
        counts += count_matrix(holders[own >= 0], own[own >= 0], counts.shape)
    return counts
