//! `fast` mode: an exponentiation, a whole product at a time.

use crate::{Bits, Method, Montgomery, Operands, Order, Phase, PhaseCycles, Product, UnitValue};

/// What a design's controller does around its products. Tests hold it to the stepped circuit.
#[derive(Clone, Debug)]
pub struct Timetable {
    /// R is 2 to this power.
    pub r_bits: usize,
    /// Phases before the first product.
    pub opening: Vec<(&'static Phase, u64)>,
    /// Phases of each of the H + 2 products.
    pub product: Vec<(&'static Phase, u64)>,
    /// Phases after the last product.
    pub closing: Vec<(&'static Phase, u64)>,
    /// Cycles from the end of a product's phases until the registers hold its values.
    pub latency: u64,
    /// Whether the design subtracts N from a result that is not below it.
    pub reduces: bool,
}

impl Timetable {
    /// The cycle on which an exponent of `exponent_bits` bits is due to finish.
    pub fn last_cycle(&self, exponent_bits: usize) -> u64 {
        let length = |phases: &[(&Phase, u64)]| phases.iter().map(|phase| phase.1).sum::<u64>();
        length(&self.opening)
            + length(&self.product) * (exponent_bits as u64 + 2)
            + length(&self.closing)
    }
}

/// An exponentiation in `fast` mode.
pub trait Jump {
    /// A and B of the next product, if one is left and the design has a single running value.
    fn next_factors(&self) -> Option<[Bits; 2]> {
        None
    }

    /// Computes the next product, if one is left.
    fn next_product(&mut self) -> Option<Product>;

    /// Runs to the end, and gives the hardware's result and the cycles that it takes.
    fn finish(&mut self) -> (Bits, PhaseCycles);
}

/// The right-to-left binary method on a fixed timetable. Product 0 converts into Montgomery form,
/// 1 to H take an exponent bit each, and H + 1 converts back.
#[derive(Clone, Debug)]
pub struct RightToLeft {
    timetable: Timetable,
    operands: Operands,
    montgomery: Montgomery,
    z: Vec<u64>,
    p: Vec<u64>,
    products: usize,
    cycles: PhaseCycles,
}

impl RightToLeft {
    const UNITS: &[&str] = &["z", "p"];

    /// In radix 2, with R = 2^`r_bits` and a loop that adds 2B.
    pub fn method(r_bits: usize, word_bits: Option<usize>) -> Method {
        Method {
            r_bits,
            word_bits,
            fixed_exponent_bits: None,
            order: Order::RightToLeft,
            window: 1,
            digit_bits: 1,
            multiplicand_shift: 1,
            units: Self::UNITS,
        }
    }

    /// Names the running square `z` and the running product `p`.
    pub fn values(z: Bits, p: Bits) -> Vec<UnitValue> {
        let named = Self::UNITS.iter().zip([z, p]);
        named.map(|(unit, value)| UnitValue { unit, value }).collect()
    }

    /// Loads the operands.
    pub fn new(timetable: Timetable, operands: Operands) -> Self {
        let montgomery = Montgomery::new(&operands.modulus, timetable.r_bits);
        let mut cycles = PhaseCycles::default();
        spend(&mut cycles, &timetable.opening);
        Self {
            z: montgomery.operand(&operands.base),
            p: montgomery.operand(&Bits::from(1)),
            timetable,
            operands,
            montgomery,
            products: 0,
            cycles,
        }
    }

    fn jump(&mut self) -> bool {
        let last = self.operands.exponent_bits + 1;
        match self.products {
            0 => self.convert(&self.operands.r_squared.clone()),
            index if index < last => {
                if self.operands.exponent.bit(index - 1) {
                    self.montgomery.multiply(&mut self.p, &self.z);
                }
                self.montgomery.square(&mut self.z);
            }
            index if index == last => self.convert(&Bits::from(1)),
            _ => return false,
        }
        self.products += 1;
        spend(&mut self.cycles, &self.timetable.product);
        true
    }

    fn convert(&mut self, factor: &Bits) {
        let factor = self.montgomery.operand(factor);
        self.montgomery.multiply(&mut self.p, &factor);
        self.montgomery.multiply(&mut self.z, &factor);
    }
}

impl Jump for RightToLeft {
    fn next_product(&mut self) -> Option<Product> {
        self.jump().then(|| Product {
            index: self.products - 1,
            cycle: self.cycles.total() + self.timetable.latency,
            values: Self::values(
                Bits::from_limbs(self.z.clone()),
                Bits::from_limbs(self.p.clone()),
            ),
        })
    }

    fn finish(&mut self) -> (Bits, PhaseCycles) {
        while self.jump() {}
        spend(&mut self.cycles, &self.timetable.closing);
        if self.timetable.reduces {
            self.montgomery.subtract_if_at_least_modulus(&mut self.p);
        }
        (Bits::from_limbs(self.p.clone()), self.cycles.clone())
    }
}

fn spend(cycles: &mut PhaseCycles, phases: &[(&'static Phase, u64)]) {
    for &(phase, length) in phases {
        cycles.add(phase, length);
    }
}
