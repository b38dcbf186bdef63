"""What counts as a miss, on values that are worked out by hand."""

import ml_dtypes
import numpy as np
import pytest
from numpy import inf, nan

from foothill._cases.comparison import compare, stated_tolerance
from foothill._cases.model import Tolerance

LOOSE = Tolerance(absolute=1e30, relative=1, share=0.99)


@pytest.mark.parametrize(
    ("got", "expected", "tolerance", "misses"),
    [
        (np.float32([1.5, 1.75]), [1, 1], Tolerance(absolute=0.5), 1),
        (np.float32([150, 1.75, 0]), [100, 1, 0], Tolerance(relative=0.5), 1),
        (np.float32([4, 4.5]), [2, 2], Tolerance(absolute=1, relative=0.5), 1),
        (np.float32([1 + 2**-23, 1 + 2**-22]), [1, 1], Tolerance(ulp=1), 1),
        (np.float32([1]), [1 + 0.4 * 2**-23], Tolerance(ulp=0.3), 1),
        (np.float64([1 + 2**-52, 1 + 2**-51]), [1, 1], Tolerance(ulp=1), 1),
        (np.array([1 + 2**-7, 1 + 2**-6], ml_dtypes.bfloat16), [1, 1], Tolerance(ulp=1), 1),
        (np.array([1, 2], ml_dtypes.bfloat16), [1.001, 2.1], Tolerance(), 1),
        (np.float16([1000, inf]), [1000.1, 70000], Tolerance(), 0),
        (np.float32([nan, inf, -inf, -0.0]), [nan, inf, -inf, 0], Tolerance(), 0),
        (np.float32([nan, inf, -inf]), [nan, inf, -inf], Tolerance(ulp=0), 0),
        (np.complex64([1000 + 1j, 2 + 2j]), [1000 + 2j, 1 + 1j], Tolerance(relative=0.1), 2),
        (np.complex64([0.75 + 0.75j]), [0], Tolerance(absolute=0.8), 0),
        (np.int64([2**62 + 1, -(2**63)]), [2**62, -(2**63)], Tolerance(), 1),
        (np.uint8([0, 5]), np.uint8([255, 6]), Tolerance(absolute=1), 1),
        (np.array([True, False]), [True, True], Tolerance(), 1),
    ],
)
def test_misses(got, expected, tolerance, misses):
    compared = compare("z", got, np.array(expected), tolerance)
    assert (compared.misses, compared.passed) == (misses, not misses)


@pytest.mark.parametrize("tolerance", [LOOSE, Tolerance(ulp=1e3, share=0.99)])
@pytest.mark.parametrize(("got", "expected"), [(nan, 1), (1, nan), (inf, 1), (1, inf), (inf, -inf)])
def test_nothing_excuses_a_wrong_nan_or_infinity(tolerance, got, expected):
    compared = compare("z", np.float32([5, got, 0]), np.array([5.0001, expected, 0]), tolerance)
    assert (compared.passed, compared.not_finite, compared.worst.index) == (False, 1, (1,))


@pytest.mark.parametrize(("wrong", "passed"), [(29, True), (30, False)])
def test_the_share_is_exact(wrong, passed):
    got = np.float32(np.arange(100) < wrong)
    assert compare("z", got, np.zeros(100), Tolerance(share=0.29)).passed == passed


def test_the_worst_is_the_furthest_out_of_its_tolerance():
    expected = np.full((3, 50_000), 1000 + 1j)
    got = expected.astype(np.complex64)
    got[0, 7] += 5
    got[2, 9] += 0.5j
    worst = compare("z", got, expected, Tolerance(relative=0.01)).worst
    assert (worst.index, worst.part, worst.got, worst.error) == ((2, 9), "imaginary", "1.5", 0.5)
    assert compare("z", got, expected, Tolerance(absolute=1)).worst.index == (0, 7)


def test_integers_are_exact_unless_their_own_tolerance_says_otherwise():
    assert stated_tolerance("int32", None, LOOSE) == Tolerance()
    assert (
        stated_tolerance("int32", LOOSE, None) == stated_tolerance("float16", None, LOOSE) == LOOSE
    )
