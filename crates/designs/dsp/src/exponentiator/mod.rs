//! The exponentiator: the ring between its memories, under its controller.

mod control;
mod jump;
mod memory;

use cryptosim_kernel::{
    Bits, Circuit, Operands, Phase, Position, Probes, UnitValue, counter_width,
};

use self::control::{Control, State};
pub(crate) use self::jump::{Jumper, last_cycle};
pub use self::memory::slots;
use self::memory::{Memory, Ports};
use crate::description::{Config, UNIT};
use crate::{Multiplier, Word};

/// Of H, as the host gives it.
const LENGTH_BITS: usize = 17;

#[derive(Clone)]
pub(crate) struct Processor<W: Word> {
    config: Config,
    control: Control,
    memory: Memory,
    ring: Multiplier<W>,
    /// N′ = −1/N mod 2^S, found a bit a clock. It shifts down behind a marker bit.
    n_prime: u64,
    /// (N·N′ + 1) / 2^k, for the k bits of N′ so far. The next bit makes it even.
    rest: u64,
}

impl<W: Word> Processor<W> {
    /// The state just after the edge that starts it.
    pub(crate) fn start(config: Config, operands: &Operands) -> Self {
        Self {
            config,
            control: Control::start(operands.exponent_bits),
            memory: Memory::new(&config, operands),
            ring: Multiplier::new(config.shape),
            n_prime: 1 << (config.shape.word_bits - 1),
            rest: 1,
        }
    }

    fn invert(&mut self) {
        let (bit, is_done) = (self.rest & 1, self.n_prime & 1 == 1);
        self.rest = self.rest.midpoint(bit * self.memory.y_data);
        self.n_prime = bit << (self.config.shape.word_bits - 1) | self.n_prime >> 1;
        if is_done {
            self.control.state = State::Enter;
            self.ring.begin();
        }
    }

    /// Inverts a bit of the exponent, and the copies of it that wait for the window's multiplication.
    fn flip(&mut self, place: usize) {
        let (word_bits, Self { control, memory, .. }) = (self.config.shape.word_bits, self);
        let (word, mask) = (place / word_bits, 1 << (place % word_bits));
        memory.e[word] ^= mask;
        if word == control.word {
            memory.e_data ^= mask;
        }
        if let Some(age) = place.checked_sub(control.word * word_bits + control.bits) {
            control.digit ^= 1 << age;
        }
    }

    fn join(&self, words: &[u64]) -> Bits {
        let mut value = Bits::default();
        value.assign_fields(self.config.shape.word_bits, words.iter().copied());
        value
    }
}

impl<W: Word> Circuit for Processor<W> {
    fn step(&mut self) {
        self.run(1);
    }

    #[inline(always)]
    fn steady_step(&mut self) -> bool {
        let is_steady = self.ring.is_steady();
        if is_steady {
            let Self { control, n_prime, .. } = *self;
            self.ring.run(&mut Ports { memory: &mut self.memory, control, n_prime }, 1);
        }
        is_steady
    }

    #[inline(always)]
    fn run(&mut self, limit: u64) -> u64 {
        let (control, exponent) = (self.control, self.memory.e_data);
        let is_over = control.state == State::Drain && self.ring.product_valid();
        let is_single = is_over || matches!(control.state, State::Seek | State::Invert);
        let mut ports = Ports { memory: &mut self.memory, control, n_prime: self.n_prime };
        let stop = self.ring.run(&mut ports, if is_single { 1 } else { limit });
        self.memory.e_data = self.memory.e[control.word];
        match control.state {
            State::Seek => {
                self.memory.read_y(slots::MODULUS, 0);
                self.control.seek(self.config.shape.word_bits);
            }
            State::Invert => self.invert(),
            State::Drain if is_over => self.control.state = State::Idle,
            _ if stop.is_free => {
                self.control.choose(
                    &self.config,
                    if stop.edges > 1 { self.memory.e_data } else { exponent },
                );
                if self.control.state != State::Drain {
                    self.ring.begin();
                }
            }
            _ => {}
        }
        stop.edges
    }

    fn fork(&self, flipped: &[usize]) -> Option<Self> {
        let mut copy = self.clone();
        flipped.iter().for_each(|&place| copy.flip(place));
        Some(copy)
    }

    fn phase(&self) -> Option<&'static Phase> {
        self.control.state.phase()
    }

    fn position(&self) -> Option<Position> {
        let left = self.control.word * self.config.shape.word_bits + self.control.bits;
        Some(Position {
            phase: self.phase()?,
            counters: vec![("bits left", left), ("row", self.ring.row())],
        })
    }

    fn probes(&self) -> Probes<Self> {
        type Field<W> = fn(&Processor<W>) -> u64;
        type Words = fn(&Memory) -> &[u64];
        let (mut probes, Config { shape, window, .. }) = (Probes::<Self>::default(), self.config);
        let (bits, slot_bits) = (shape.word_bits, counter_width(slots::count(window) - 1));
        let fields: [(&str, usize, Field<W>); 14] = [
            ("control.state", 4, |it| it.control.state as u64),
            ("control.source", slot_bits, |it| it.control.source as u64),
            ("control.target", slot_bits, |it| it.control.target as u64),
            ("control.word", counter_width(self.memory.e.len() - 1), |it| it.control.word as u64),
            ("control.bits", LENGTH_BITS, |it| it.control.bits as u64),
            ("control.digit", window, |it| it.control.digit as u64),
            ("control.taken", 3, |it| it.control.taken as u64),
            ("control.n_prime", bits, |it| it.n_prime),
            ("control.rest", bits, |it| it.rest),
            ("memory.slot", slot_bits, |it| it.memory.slot as u64),
            ("memory.is_result", 1, |it| it.memory.is_result.into()),
            ("memory.a_data", bits, |it| it.memory.a_data),
            ("memory.y_data", bits, |it| it.memory.y_data),
            ("memory.e_data", bits, |it| it.memory.e_data),
        ];
        for (path, width, field) in fields {
            probes.register(path, width, move |it, value| value.assign([field(it)]));
        }
        let memories: [(&str, Words); 3] =
            [("memory.a", |it| &it.a), ("memory.y", |it| &it.y), ("memory.e", |it| &it.e)];
        for (path, words) in memories {
            probes.memory(path, (words(&self.memory).len(), bits), move |it, value| {
                value.assign_fields(bits, words(&it.memory).iter().copied())
            });
        }
        self.ring.declare(&mut probes, "", |it| &it.ring);
        probes
    }

    fn product_valid(&self) -> bool {
        self.ring.product_valid()
    }

    fn product(&self) -> Vec<UnitValue> {
        vec![UnitValue { unit: UNIT, value: self.join(&self.memory.a) }]
    }

    fn result(&self) -> Bits {
        self.join(&self.memory.result)
    }
}
