"""Einsum's order of products changes no exact result, and avoids huge partial ones."""

import functools
import itertools
import string

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import foothill as fh

LETTERS = string.ascii_letters


@pytest.mark.parametrize("count", [3, 5, 8, 9, 14])
def test_any_network_agrees_with_numpy(count):
    random = np.random.default_rng(count)
    for _ in range(60):
        sizes = dict(zip("abcdefg", random.integers(1, 4, 7), strict=True))
        terms = ["".join(random.choice([*sizes], random.integers(4))) for _ in range(count)]
        used = sorted(set("".join(terms)))
        equation = ",".join(terms) + "->" + "".join(random.permutation(used)[: random.integers(4)])
        arrays = []
        for term in terms:
            own = {c: sizes[c] if random.random() < 0.9 else 1 for c in term}
            arrays.append(random.choice([-2, -1, 1, 3], [own[c] for c in term]))
        expected = np.einsum(equation, *arrays)
        assert_array_equal(fh.einsum(equation, *arrays), expected, equation)
        floats = [x.astype(float) for x in arrays]
        assert_array_equal(fh.einsum(equation, *floats), expected, equation)


@pytest.mark.parametrize("count", [5, 8, 9, 40])
def test_a_shuffled_chain_of_matrices(count):
    """From left to right, the second step would already need 80 GB."""
    random = np.random.default_rng(count)
    matrices = [np.eye(47)[random.permutation(47)] for _ in range(count)]
    order = [*range(0, count, 2), *range(1, count, 2)]
    equation = ",".join(LETTERS[i : i + 2] for i in order) + f"->a{LETTERS[count]}"
    result = fh.einsum(equation, *(matrices[i] for i in order))
    assert_array_equal(result, functools.reduce(np.matmul, matrices))


def test_as_many_operands_as_an_equation_has_room_for():
    letters = LETTERS[:32] * 64
    result = fh.einsum(",".join(letters), *[np.array([1.0, -1.0])] * len(letters))
    assert result == 2**32


def test_a_network_with_no_order_within_the_rank_is_refused():
    pairs = list(itertools.combinations(LETTERS[:12], 2))
    with pytest.raises(ValueError, match="each keep at most 8 axes"):
        fh.einsum(",".join(map("".join, pairs)), *[np.ones((2, 2))] * len(pairs))


def test_partial_results_of_half_types_are_not_rounded():
    a, b = np.float16([1025, 300]), np.float16([3, 300])
    c = np.float16([1 / 3, 1 / 256])
    exact = a.astype(float) * b * c
    assert_array_equal(fh.einsum("i,i,i->i", a, b, c), exact.astype("float16"), strict=True)
