import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ncm.core.graphs import chain_links, components, heaviest_chain
from ncm.core.kernels import leaf

PLACES = st.integers(0, 12)
compiled_chain = leaf(chain_links)


def quadratic_chain(items, follows):
    """Weigh the heaviest chain of (item, weight), by trying each forerunner for each."""
    totals = []
    for item, weight in items:
        before = (total for (other, _), total in zip(items, totals, strict=False) if follows(other, item))
        totals.append(weight + max(before, default=0))
    return max(totals, default=0)


def rises(first, second):
    return first[0] < second[0] and first[1] < second[1]


@given(st.dictionaries(st.tuples(PLACES, PLACES), st.integers(1, 9)))
def test_a_chain_of_points_is_as_heavy_as_any(weights):
    chain = heaviest_chain(weights)
    assert all(map(rises, chain, chain[1:]))
    assert sum(map(weights.get, chain)) == quadratic_chain(sorted(weights.items()), rises)


@given(st.lists(st.tuples(PLACES, st.integers(1, 3), st.integers(1, 9)), min_size=1))
def test_a_compiled_chain_of_spans_is_as_heavy_as_any(links):
    starts, lengths, weights = np.array(links).T
    ends, previous = starts + lengths, np.empty(len(links), np.int64)
    last, chain = compiled_chain(starts, ends, weights, np.zeros(16), np.full(16, -1), previous), []
    while last >= 0:
        chain.insert(0, last)
        last = previous[last]
    assert (ends[chain[:-1]] <= starts[chain[1:]]).all() and chain == sorted(chain)
    assert weights[chain].sum() == quadratic_chain([*enumerate(weights)], lambda a, b: ends[a] <= starts[b])


@given(st.lists(st.tuples(PLACES, PLACES)))
def test_nodes_share_a_component_if_a_path_joins_them(edges):
    nodes, others = np.array(edges, np.int64).reshape(-1, 2).T
    near = np.eye(13, dtype=bool)
    near[nodes, others] = near[others, nodes] = True
    labels = components(nodes, others, 13)
    assert ((labels[:, None] == labels) == np.linalg.matrix_power(near, 13)).all()
