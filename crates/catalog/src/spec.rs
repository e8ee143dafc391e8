//! A design as flags and files name it.

use serde::{Deserialize, Serialize};

use crate::design::Architecture;
use crate::ecc::{self, Algorithm, Memory};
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
    /// The systolic array. What is as in the plain one is left out of a file.
    Systolic {
        /// Its radix.
        #[serde(default = "is::<2>", skip_serializing_if = "equals::<2>")]
        radix: usize,
        /// The exponent bits for each multiplication.
        #[serde(default = "is::<1>", skip_serializing_if = "equals::<1>")]
        window: usize,
        /// How many arrays.
        #[serde(default = "is::<1>", skip_serializing_if = "equals::<1>")]
        arrays: usize,
    },
    /// The elliptic-curve processor.
    Ecc {
        /// How many multipliers.
        multipliers: usize,
        /// Where the operands live.
        memory: Memory,
        /// How its controller multiplies a point.
        algorithm: Algorithm,
    },
}

fn is<const N: usize>() -> usize {
    N
}

fn equals<const N: usize>(value: &usize) -> bool {
    *value == N
}

/// A [`Variant`] by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Controller {
    Saggese,
    Cilardo,
}

/// The words of `--variant`, the default first.
pub const VARIANTS: [(&str, Controller); 2] =
    [("saggese", Controller::Saggese), ("cilardo", Controller::Cilardo)];

/// The words of `--algorithm`, the default first.
pub const ALGORITHMS: [(&str, Algorithm); 2] =
    [("lim-lee", Algorithm::LimLee), ("ladder", Algorithm::Ladder)];

/// S, unless the user says otherwise.
pub const USUAL_WORD_BITS: usize = 64;

/// The multipliers of the paper's prototype.
pub const USUAL_MULTIPLIERS: usize = 2;

impl Spec {
    /// The array that its authors built.
    pub(crate) const PLAIN_ARRAY: Self = Self::Systolic { radix: 2, window: 1, arrays: 1 };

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
            Architecture::Systolic(_) => Self::PLAIN_ARRAY,
            Architecture::Faster(it) => {
                Self::Systolic { radix: 1 << it.digit_bits, window: it.window, arrays: it.arrays }
            }
        }
    }

    /// The value of `--arch`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Serial { .. } => "serial",
            Self::CarrySave => "carry-save",
            Self::Systolic { .. } => "systolic",
            Self::Ecc { .. } => ecc::NAME,
        }
    }

    /// log₂R of the design for `bits` bits.
    pub fn r_bits(self, bits: usize) -> Result<usize, Error> {
        match self {
            Self::Ecc { .. } => Ok(self.build_ecc(bits)?.r_bits()),
            _ => Ok(self.build(bits)?.r_bits()),
        }
    }

    /// The elliptic-curve design for a field of `bits` bits.
    pub fn build_ecc(self, bits: usize) -> Result<ecc::Design, Error> {
        match self {
            Self::Ecc { multipliers, memory, algorithm } => {
                Ok(ecc::Design::new(bits, multipliers)?
                    .with_memory(memory)
                    .with_algorithm(algorithm))
            }
            _ => Err(Error::Unsupported(self.name())),
        }
    }

    /// The exponentiator with K = `bits`.
    pub fn build(self, bits: usize) -> Result<Design, Error> {
        match self {
            Self::Serial { variant: Controller::Saggese, s } => {
                Design::serial(bits, s, Variant::Saggese)
            }
            Self::Serial { variant: Controller::Cilardo, s } => {
                Design::serial(bits, s, Variant::Cilardo)
            }
            Self::CarrySave => Design::carry_save(bits),
            Self::Systolic { radix, window, arrays } => {
                Design::faster_systolic(bits, radix, window, arrays)
            }
            Self::Ecc { .. } => Err(Error::Unsupported(ecc::NAME)),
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
            Self::Systolic { .. } => Some(cryptosim_systolic::UNIT_BITS),
            Self::Ecc { .. } => Some(cryptosim_ecc::WORD_BITS),
        }
    }
}
