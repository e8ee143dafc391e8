//! The arrays, their memories and Mult-Control, and one rising edge.
//!
//! ```text
//!                            ┌───────── next round ──────────┐
//!                            ▼        ┌─ second pass ─┐      │
//! Idle ─► LoadN ─► LoadB ─► Build ─► Iterate ─► Unload ┴─────┴─► Drain ─► Idle
//!                    ▲                                             │
//!                    └────────── before the closing rounds ────────┘
//! ```

use cryptosim_kernel::{
    Bits, Circuit, Isa, Operands, Phase, Position, Probes, RightToLeft, UnitValue,
};
use fearless_simd::{Simd, dispatch};

use super::rounds::{Pass, Rounds, Source};
use super::units::Command;
use super::{Config, Sharing};
use crate::control::{MultControl, State};
use crate::memory::Memory;

/// What enters unit 0 of an array on one edge.
#[derive(Clone, Copy)]
pub(super) struct Input {
    pub(super) command: Command,
    /// The multiplier's digit, or the entry to build.
    pub(super) a: u16,
}

/// The arrays, as their controller sees them.
pub(super) trait Arrays: Clone + Send + Sync + 'static {
    /// Whether a second array may have its own radix and commands.
    const MAY_DIFFER: bool;

    fn new(config: Config) -> Self;

    /// The byte that is leaving unit 0 of `array`.
    fn returned(&self, array: usize) -> u8;

    fn load_n(&mut self, unit: usize, byte: u8);

    fn load_b(&mut self, unit: usize, byte: u8);

    /// One edge of every unit.
    fn clock<S: Simd>(&mut self, simd: S, inputs: [Input; 2]);

    /// Declares the tables and the units' registers.
    fn declare(config: Config, probes: &mut Probes<Processor<Self>>);
}

#[derive(Clone)]
pub(super) struct Processor<A> {
    pub(super) config: Config,
    pub(super) state: State,
    pub(super) slot: usize,
    pub(super) is_second_pass: bool,
    /// One more than the clocks since the last unload, while its bytes come back; else 0.
    pub(super) returning: usize,
    /// What those bytes are, and whether they end a round.
    pub(super) returned: (Pass, bool),
    /// The P that was written last.
    pub(super) bucket: usize,
    pub(super) rounds: Rounds,
    pub(super) n: Memory,
    pub(super) r_squared: Memory,
    pub(super) z: Memory,
    pub(super) p: Vec<Memory>,
    pub(super) array: A,
    /// The edges since the span began, for a multiplier of lower radix.
    pub(super) span_slot: usize,
    pub(super) product_valid: bool,
    /// The pass in hand, and whether it is its round's last.
    pass: (Pass, bool),
    /// The count at which the controller leaves this state.
    length: usize,
    isa: Isa,
}

impl<A: Arrays> Processor<A> {
    pub(super) fn start(config: Config, operands: &Operands, isa: Isa) -> Self {
        let rounds = Rounds::start(config, operands);
        let memory = |value: &Bits| Memory::new(value, config.plain.units());
        Self {
            config,
            state: State::LoadN,
            slot: 0,
            is_second_pass: false,
            returning: 0,
            returned: Default::default(),
            bucket: 0,
            pass: rounds.pass(false),
            length: config.length(State::LoadN),
            rounds,
            n: memory(&operands.modulus),
            r_squared: memory(&operands.r_squared),
            z: memory(&operands.base),
            p: vec![memory(&Bits::default()); config.buckets()],
            array: A::new(config),
            span_slot: 0,
            product_valid: false,
            isa,
        }
    }

    #[inline(always)]
    fn digit(&self, source: Option<Source>, iteration: usize, k: usize) -> u16 {
        match source {
            None => 0,
            Some(Source::One) => (iteration == 0).into(),
            Some(Source::Z) => self.z.digit(k * iteration, k) as u16,
            Some(Source::P(bucket)) => self.p[bucket].digit(k * iteration, k) as u16,
        }
    }

    /// The command that builds a table in this round.
    #[inline(always)]
    fn build(&self) -> Command {
        if self.rounds.round == 0 { Command::BuildBoth } else { Command::BuildB }
    }

    #[inline(always)]
    fn inputs(&self) -> [Input; 2] {
        let ((Pass { z, p }, is_last), slot) = (self.pass, self.slot);
        let (sharing, k) = (self.config.sharing(), self.config.digit_bits);
        let both = |command, a: [u16; 2]| a.map(|a| Input { command, a });
        let alone = |command| both(command, [0; 2]);
        let inputs = match (self.state, slot) {
            (State::Iterate, _) => both(
                Command::Iterate,
                match sharing {
                    Sharing::Interleaved => [self.digit([z, p][slot % 2], slot / 2, k), 0],
                    Sharing::InTurn => [self.digit(z.or(p), slot, k), 0],
                    Sharing::SideBySide => [self.digit(z, slot, k), self.digit(p, slot, k)],
                },
            ),
            (State::Build, _) => match self.config.entries(k).nth(slot + 1) {
                Some(entry) => both(self.build(), [entry, 0]),
                None => alone(Command::Idle),
            },
            (State::Unload, 0) if !is_last => alone(Command::Unload),
            (State::Unload, 0) if self.rounds.next_is_leaving() => alone(Command::UnloadTakingOne),
            (State::Unload, 0) => alone(Command::UnloadTakingB),
            (State::Unload, _) if sharing == Sharing::Interleaved => alone(Command::Unload),
            _ => alone(Command::Idle),
        };
        match self.lower_digit_bits() {
            Some(lower) => [inputs[0], self.slower_input(lower, inputs[0].command)],
            None => inputs,
        }
    }

    #[inline(always)]
    fn lower_digit_bits(&self) -> Option<usize> {
        self.config.lower_digit_bits.filter(|_| A::MAY_DIFFER)
    }

    /// A multiplier with digits of `k` bits builds its tables as the span begins, and starts its loop
    /// so as to end it with the `squarer`'s.
    fn slower_input(&self, k: usize, squarer: Command) -> Input {
        let (slot, edges) = (self.span_slot, self.rounds.span_edges());
        let iteration = (slot + self.config.iterations(k)).checked_sub(edges);
        let (command, a) = match (self.config.entries(k).nth(slot + 1), iteration) {
            _ if !self.is_in_span() || slot > edges => (Command::Idle, 0),
            _ if slot == edges => (squarer, 0),
            (Some(entry), _) => (self.build(), entry),
            (None, Some(iteration)) => {
                (Command::Iterate, self.digit(self.rounds.span_work().p, iteration, k))
            }
            (None, None) => (Command::Idle, 0),
        };
        Input { command, a }
    }

    fn is_in_span(&self) -> bool {
        matches!(self.state, State::Build | State::Iterate | State::Unload)
    }

    /// A byte of each result leaves unit 0 every other clock, before the next pass reads it.
    #[inline(always)]
    fn store_returned_bytes(&mut self) {
        let ((Pass { z, p }, ends_round), sharing) = (self.returned, self.config.sharing());
        self.product_valid = ends_round && self.returning == 2 * self.config.plain.units();
        let Some(clock) = self.returning.checked_sub(1) else { return };
        if z.is_some() && clock % 2 == 0 {
            self.z.0[clock / 2] = self.array.returned(0);
        }
        if clock % 2 == usize::from(sharing == Sharing::Interleaved) {
            let buckets = match p {
                Some(Source::P(bucket)) => bucket..bucket + 1,
                Some(_) => 0..self.p.len(),
                None => return,
            };
            self.bucket = buckets.start;
            let byte = self.array.returned(self.config.arrays - 1);
            self.p[buckets].iter_mut().for_each(|memory| memory.0[clock / 2] = byte);
        }
    }

    /// All of an edge that does not depend on the controller's leaving a state, or loading.
    #[inline(always)]
    fn clock_arrays<S: Simd>(&mut self, simd: S) {
        let inputs = self.inputs();
        self.store_returned_bytes();
        self.array.clock(simd, inputs);
        if self.lower_digit_bits().is_some() {
            let goes_on = self.is_in_span() && self.span_slot <= self.rounds.span_edges();
            self.span_slot = if goes_on { self.span_slot + 1 } else { 0 };
        }
        self.returning = MultControl::count_returned(self.returning, &self.config.plain);
    }

    /// Up to `limit` edges of the loop or the tables on which the controller only counts.
    #[inline(always)]
    fn run_loop<S: Simd>(&mut self, simd: S, limit: usize) -> usize {
        let first = self.slot;
        while self.slot < first + limit {
            self.clock_arrays(simd);
            self.slot += 1;
            if self.product_valid {
                break;
            }
        }
        self.slot - first
    }

    fn next_state(&mut self) -> State {
        let before_loop =
            if self.config.length(State::Build) > 0 { State::Build } else { State::Iterate };
        match self.state {
            State::LoadN => State::LoadB,
            State::LoadB => before_loop,
            State::Build => State::Iterate,
            State::Iterate => State::Unload,
            State::Unload => {
                self.is_second_pass = !self.returned.1;
                if self.is_second_pass {
                    State::Iterate
                } else if self.rounds.advance() && !self.rounds.reloads() {
                    before_loop
                } else {
                    State::Drain
                }
            }
            State::Drain if self.rounds.reloads() => State::LoadB,
            State::Drain | State::Idle => State::Idle,
        }
    }
}

impl<A: Arrays> Circuit for Processor<A> {
    fn step(&mut self) {
        dispatch!(self.isa.0, simd => self.clock_arrays(simd));
        match (self.state, self.slot) {
            (State::LoadN, unit) => self.array.load_n(unit, self.n.0[unit]),
            (State::LoadB, unit) => {
                let source = if self.rounds.round == 0 {
                    &self.r_squared
                } else {
                    &self.p[self.p.len() - 1]
                };
                self.array.load_b(unit, source.0[unit]);
            }
            (State::Unload, 0) => (self.returning, self.returned) = (1, self.pass),
            _ => {}
        }
        self.slot += 1;
        if self.slot == self.length {
            (self.slot, self.state) = (0, self.next_state());
            self.pass = self.rounds.pass(self.is_second_pass);
            self.length = self.rounds.length(self.state);
        }
    }

    fn run(&mut self, limit: u64) -> u64 {
        let edges = ((self.length - 1 - self.slot) as u64).min(limit) as usize;
        if !matches!(self.state, State::Iterate | State::Build) || edges <= 1 {
            self.step();
            return 1;
        }
        dispatch!(self.isa.0, simd => self.run_loop(simd, edges)) as u64
    }

    fn fork(&self, flipped: &[usize]) -> Option<Self> {
        let mut copy = self.clone();
        flipped.iter().for_each(|&place| copy.rounds.e.flip(place));
        Some(copy)
    }

    fn phase(&self) -> Option<&'static Phase> {
        self.state.phase()
    }

    fn position(&self) -> Option<Position> {
        let counters = vec![
            ("product", self.rounds.round),
            ("pass", self.is_second_pass.into()),
            ("slot", self.slot),
        ];
        Some(Position { phase: self.phase()?, counters })
    }

    fn probes(&self) -> Probes<Self> {
        super::probes::declare(self)
    }

    fn product_valid(&self) -> bool {
        self.product_valid
    }

    fn product(&self) -> Vec<UnitValue> {
        RightToLeft::values(self.z.value(), self.p[self.bucket].value())
    }

    fn result(&self) -> Bits {
        self.p[self.p.len() - 1].value()
    }
}
