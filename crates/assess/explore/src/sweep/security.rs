//! The keys that are as hard to break as each other, by NIST's SP 800-57, part 1, table 2.

/// A level of security, and its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    /// The best known attack takes about 2 to this power steps.
    pub bits: usize,
    pub(super) rsa_bits: usize,
    /// A built-in curve.
    pub(super) curve: &'static str,
    pub(super) has_25519: bool,
}

const fn level(bits: usize, rsa_bits: usize, curve: &'static str) -> Level {
    Level { bits, rsa_bits, curve, has_25519: bits == 128 }
}

pub(super) const LEVELS: [(&str, Level); 4] = [
    ("112", level(112, 2048, "P-224")),
    ("128", level(128, 3072, "P-256")),
    ("192", level(192, 7680, "P-384")),
    ("256", level(256, 15360, "P-521")),
];
