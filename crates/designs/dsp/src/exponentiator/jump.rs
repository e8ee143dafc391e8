//! `fast` mode: the same controller, with each product done at once on whole values.

use cryptosim_kernel::{Bits, Jump, Montgomery, Operands, PhaseCycles, Product, UnitValue};

use super::control::{Control, State};
use super::memory::slots::{self, R_SQUARED};
use crate::description::{Config, UNIT};

/// The controller from one product to the next.
struct Products {
    config: Config,
    exponent: Bits,
    control: Control,
    cycles: PhaseCycles,
}

impl Products {
    fn new(config: Config, operands: &Operands) -> Self {
        let (mut control, mut edges) =
            (Control::start(operands.exponent_bits), config.shape.word_bits);
        while control.state == State::Seek {
            control.seek(config.shape.word_bits);
            edges += 1;
        }
        let mut products = Self {
            config,
            exponent: operands.exponent.clone(),
            control,
            cycles: PhaseCycles::default(),
        };
        products.spend(edges as u64);
        products.control.state = State::Enter;
        products
    }

    fn spend(&mut self, edges: u64) {
        if let Some(phase) = self.control.state.phase() {
            self.cycles.add(phase, edges);
        }
    }

    /// The controller during the next product, and the cycle on which the memories hold that.
    fn next(&mut self) -> Option<(Control, u64)> {
        let (control, shape) = (self.control, self.config.shape);
        control.state.phase()?;
        let written = self.cycles.total() + shape.latency();
        self.spend(shape.period());
        self.control.choose(
            &self.config,
            self.exponent.bits_at(control.word * shape.word_bits, shape.word_bits),
        );
        if self.control.state == State::Drain {
            self.spend(written + 1 - self.cycles.total());
            self.control.state = State::Idle;
        }
        Some((control, written))
    }
}

/// The cycle on which the job is due to finish.
pub(crate) fn last_cycle(config: Config, operands: &Operands) -> u64 {
    let mut products = Products::new(config, operands);
    while products.next().is_some() {}
    products.cycles.total()
}

pub(crate) struct Jumper {
    products: Products,
    count: usize,
    field: Montgomery,
    /// The last product.
    x: Vec<u64>,
    slots: Vec<Vec<u64>>,
}

impl Jumper {
    pub(crate) fn new(config: Config, operands: &Operands) -> Self {
        let field = Montgomery::new(&operands.modulus, config.shape.r_bits());
        let mut slots = vec![Vec::new(); slots::count(config.window)];
        slots[R_SQUARED] = field.operand(&operands.r_squared);
        Self {
            products: Products::new(config, operands),
            count: 0,
            x: field.operand(&operands.base),
            field,
            slots,
        }
    }

    /// Gives the cycle on which the memories hold the product.
    fn jump(&mut self) -> Option<u64> {
        let (Control { state, source, target, .. }, cycle) = self.products.next()?;
        if state.takes_one() {
            self.x = self.field.operand(&1.into());
        }
        match state {
            State::Square => self.field.square(&mut self.x),
            _ => self.field.multiply(&mut self.x, &self.slots[source]),
        }
        self.slots[target].clone_from(&self.x);
        self.count += 1;
        Some(cycle)
    }
}

impl Jump for Jumper {
    fn next_factors(&self) -> Option<[Bits; 2]> {
        let Control { state, source, .. } = self.products.control;
        let a = if state.takes_one() { 1.into() } else { Bits::from_limbs(self.x.clone()) };
        state.phase().map(|_| [a, Bits::from_limbs(self.slots[source].clone())])
    }

    fn next_product(&mut self) -> Option<Product> {
        let (cycle, value) = (self.jump()?, Bits::from_limbs(self.x.clone()));
        Some(Product {
            index: self.count - 1,
            cycle,
            values: vec![UnitValue { unit: UNIT, value }],
        })
    }

    fn finish(&mut self) -> (Bits, PhaseCycles) {
        while self.jump().is_some() {}
        (Bits::from_limbs(self.x.clone()), self.products.cycles.clone())
    }
}
