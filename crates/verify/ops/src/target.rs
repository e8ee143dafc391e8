//! The core that vectors are aimed at, and the hardware that works them out.

use std::ops::Deref;

use cryptosim_lanes::Power;
use cryptosim_reference::curve::{Curve, Edwards, Point};
use cryptosim_reference::montgomery::Constants;
use cryptosim_reference::rsa::{Private, RsaKey};
use cryptosim_text::Refusal;
use num_bigint::BigUint;

use crate::scheme::{Nonce, Padding};
use crate::{Dimensions, PointJob, Values};

/// Why a case has no answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An operand is out of range.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The [`Hardware`] refused the job, or got it wrong.
    #[error(transparent)]
    Hardware(#[from] HardwareError),
}

/// An error in the hardware's own type, which its owner can take out again.
pub type HardwareError = Box<dyn std::error::Error + Send + Sync>;

/// The parameters of a set, once they have been checked. It dereferences to its dimensions.
pub struct Target {
    /// The core's sizes.
    pub dimensions: Dimensions,
    /// log₂R for each prime of an RSA key.
    pub half_r_bits: usize,
    /// What multiplies.
    pub hardware: Box<dyn Hardware>,
    /// The modulus of every vector. Without it, a generator draws them.
    pub modulus: Option<BigUint>,
    /// The key of every vector, likewise.
    pub key: Option<RsaKey>,
    /// The curve of every vector that has points.
    pub curve: Option<Curve>,
    /// Or else that one.
    pub edwards: Option<Edwards>,
    /// Operands that every vector shares: the exponent, or the three fields of the first point.
    pub pinned: Values,
    /// Whether a modulus may be even: no Montgomery form is involved.
    pub takes_even_modulus: bool,
    /// That of an RSA signature.
    pub padding: Padding,
    /// Where the nonces of ECDSA come from.
    pub nonce: Nonce,
}

impl Deref for Target {
    type Target = Dimensions;

    fn deref(&self) -> &Dimensions {
        &self.dimensions
    }
}

/// The loop of a Montgomery product.
#[derive(Clone, Copy)]
pub struct InnerLoop {
    /// It adds B shifted up by this many bits, and halves that many more times.
    pub shift: usize,
    /// The bits of A that each iteration takes.
    pub digit_bits: usize,
}

/// The number and the two factors of each product of an exponentiation.
pub type Products = Box<dyn Iterator<Item = (usize, [BigUint; 2])>>;

/// The jobs that a design can do. Where there is no design, plain arithmetic gives the answers.
///
/// A design adds its cycles to the vector's `values`. Its *raw* results lack the last subtraction.
pub trait Hardware: Send + Sync {
    /// Whether a design works the vectors out.
    fn is_present(&self) -> bool;

    /// Whether it does so clock by clock.
    fn is_stepped(&self) -> bool;

    /// How it multiplies, if it is an exponentiator.
    fn inner_loop(&self) -> Option<InnerLoop>;

    /// The products that lead to a vector's `values`, if it exponentiates from left to right.
    fn left_to_right(&self, values: &Values) -> Option<Products>;

    /// The raw Montgomery product.
    fn multiply(
        &self,
        constants: &Constants,
        factors: [&BigUint; 2],
        values: &mut Values,
    ) -> Result<BigUint, HardwareError>;

    /// The raw result of `power`, whose base is loaded as it is. `from_lanes` is the reduced one, if
    /// that is known. H is `exponent_bits` or else the least that will do, and goes into `values`.
    fn exponentiate(
        &self,
        power: Power<'_>,
        exponent_bits: Option<usize>,
        from_lanes: Option<&BigUint>,
        values: &mut Values,
    ) -> Result<BigUint, HardwareError>;

    /// Adds to `values` what a design gives modulo each prime of `key`.
    fn exponentiate_halves(
        &self,
        key: &Private,
        base: &BigUint,
        from_lanes: &[BigUint],
        values: &mut Values,
    ) -> Result<(), HardwareError>;

    /// Runs a whole protocol, if there is a design, and holds its outputs to the answer in `values`.
    fn confirm(
        &self,
        curve: Option<&Curve>,
        operands: &Values,
        values: &mut Values,
    ) -> Result<(), HardwareError>;

    /// The point that `job` comes to. It refuses a point that is not on the `curve`.
    fn on_curve(
        &self,
        curve: &Curve,
        job: PointJob,
        values: &mut Values,
    ) -> Result<Point, HardwareError>;
}
