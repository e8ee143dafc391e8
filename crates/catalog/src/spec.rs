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
        }
    }

    /// The word that the design's corner cases depend on, if it works in words.
    pub fn word_bits(self) -> Option<usize> {
        match self {
            Self::Serial { s, .. } => Some(s),
        }
    }
}
