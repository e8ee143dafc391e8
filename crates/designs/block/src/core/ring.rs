//! A ring as a steward sees it.

use cryptosim_dsp::{Shape, WINDOW, build, slots};
use cryptosim_kernel::{Bits, Exponentiator, Isa, Operands, Settings, counter_width};

use crate::instruction::{Number, Space};
use crate::map::BUS_BITS;
use crate::{Word, join, word_at};

/// The codes of the memories on the ring's port.
const Y: usize = 0;
const A: usize = 1;
const E: usize = 3;

/// The sizes of a block's ring.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    /// Its K.
    pub bits: usize,
    pub(crate) shape: Shape,
    settings: Settings,
}

/// The places of one ring's numbers.
#[derive(Clone, Copy)]
pub(crate) struct Places {
    /// The base, and then each product.
    pub(crate) a: Number,
    /// The other factor of a lone product. For a power it is R² mod N.
    pub(crate) b: Number,
    pub(crate) modulus: Number,
    pub(crate) exponent: Number,
    /// The memory that holds the modulus, B and the table.
    pub(crate) y: Number,
}

impl Ring {
    /// For moduli of up to `bits` bits. It has two words at least, as an exact product takes its factors in parts.
    pub fn new(bits: usize, settings: Settings) -> Self {
        let bits = bits.max(Shape::new(bits, settings).word_bits - 1);
        Self { bits, shape: Shape::new(bits, settings), settings }
    }

    /// The room for its exponent, which holds a public one too.
    pub fn exponent_bits(&self) -> usize {
        self.bits.max(BUS_BITS)
    }

    fn y_words(&self) -> usize {
        slots::count(self.settings.get(&WINDOW)) * self.shape.slot_words()
    }

    pub(super) fn address_bits(&self) -> usize {
        counter_width(self.y_words() - 1)
    }

    pub(crate) fn places(&self, core: usize) -> Places {
        let Shape { words, word_bits, .. } = self.shape;
        let memory = |code: usize, length| Number {
            space: Space::Core(core),
            offset: code << self.address_bits(),
            length,
        };
        let y = memory(Y, self.y_words());
        let slot = |slot: usize| y.above(slot * self.shape.slot_words()).low(words);
        let exponent = memory(E, self.exponent_bits().div_ceil(word_bits));
        Places {
            a: memory(A, words),
            b: slot(slots::R_SQUARED),
            modulus: slot(slots::MODULUS),
            exponent,
            y,
        }
    }

    fn is_lone(&self, address: usize) -> bool {
        address >> self.address_bits() == A
    }

    fn hardware(&self) -> Box<dyn Exponentiator> {
        build(self.bits, self.settings)
    }

    pub(super) fn cycles(&self, address: usize, exponent: &Bits, exponent_bits: usize) -> u64 {
        if self.is_lone(address) {
            return self.shape.lone_cycles();
        }
        let zeros = Operands::lone_product(Default::default());
        self.hardware().last_cycle(&Operands { exponent: exponent.clone(), exponent_bits, ..zeros })
    }

    pub(super) fn run(
        &self,
        words: &mut [Word],
        address: usize,
        exponent_bits: usize,
        is_stepped: bool,
    ) -> u64 {
        let (places, width) = (self.places(0), self.shape.word_bits);
        let [modulus, base, r_squared, exponent] =
            [places.modulus, places.a, places.b, places.exponent]
                .map(|it| join(&words[it.offset..][..it.length], width));
        let (operands, hardware) =
            (Operands { modulus, base, exponent, exponent_bits, r_squared }, self.hardware());
        let (result, cycles) = if self.is_lone(address) {
            // It is the first product of a power, and `done` rises on the edge after it.
            let product = match is_stepped {
                true => hardware.start(&operands, Isa::detect()).next_product(u64::MAX),
                false => hardware.jump(operands).next_product(),
            };
            let mut product = product.expect("every power has a product");
            (product.values.remove(0).value, product.cycle + 1)
        } else if is_stepped {
            let mut model = hardware.start(&operands, Isa::detect());
            model.run_to(u64::MAX);
            (model.result(), model.cycles().total())
        } else {
            let (result, cycles) = hardware.jump(operands).finish();
            (result, cycles.total())
        };
        for place in 0..places.a.length {
            words[places.a.offset + place] = word_at(&result, place * width, width);
        }
        cycles
    }
}
