//! Product scanning, with an accumulator of three words.

use std::ops::Range;

use crate::datapath::{Datapath, Double, Modulus, Site, Words};

/// A carry can pass only through the middle word: none enters the first, and the last stays small.
#[derive(Clone, Copy, Default)]
struct Accumulator([u64; 3]);

impl Accumulator {
    fn add(&mut self, path: &mut Datapath, site: Site, term: Double) {
        let carry = path.add_unnoted(&mut self.0[0], term.low, false);
        self.0[2] += u64::from(path.add(site, "middle word", &mut self.0[1], term.high, carry));
    }

    fn add_product(&mut self, path: &mut Datapath, site: Site, x: u64, y: u64) {
        self.add(path, site, path.multiply(x, y));
    }

    /// Doubles `terms` by a shift, and adds it.
    fn add_doubled(&mut self, path: &mut Datapath, site: Site, terms: Self) {
        let [low, high, top] = terms.0;
        let low_bit = low >> (path.bits - 1);
        let doubled = Double { high: (high << 1 | low_bit) & path.ones, low: low << 1 & path.ones };
        // Code that adds the low word's carry to the high word first overflows here.
        let carries = doubled.low > path.ones - self.0[0];
        path.note(site, "full doubled word", carries && doubled.high == path.ones);
        self.add(path, site, doubled);
        self.0[2] += top << 1 | high >> (path.bits - 1);
    }

    fn shift(&mut self) -> u64 {
        let [low, middle, top] = self.0;
        self.0 = [middle, top, 0];
        low
    }
}

/// The i for which words i and k − i both exist.
fn column(k: usize, s: usize) -> Range<usize> {
    (k + 1).saturating_sub(s)..s.min(k + 1)
}

pub(crate) fn comba(path: &mut Datapath, a: &Words, b: &Words) -> Words {
    let (s, mut sum, mut t) = (path.words, Accumulator::default(), Words::default());
    for k in 0..2 * s {
        for i in column(k, s) {
            sum.add_product(path, Site::row("a·b", k).at(i), a[i], b[k - i]);
        }
        t[k] = sum.shift();
    }
    t
}

pub(crate) fn fips(path: &mut Datapath, a: &Words, b: &Words, modulus: &Modulus) -> Words {
    let (s, mut sum) = (path.words, Accumulator::default());
    let (mut q, mut t) = (Words::default(), Words::default());
    for k in 0..=2 * s {
        for i in column(k, s) {
            sum.add_product(path, Site::row("a·b", k).at(i), a[i], b[k - i]);
            if i == k {
                q[k] = modulus.digit(path, sum.0[0]);
            }
            sum.add_product(path, Site::row("q·N", k).at(i), q[i], modulus.n[k - i]);
        }
        t[k.saturating_sub(s)] = sum.shift();
    }
    t
}

/// Montgomery reduction of a finished product.
pub(crate) fn reduce(path: &mut Datapath, product: &Words, modulus: &Modulus) -> Words {
    let (s, mut sum) = (path.words, Accumulator::default());
    let (mut q, mut t) = (Words::default(), Words::default());
    for k in 0..=2 * s {
        sum.add(path, Site::row("product's word", k), Double { high: 0, low: product[k] });
        for i in column(k, s) {
            if i == k {
                q[k] = modulus.digit(path, sum.0[0]);
            }
            sum.add_product(path, Site::row("q·N", k).at(i), q[i], modulus.n[k - i]);
        }
        t[k.saturating_sub(s)] = sum.shift();
    }
    t
}

/// The ways to count each cross term of a square twice.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Doubling {
    AddTwice,
    EachTerm,
    EachColumn,
}

impl Doubling {
    pub(crate) const ALL: [Self; 3] = [Self::AddTwice, Self::EachTerm, Self::EachColumn];

    pub(crate) fn square(self, path: &mut Datapath, a: &Words) -> Words {
        let (s, mut sum, mut t) = (path.words, Accumulator::default(), Words::default());
        for k in 0..2 * s {
            let (cross, doubling) = (Site::row("cross", k), Site::row("doubling", k));
            let mut terms = Accumulator::default();
            for i in column(k, s).filter(|i| 2 * i < k) {
                let term = path.multiply(a[i], a[k - i]);
                match self {
                    Self::AddTwice => {
                        sum.add(path, cross.at(i), term);
                        sum.add(path, doubling.at(i), term);
                    }
                    Self::EachTerm => {
                        sum.add_doubled(
                            path,
                            doubling.at(i),
                            Accumulator([term.low, term.high, 0]),
                        );
                    }
                    Self::EachColumn => terms.add(path, cross.at(i), term),
                }
            }
            if matches!(self, Self::EachColumn) {
                sum.add_doubled(path, doubling, terms);
            }
            if k % 2 == 0 {
                sum.add_product(path, Site::row("diagonal", k), a[k / 2], a[k / 2]);
            }
            t[k] = sum.shift();
        }
        t
    }
}
