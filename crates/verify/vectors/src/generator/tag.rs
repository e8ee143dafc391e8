//! The tags that say how a case was made, and those of the cases that many cores do not take.

/// A vector's first tag is one of these two: a recipe or the user chose it, or it was drawn.
pub(crate) const DIRECTED: &str = "directed";
pub(crate) const RANDOM: &str = "random";

/// The tag of a case that a generator did not choose.
pub const GIVEN: &str = "given";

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

/// `tags`, and then [`OUT_OF_DOMAIN`] if one of them brings it and `counts`.
pub(super) fn with_domain(
    mut tags: Vec<&'static str>,
    counts: impl Fn(&str) -> bool,
) -> Vec<&'static str> {
    if tags.iter().any(|tag| DOMAIN_BREAKERS.contains(tag) && counts(tag)) {
        tags.push(OUT_OF_DOMAIN);
    }
    tags
}
