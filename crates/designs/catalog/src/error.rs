//! What can go wrong, and the limits.

use cryptosim_ecc::MOST_MULTIPLIERS;
use cryptosim_reference::curve::LONGEST_FIELD;
use cryptosim_reference::key::LONGEST_MODULUS;
use num_bigint::BigUint;

use crate::number::length;

/// The largest H.
pub const LONGEST_EXPONENT: usize = 65_536;

pub(crate) const LONGEST_SCALAR: usize = 4096;

/// Why a design, a job or a run was refused. K, H and S are as in [`Design`](crate::Design).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The modulus is 0, 1 or 2.
    #[error("the modulus is below 3; give an odd modulus from 3 up to {LONGEST_MODULUS} bits")]
    ModulusTooSmall,
    /// The modulus is even.
    #[error("the modulus is even; Montgomery multiplication needs an odd modulus")]
    EvenModulus,
    /// The modulus has this many bits, which no design holds.
    #[error("the modulus has {0} bits; give one of at most {LONGEST_MODULUS} bits")]
    ModulusTooLong(usize),
    /// The exponent, or H, has this many bits, which no design holds.
    #[error("an exponent of {0} bits is too long; give one of at most {LONGEST_EXPONENT} bits")]
    ExponentTooLong(usize),
    /// K is out of range.
    #[error("a modulus capacity of {0} bits is out of range; choose from 2 to {LONGEST_MODULUS}")]
    Capacity(usize),
    /// S is out of range.
    #[error("a word size of {0} bits is out of range; choose S from 4 to 1024")]
    WordSize(usize),
    /// The modulus is longer than K.
    #[error("the modulus has {needed} bits, and the design holds only {capacity}")]
    ModulusDoesNotFit {
        /// The least K that holds it.
        needed: usize,
        /// The design's K.
        capacity: usize,
    },
    /// The exponent is longer than H.
    #[error("the exponent has {needed} bits, and the design would run through only {given}")]
    ExponentDoesNotFit {
        /// The least H that holds it.
        needed: usize,
        /// The H asked for.
        given: usize,
    },
    /// The systolic array has no such radix, window or number of arrays.
    #[error("no systolic array has these options; the nearest has radix {}, window {} and arrays {}", nearest[0], nearest[1], nearest[2])]
    ArrayOptions {
        /// The nearest radix, window and number of arrays.
        nearest: [usize; 3],
    },
    /// No ring of DSP multipliers has this word size, number of elements, depth or window.
    #[error("no ring has these options; the nearest has word size {}, {} elements, depth {} and window {}", nearest[0], nearest[1], nearest[2], nearest[3])]
    RingOptions {
        /// The nearest word size, number of elements, depth and window.
        nearest: [usize; 4],
    },
    /// The field of an elliptic-curve design is out of range.
    #[error("a field of {0} bits is out of range; choose from 3 to {LONGEST_FIELD}")]
    FieldSize(usize),
    /// The number of multipliers is out of range.
    #[error("{0} multipliers are out of range; choose from 1 to {MOST_MULTIPLIERS}")]
    Multipliers(usize),
    /// The scalar has this many bits, which no design holds.
    #[error("a scalar of {0} bits is too long; give one of at most {LONGEST_SCALAR} bits")]
    ScalarTooLong(usize),
    /// A point's coordinates are not below p, or do not meet the curve's equation.
    #[error(
        "the point is not on the curve; x and y must be below p, with y^2 = x^3 + ax + b mod p"
    )]
    OffCurve,
    /// The order n of a curve's base point is not an odd prime.
    #[error("the curve's n is not an odd prime, which signatures and key agreement need")]
    Order,
    /// This input of a signature engine has more bits than that.
    #[error("{0} has more than {1} bits, which is all that the engine takes")]
    InputTooLong(&'static str, usize),
    /// The design of this name cannot do what was asked.
    #[error("the {0} design does not do this operation")]
    Unsupported(&'static str),
    /// No register or memory has this path.
    #[error("no signal is named {0:?}; `Simulation::signals` lists them")]
    UnknownSignal(String),
    /// The model disagrees with num-bigint, or a product of a batch fails its residue test.
    #[error(
        "the model's result differs from num-bigint's or fails its residue test; this is a bug in cryptosim"
    )]
    WrongResult,
    /// The model had not finished on this cycle, which is far beyond its job's last.
    #[error("the model had not finished after {0} cycles; this is a bug in cryptosim")]
    Hung(u64),
}

/// `bits`, if it is in range as a K.
pub fn capacity(bits: usize) -> Result<usize, Error> {
    if (2..=LONGEST_MODULUS).contains(&bits) { Ok(bits) } else { Err(Error::Capacity(bits)) }
}

/// `bits`, if it is in range as the longest field of an elliptic-curve design.
pub(crate) fn field_size(bits: usize) -> Result<usize, Error> {
    if (3..=LONGEST_FIELD).contains(&bits) { Ok(bits) } else { Err(Error::FieldSize(bits)) }
}

/// Refuses a modulus that is longer than K = `capacity`.
pub fn check_fit(capacity: usize, modulus: &BigUint) -> Result<(), Error> {
    let needed = length(modulus);
    if needed > capacity { Err(Error::ModulusDoesNotFit { needed, capacity }) } else { Ok(()) }
}
