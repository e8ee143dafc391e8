//! The values that a comparison shows side by side.

use std::fmt;

use cryptosim_waves::diff::Value;
use serde::{Serialize, Serializer};

/// A value in hexadecimal, with `x` for a digit that is not wholly known. It is displayed at its
/// full width, and JSON has it without leading zeros.
#[derive(Clone, Debug)]
pub struct Digits {
    value: Value,
    width: usize,
}

impl Digits {
    pub(super) fn new(value: &Value, width: usize) -> Self {
        Self { value: value.clone(), width }
    }

    /// The bits in which the two differ, lowest first.
    pub(super) fn differences(&self, other: &Self) -> Vec<usize> {
        (0..self.width).filter(|&bit| self.value.differs_at(&other.value, bit)).collect()
    }
}

impl fmt::Display for Digits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.value.hex(self.width))
    }
}

impl Serialize for Digits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&format!("{:0>1}", self.to_string().trim_start_matches('0')))
    }
}
