//! `fast` mode: the controller's rounds, each by word arithmetic.

use cryptosim_kernel::{Bits, Jump, Montgomery, Operands, PhaseCycles, Product, RightToLeft};

use super::Config;
use super::rounds::{Rounds, Source};
use crate::control::State;

pub(super) struct Jumper {
    config: Config,
    /// `None` after the last.
    rounds: Option<Rounds>,
    field: Montgomery,
    one: Vec<u64>,
    b: Vec<u64>,
    /// The B of the span's first round.
    span_b: Vec<u64>,
    z: Vec<u64>,
    p: Vec<Vec<u64>>,
    bucket: usize,
    cycles: PhaseCycles,
}

fn spend(cycles: &mut PhaseCycles, (state, edges): (State, usize)) {
    if let Some(phase) = state.phase() {
        cycles.add(phase, edges as u64);
    }
}

impl Jumper {
    pub(super) fn new(config: Config, operands: &Operands) -> Self {
        let (field, mut cycles) =
            (Montgomery::new(&operands.modulus, config.r_bits()), PhaseCycles::default());
        spend(&mut cycles, (State::LoadN, config.length(State::LoadN)));
        let [one, b, z] =
            [&1.into(), &operands.r_squared, &operands.base].map(|it| field.operand(it));
        let (rounds, p) =
            (Some(Rounds::start(config, operands)), vec![Vec::new(); config.buckets()]);
        Self { config, rounds, field, one, b, span_b: Vec::new(), z, p, bucket: 0, cycles }
    }

    fn times_b(&mut self, source: Source, is_for_p: bool) -> Vec<u64> {
        let mut product = match source {
            Source::One => self.one.clone(),
            Source::Z => self.z.clone(),
            Source::P(bucket) => self.p[bucket].clone(),
        };
        self.field.multiply(&mut product, if is_for_p { &self.span_b } else { &self.b });
        product
    }
}

impl Jump for Jumper {
    fn next_product(&mut self) -> Option<Product> {
        let mut rounds = self.rounds.take()?;
        if rounds.reloads() {
            self.b = self.p[self.p.len() - 1].clone();
        }
        if rounds.round == *rounds.span().start() {
            self.span_b.clone_from(&self.b);
        }
        let (first, second) = (rounds.pass(false).0, rounds.pass(true).0);
        match first.p.map(|source| (source, self.times_b(source, true))) {
            Some((Source::P(bucket), product)) => (self.bucket, self.p[bucket]) = (bucket, product),
            Some((_, product)) => self.p.fill(product),
            None => {}
        }
        if let Some(source) = second.z {
            self.z = self.times_b(source, false);
        }
        self.b.clone_from(if rounds.next_is_leaving() { &self.one } else { &self.z });
        rounds.timetable().for_each(|stretch| spend(&mut self.cycles, stretch));
        // The unload wave goes up the array and the top byte comes back, a unit a clock.
        let cycle = self.cycles.total() + self.config.length(State::Drain) as u64 - 1;
        let [z, p] = [&self.z, &self.p[self.bucket]].map(|limbs| Bits::from_limbs(limbs.clone()));
        let product = Product { index: rounds.round, cycle, values: RightToLeft::values(z, p) };
        self.rounds = rounds.advance().then_some(rounds);
        Some(product)
    }

    fn finish(&mut self) -> (Bits, PhaseCycles) {
        while self.next_product().is_some() {}
        let mut cycles = self.cycles.clone();
        spend(&mut cycles, (State::Drain, self.config.length(State::Drain)));
        (Bits::from_limbs(self.p[self.p.len() - 1].clone()), cycles)
    }
}
