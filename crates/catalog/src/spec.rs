//! A design as flags and files name it.

use serde::{Deserialize, Serialize};

use crate::design::Architecture;
use crate::{Design, Error, Variant};

/// Everything about a design but its modulus capacity. Manifests store it, so its names are fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "arch", rename_all = "kebab-case")]
pub enum Spec {
    /// The word-serial processor.
    Serial {
        /// Its controller.
        variant: Controller,
        /// Its word size.
        s: usize,
    },
    /// The carry-save bit slices.
    CarrySave,
    /// The systolic array.
    Systolic,
}

/// A [`Variant`] by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Controller {
    Saggese,
    Cilardo,
}

impl Spec {
    /// The spec of `design`.
    pub fn of(design: &Design) -> Self {
        match design.0 {
            Architecture::Serial(config) => Self::Serial {
                variant: if config.variant == Variant::Cilardo {
                    Controller::Cilardo
                } else {
                    Controller::Saggese
                },
                s: config.word_bits,
            },
            Architecture::CarrySave(_) => Self::CarrySave,
            Architecture::Systolic(_) => Self::Systolic,
        }
    }

    /// The design with K = `bits`.
    pub fn build(self, bits: usize) -> Result<Design, Error> {
        match self {
            Self::Serial { variant: Controller::Saggese, s } => {
                Design::serial(bits, s, Variant::Saggese)
            }
            Self::Serial { variant: Controller::Cilardo, s } => {
                Design::serial(bits, s, Variant::Cilardo)
            }
            Self::CarrySave => Design::carry_save(bits),
            Self::Systolic => Design::systolic(bits),
        }
    }

    /// The loop adds B shifted up by this many bits, and runs as many iterations more than log₂R.
    pub fn multiplicand_shift(self) -> usize {
        if self == Self::CarrySave { 2 } else { 1 }
    }

    /// The word that the design's corner cases depend on, if it works in words.
    pub fn word_bits(self) -> Option<usize> {
        match self {
            Self::Serial { s, .. } => Some(s),
            Self::CarrySave => None,
            Self::Systolic => Some(cryptosim_systolic::UNIT_BITS),
        }
    }
}
