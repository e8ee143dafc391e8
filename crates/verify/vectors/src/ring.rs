//! The integers modulo N.

use std::sync::Arc;

use cryptosim_reference::montgomery::Constants;
use num_bigint::BigUint;

/// A modulus, with what is worked out once for it. It is cheap to clone.
#[derive(Clone, Debug)]
pub(crate) enum Ring {
    Odd(Arc<Constants>),
    /// R has no inverse modulo an even N, so there is no Montgomery form.
    Even(Arc<BigUint>),
}

impl Ring {
    pub(crate) fn new(n: BigUint, r_bits: usize) -> Self {
        match n.bit(0) {
            true => Self::Odd(Arc::new(Constants::new(n, r_bits))),
            false => Self::Even(Arc::new(n)),
        }
    }

    pub(crate) fn n(&self) -> &BigUint {
        match self {
            Self::Odd(constants) => &constants.modulus,
            Self::Even(n) => n,
        }
    }

    /// The Montgomery constants.
    pub(crate) fn constants(&self) -> Result<&Constants, cryptosim_catalog::Error> {
        match self {
            Self::Odd(constants) => Ok(constants),
            Self::Even(_) => Err(cryptosim_catalog::Error::EvenModulus),
        }
    }
}
