//! One Montgomery product on a design.

use cryptosim_kernel::{Description, Isa, Model, Operands, Phase, PhaseCycles, Product, phase};
use cryptosim_reference::montgomery::Constants;
use num_bigint::BigUint;

use crate::error::check_fit;
use crate::number::{to_bits, to_integer};
use crate::{Design, Error, Mode, Output, Run};

static PRODUCT: Phase = phase::published("product", "From one product to the next");

/// A·B/R, unreduced, for operands below 2N.
pub struct LoneProduct<'a> {
    design: Design,
    constants: &'a Constants,
    operands: Operands,
}

/// A product that agrees with num-bigint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Multiplied {
    /// Below 2N.
    pub raw: BigUint,
    /// From one product to the next.
    pub cycles: u64,
}

impl<'a> LoneProduct<'a> {
    /// `constants` are for the design's R.
    pub fn new(
        design: &Design,
        constants: &'a Constants,
        a: &BigUint,
        b: &BigUint,
    ) -> Result<Self, Error> {
        check_fit(design.bits(), &constants.modulus)?;
        let operands = Operands::lone_product([&constants.modulus, a, b].map(to_bits));
        Ok(Self { design: *design, constants, operands })
    }

    /// Holds `output` against num-bigint.
    pub fn check(&self, output: Output) -> Result<Multiplied, Error> {
        let [a, b, raw] =
            [&self.operands.base, &self.operands.r_squared, &output.raw].map(to_integer);
        let is_right = raw == self.constants.product(&a, &b).raw;
        is_right
            .then(|| Multiplied { raw, cycles: output.cycles.total() })
            .ok_or(Error::WrongResult)
    }

    /// Runs it, and checks the output.
    pub fn checked(&self, mode: Mode) -> Result<Multiplied, Error> {
        self.check(self.output(mode)?)
    }

    /// The edges from the product's start to its last word, which may be more than those to the next
    /// product. The setup before it is not among them.
    pub fn latency(&self) -> Result<u64, Error> {
        let mut model = self.model();
        let raw = model
            .next_product(self.cycle_limit())
            .ok_or(Error::WrongResult)?
            .values
            .swap_remove(0)
            .value;
        let cycles = model.cycles().clone();
        let latency =
            cycles.iter().filter(|(phase, _)| phase.name != "setup").map(|(_, edges)| edges).sum();
        self.check(Output { raw, cycles, mode: Mode::Step }).map(|_| latency)
    }
}

/// The first product's value, and the cycles until the second.
fn first_of(mut next: impl FnMut() -> Option<Product>, mode: Mode) -> Result<Output, Error> {
    let (mut first, second) = next().zip(next()).ok_or(Error::WrongResult)?;
    let mut cycles = PhaseCycles::default();
    cycles.add(&PRODUCT, second.cycle - first.cycle);
    Ok(Output { raw: first.values.swap_remove(0).value, cycles, mode })
}

impl Run for LoneProduct<'_> {
    fn description(&self) -> &'static Description {
        self.design.choice.arch().description()
    }

    fn model(&self) -> Box<dyn Model> {
        self.design.hardware().start(&self.operands, Isa::detect())
    }

    fn fast_output(&self) -> Result<Output, Error> {
        let mut jumper = self.design.hardware().jump(self.operands.clone());
        first_of(|| jumper.next_product(), Mode::Fast)
    }

    fn last_cycle(&self) -> u64 {
        self.design.hardware().last_cycle(&self.operands)
    }

    fn finish(&self, model: &mut dyn Model) -> Result<Output, Error> {
        let limit = self.cycle_limit();
        first_of(|| model.next_product(limit), Mode::Step)
    }
}
