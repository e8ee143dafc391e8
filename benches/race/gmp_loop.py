"""The script that a user would write: a base, an exponent and a modulus in, their power out."""

import sys

from gmpy2 import mpz, powmod  # type: ignore[import-not-found, import-untyped, unused-ignore]

for line in sys.stdin:
    base, exponent, modulus = (mpz(word, 16) for word in line.split())
    print(powmod(base, exponent, modulus).digits(16))
