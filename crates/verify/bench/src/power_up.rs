//! What a core's registers hold before anything sets them.
//!
//! Four states are not enough to find a register that lacks its reset: an `if` on x takes its `else`,
//! and a `case` its `default`. So a core is also run with values in place of x.

use std::fmt;
use std::str::FromStr;

/// What stands in each bit that would be unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PowerUp {
    /// It stays unknown. Verilator has no such bits, and takes random state 1 for this.
    #[default]
    Unknown,
    /// 0.
    Zeros,
    /// 1.
    Ones,
    /// A random bit, from this seed.
    Random(u32),
}

impl PowerUp {
    /// Seeds go no higher.
    const LAST_SEED: u32 = 1_000_000_000;

    /// The random state that has this `number`, from 0.
    pub fn numbered(number: usize) -> Self {
        Self::Random((number % Self::LAST_SEED as usize) as u32 + 1)
    }

    /// The state of `seed`, and the first one, which a search compares it with.
    pub fn against(seed: u32) -> Vec<Self> {
        vec![Self::Random(seed), if seed == 1 { Self::Zeros } else { Self::Random(1) }]
    }
}

impl fmt::Display for PowerUp {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => out.write_str("x"),
            Self::Zeros => out.write_str("zeros"),
            Self::Ones => out.write_str("ones"),
            Self::Random(seed) => seed.fmt(out),
        }
    }
}

impl FromStr for PowerUp {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_ascii_lowercase();
        let named =
            [Self::Unknown, Self::Zeros, Self::Ones].into_iter().find(|it| it.to_string() == text);
        let seed = text.parse().ok().filter(|seed| (1..=Self::LAST_SEED).contains(seed));
        named.or(seed.map(Self::Random)).ok_or("write x, zeros, ones, or a seed from 1 to 10^9")
    }
}
