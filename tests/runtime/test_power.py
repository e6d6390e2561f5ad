"""The implementation of `pow` that Windows targets use, run on this system against exact arithmetic."""

import math
import random
from decimal import Context, Decimal
from fractions import Fraction

import pytest
from machine import load

from jsvm.core_compiler.library import CoreLibrary

PRECISE = Context(prec=50)
MAX_ERROR_IN_ULPS = Decimal("0.52")


@pytest.fixture(scope="module")
def compute_power():
    return load(CoreLibrary("windows", "x86_64").get_function("mathPow"))


def test_powers_of_ten_equal_their_literals(compute_power):
    assert [n for n in range(-330, 312) if compute_power(10, n) != float(f"1e{n}")] == []


def test_representable_results_are_exact(compute_power):
    cases = [(base, n) for base in range(-60, 61) for n in range(1, 60) if abs(base**n) < 2**53]
    cases += [(base, n) for base in (0.5, 2, -2) for n in range(-1023, 1024)]
    assert [(base, n) for base, n in cases if compute_power(base, n) != Fraction(base) ** n] == []


def test_error_is_little_over_half_an_ulp(compute_power):
    generator = random.Random(1)
    for _ in range(5000):
        base = generator.choice([generator.uniform(0.5, 2), math.exp(generator.uniform(-740, 700))])
        exponent = generator.choice([generator.uniform(-745, 709), generator.uniform(-5, 5)]) / math.log(base)
        result = compute_power(base, exponent)
        error = abs(Decimal(result) - PRECISE.power(PRECISE.plus(Decimal(base)), Decimal(exponent)))
        assert error / Decimal(math.ulp(result)) <= MAX_ERROR_IN_ULPS, (base, exponent)


@pytest.mark.parametrize(
    ("base", "exponent", "expected"),
    [
        (math.nan, 0, 1.0),
        (1, math.nan, math.nan),
        (-1, math.inf, math.nan),
        (-1, 1e308, 1.0),
        (-8, 1 / 3, math.nan),
        (-0.0, -3, -math.inf),
        (-0.0, 0.5, 0.0),
        (-math.inf, 0.5, math.inf),
        (-math.inf, -3, -0.0),
        (-math.inf, 1.5, math.inf),
        (-0.5, -math.inf, math.inf),
        (-3, 1001, -math.inf),
        (1.5, -1e300, 0.0),
        (2, -1074, 5e-324),
        (5e-324, 1, 5e-324),
    ],
)
def test_special_values(compute_power, base, exponent, expected):
    assert repr(compute_power(base, exponent)) == repr(expected)
