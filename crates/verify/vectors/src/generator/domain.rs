//! The cases that many cores do not take.

/// The tag of every case that some cores do not take.
pub const OUT_OF_DOMAIN: &str = "out-of-domain";

pub(super) const EVEN_MODULUS: &str = "even-modulus";

/// The tags that bring [`OUT_OF_DOMAIN`] with them.
// A released generator's tags must neither join this list nor leave it.
pub const DOMAIN_BREAKERS: [&str; 13] = [
    "modulus-short",
    "operand-unreduced",
    "exponent-zero",
    "exponent-long",
    "scalar-zero",
    "scalar-unreduced",
    "point-infinity",
    "second-infinity",
    EVEN_MODULUS,
    "coordinate-unreduced",
    "operand-wide",
    "no-inverse",
    "primes-long",
];
