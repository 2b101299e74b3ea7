import os
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncm.core.hashing import look_up_all, mix_all, table_of, tally
from ncm.core.strings import substrings

KEYS = st.integers(0, 20) | st.integers(0, 2**63 - 1)


def test_a_tally_that_outgrows_its_table_keeps_the_order_of_first_appearance():
    keys = np.random.default_rng(0).integers(0, 20_000, 50_000) << 32
    counted = tally(keys)
    assert list(zip(counted.keys.tolist(), counted.sums.tolist(), strict=True)) == list(Counter(keys.tolist()).items())


@given(st.dictionaries(KEYS, st.floats(1, 9)), st.lists(KEYS))
def test_a_table_answers_as_a_dict_does(known, others):
    table = table_of(np.array(list(known), np.int64), np.array(list(known.values()), np.float64))
    asked = [*known, *others]
    assert look_up_all(table, np.array(asked, np.int64)).tolist() == [known.get(key, 0) for key in asked]


@given(st.lists(st.tuples(st.text(), st.integers(0, 9), st.integers(0, 9))))
def test_substrings_count_code_points(rows):
    texts = pa.array(["cut off", *(text for text, _, _ in rows)]).slice(1)
    starts = np.array([min(start, len(text)) for text, start, _ in rows], np.int64)
    ends = np.array([min(start + length, len(text)) for text, start, length in rows], np.int64)
    expected = [text[start : start + length] for text, start, length in rows]
    assert substrings(texts, np.arange(len(rows)), starts, ends).to_pylist() == expected


@pytest.mark.skipif(not os.environ.get("NUMBA_BOUNDSCHECK"), reason="`make test` turns bounds checks on")
def test_a_kernel_that_reads_past_an_array_fails():
    with pytest.raises(IndexError):
        mix_all(np.arange(3), np.arange(2))
