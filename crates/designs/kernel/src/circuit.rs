//! What an architecture implements.

use crate::{Bits, Phase, Position, Probes};

/// What the host writes into an exponentiator before it starts it.
#[derive(Clone, Debug, PartialEq, Eq)]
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

impl Operands {
    /// A job whose first product, the conversion X·R², is A·B/R for factors below 2N. A second
    /// product follows, so that the host can count the cycles between the two.
    pub fn lone_product([modulus, a, b]: [Bits; 3]) -> Self {
        Self { modulus, base: a, exponent: Bits::default(), exponent_bits: 1, r_squared: b }
    }
}

/// The unreduced results of the Montgomery products that a design's units finish together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Product {
    /// How many came before it in the job.
    pub index: usize,
    /// The first cycle on which the registers hold the values.
    pub cycle: u64,
    /// One for each of [`Method::units`](crate::Method::units), in that order.
    pub values: Vec<UnitValue>,
}

/// What one unit holds after a product. A unit that sat the product out keeps its last value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnitValue {
    /// The unit's name, such as `z` for a running square.
    pub unit: &'static str,
    /// Below 2N.
    pub value: Bits,
}

/// A synchronous circuit that has been started on a job.
pub trait Circuit: Sized + Send + Sync + 'static {
    /// One rising edge.
    fn step(&mut self);

    /// Takes the next edge if it is a plain one, and says whether it did. A plain edge lies in the
    /// phase of the one before, and finishes no product. This spares a watched run most decisions.
    fn steady_step(&mut self) -> bool {
        false
    }

    /// From 1 to `limit` edges, and how many were taken: a stretch of [`Self::step`] in a tight
    /// loop. They all lie in one phase, and none but the last finishes a product.
    fn run(&mut self, _limit: u64) -> u64 {
        self.step();
        1
    }

    /// Up to `limit` edges of one phase in a tight loop, which adds to `toggles` the bits of all
    /// [`Self::probes`] that each changes. Gives how many it took, and 0 where it has no such loop.
    fn run_toggling(&mut self, _limit: u64, _toggles: &mut Vec<u32>) -> u64 {
        0
    }

    /// A copy in which these bits of the exponent or scalar are inverted, if it can make one. The
    /// datapath must not have acted on them yet. A guess at them then costs no run from the start.
    fn fork(&self, _flipped: &[usize]) -> Option<Self> {
        None
    }

    /// The phase that the next edge belongs to; `None` when the job is done.
    fn phase(&self) -> Option<&'static Phase>;

    /// The phase and the controller's counters; `None` when the job is done.
    fn position(&self) -> Option<Position>;

    /// Every register and memory.
    fn probes(&self) -> Probes<Self>;

    /// Whether the last edge finished a [`Product`].
    fn product_valid(&self) -> bool {
        false
    }

    /// Its values, while [`Self::product_valid`] holds.
    fn product(&self) -> Vec<UnitValue> {
        Vec::new()
    }

    /// What the host has collected from the result port.
    fn result(&self) -> Bits;
}
