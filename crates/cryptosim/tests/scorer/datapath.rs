//! Word arithmetic that notes its rare carries.

use std::fmt;

/// Room for a double-width value of 32-bit words, and a word above it.
pub(crate) type Words = [u64; 17];

/// One operation of an unrolled multiplier. In product scanning, `row` is the result's column.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) step: &'static str,
    pub(crate) row: usize,
    pub(crate) word: usize,
}

impl Site {
    pub(crate) fn row(step: &'static str, row: usize) -> Self {
        Self { step, row, word: 0 }
    }

    pub(crate) fn at(self, word: usize) -> Self {
        Self { word, ..self }
    }
}

pub(crate) struct Event {
    pub(crate) multiplier: String,
    pub(crate) what: &'static str,
    pub(crate) site: Site,
}

/// A sum or product of words.
#[derive(Clone, Copy, Default)]
pub(crate) struct Double {
    pub(crate) high: u64,
    pub(crate) low: u64,
}

/// The multipliers never branch around a note, so the nth note of a run is always the same event.
/// The first run names the events.
pub(crate) struct Datapath {
    pub(crate) bits: usize,
    pub(crate) words: usize,
    pub(crate) ones: u64,
    pub(crate) events: Vec<Event>,
    pub(crate) caused: Vec<bool>,
    next: usize,
    multiplier: String,
}

impl Datapath {
    pub(crate) fn new(bits: usize, words: usize) -> Self {
        let (events, caused, multiplier) = Default::default();
        Self { bits, words, ones: u64::MAX >> (64 - bits), events, caused, next: 0, multiplier }
    }

    pub(crate) fn restart(&mut self) {
        self.next = 0;
    }

    pub(crate) fn begin(&mut self, multiplier: fmt::Arguments) {
        if self.next == self.events.len() {
            self.multiplier = multiplier.to_string();
        }
    }

    #[inline]
    pub(crate) fn note(&mut self, site: Site, what: &'static str, happens: bool) {
        if self.next == self.events.len() {
            self.name(site, what);
        }
        self.caused[self.next] |= happens;
        self.next += 1;
    }

    #[cold]
    fn name(&mut self, site: Site, what: &'static str) {
        self.events.push(Event { multiplier: self.multiplier.clone(), what, site });
        self.caused.push(false);
    }

    /// x·y + z + carry, which always fits two words.
    pub(crate) fn multiply_add(&self, x: u64, y: u64, z: u64, carry: u64) -> Double {
        let sum = u128::from(x) * u128::from(y) + u128::from(z) + u128::from(carry);
        Double { high: (sum >> self.bits) as u64, low: sum as u64 & self.ones }
    }

    pub(crate) fn multiply(&self, x: u64, y: u64) -> Double {
        self.multiply_add(x, y, 0, 0)
    }

    /// Adds y and a carry to x, and gives the carry out.
    pub(crate) fn add_unnoted(&self, x: &mut u64, y: u64, carry: bool) -> bool {
        let sum = self.multiply_add(*x, 1, y, carry.into());
        *x = sum.low;
        sum.high != 0
    }

    /// The same, and notes whether the carry passes through.
    pub(crate) fn add(
        &mut self,
        site: Site,
        what: &'static str,
        x: &mut u64,
        y: u64,
        carry: bool,
    ) -> bool {
        self.note(site, what, carry && *x ^ y == self.ones);
        self.add_unnoted(x, y, carry)
    }

    /// Adds a product and a carry word to t, and gives the next carry word.
    pub(crate) fn accumulate(
        &mut self,
        site: Site,
        t: &mut u64,
        product: Double,
        carry: u64,
    ) -> u64 {
        self.note(site, "multiply-accumulate", carry != 0 && *t ^ product.low == self.ones);
        let sum = self.multiply_add(product.low, 1, *t, carry);
        *t = sum.low;
        product.high + sum.high
    }
}

pub(crate) struct Modulus {
    pub(crate) n: Words,
    /// −1/N mod 2^W.
    inverse: u64,
}

impl Modulus {
    pub(crate) fn new(n: Words) -> Self {
        let newton = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(n[0].wrapping_mul(x)));
        Self { n, inverse: (0..6).fold(1, newton).wrapping_neg() }
    }

    /// The digit q that makes t + q·N end in a zero word.
    pub(crate) fn digit(&self, path: &Datapath, t: u64) -> u64 {
        t.wrapping_mul(self.inverse) & path.ones
    }
}
