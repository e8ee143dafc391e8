//! What an architecture implements.

use crate::{Bits, Phase, Position, Probes};

/// What the host writes into an exponentiator before it starts it.
#[derive(Clone, Debug)]
pub struct Operands {
    /// N: odd, and within the design's capacity.
    pub modulus: Bits,
    /// X, below N.
    pub base: Bits,
    /// E, of at most `exponent_bits` bits.
    pub exponent: Bits,
    /// H: how many bits of E the controller runs through.
    pub exponent_bits: usize,
    /// R² mod N, for the design's R.
    pub r_squared: Bits,
}

/// The unreduced results of one pair of Montgomery products.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Product {
    /// 0 converts into Montgomery form, 1 to H take an exponent bit each, H + 1 converts back.
    pub index: usize,
    /// The first cycle on which the registers hold both values.
    pub cycle: u64,
    /// The running square.
    pub z: Bits,
    /// The running product; unchanged by an exponent bit of zero.
    pub p: Bits,
}

/// A synchronous circuit that has been started on a job.
pub trait Circuit: Sized + Send + Sync + 'static {
    /// One rising edge.
    fn step(&mut self);

    /// From 1 to `limit` edges, and how many were taken: a stretch of [`Self::step`] in a tight
    /// loop. They all lie in one phase, and none but the last finishes a product.
    fn run(&mut self, limit: u64) -> u64;

    /// The phase that the next edge belongs to; `None` when the job is done.
    fn phase(&self) -> Option<&'static Phase>;

    /// The phase and the controller's counters; `None` when the job is done.
    fn position(&self) -> Option<Position>;

    /// Every register and memory.
    fn probes(&self) -> Probes<Self>;

    /// Whether the last edge finished a pair of an exponentiation's products.
    fn product_valid(&self) -> bool {
        false
    }

    /// Z and P, while [`Self::product_valid`] holds.
    fn product(&self) -> (Bits, Bits) {
        Default::default()
    }

    /// What the host has collected from the result port.
    fn result(&self) -> Bits;
}
