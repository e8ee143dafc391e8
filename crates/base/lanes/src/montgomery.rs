//! Montgomery products in every lane, each with its residue test.
//!
//! With limbs of w bits, R is a power of 2^w with 4N ≤ R, so products stay below 2N without a
//! subtraction (Walter, "Montgomery exponentiation needs no final subtractions").
//!
//! A product T with quotient Q has T·R = A·B + Q·N. Modulo 2^w − 1, R is 1 and a number is the sum of
//! its limbs, so that equation costs little to test. A lost or doubled carry bit is a power of two,
//! which is never a multiple of 2^w − 1. The test cannot see a term in the wrong column, or a right
//! product of the wrong factors. Such faults spoil nearly every answer, so a sample finds them.

use cryptosim_kernel::Bits;
use num_bigint::BigUint;

use crate::columns::{self, BAND, Band, first};
use crate::path::Lanes;
use crate::{to_bits, to_integer};

/// A number in each lane.
#[derive(Clone)]
pub(crate) struct Numbers<Limbs> {
    pub(crate) limbs: Vec<Limbs>,
    /// Modulo 2^w − 1, from 0 up to and including that.
    pub(crate) residue: Limbs,
}

/// The length and the width of the numbers of one group.
#[derive(Clone, Copy)]
pub(crate) struct Format<L: Lanes> {
    pub(crate) lanes: L,
    limb_bits: usize,
    length: usize,
    mask: L::Limbs,
    pub(crate) zero: L::Limbs,
}

impl<L: Lanes> Format<L> {
    /// For moduli of up to `bits` bits.
    pub(crate) fn new(lanes: L, bits: usize) -> Self {
        let limb_bits = L::limb_bits(bits + 2);
        let (mask, zero) = (lanes.gather(|_| (1 << limb_bits) - 1), lanes.gather(|_| 0));
        Self { lanes, limb_bits, length: (bits + 2).div_ceil(limb_bits), mask, zero }
    }

    pub(crate) fn r_bits(&self) -> usize {
        self.length * self.limb_bits
    }

    /// Spare lanes repeat the first of `values`, which are below R.
    pub(crate) fn split(&self, values: impl Iterator<Item = BigUint>) -> Numbers<L::Limbs> {
        let values: Vec<_> = values.map(|it| to_bits(&it)).collect();
        let limb = |index: usize| {
            let value = |lane| values.get(lane).unwrap_or(&values[0]);
            self.lanes.gather(|lane| value(lane).bits_at(index * self.limb_bits, self.limb_bits))
        };
        let limbs: Vec<_> = (0..self.length).map(limb).collect();
        let sum = limbs.iter().fold(self.zero, |sum, &limb| self.lanes.add(sum, limb));
        Numbers { residue: self.folded(sum), limbs }
    }

    pub(crate) fn join(&self, numbers: &Numbers<L::Limbs>, lane: usize) -> BigUint {
        let mut value = Bits::default();
        let limbs = numbers.limbs.iter().map(|&limbs| self.lanes.lane(limbs, lane));
        value.assign_fields(self.limb_bits, limbs);
        to_integer(&value)
    }

    /// The residue of a `sum` below 2^(2w). It is 0 only for 0.
    #[inline(always)]
    fn folded(&self, sum: L::Limbs) -> L::Limbs {
        self.fold(self.fold(sum))
    }

    #[inline(always)]
    fn fold(&self, sum: L::Limbs) -> L::Limbs {
        self.lanes.add(self.lanes.and(sum, self.mask), self.lanes.shift_down(sum, self.limb_bits))
    }
}

pub(crate) struct Montgomery<L: Lanes> {
    format: Format<L>,
    modulus: Numbers<L::Limbs>,
    /// −N⁻¹ mod 2^w.
    n_prime: L::Limbs,
    columns: Vec<L::Limbs>,
    /// Whether every product so far has passed the residue test.
    pub(crate) is_sound: bool,
}

impl<L: Lanes> Montgomery<L> {
    /// For an odd `modulus` in each lane.
    pub(crate) fn new(format: Format<L>, modulus: Numbers<L::Limbs>) -> Self {
        let Format { lanes, mask, zero, length, .. } = format;
        let inverse = |lane| cryptosim_kernel::negated_inverse(lanes.lane(modulus.limbs[0], lane));
        let n_prime = lanes.and(lanes.gather(inverse), mask);
        Self { format, modulus, n_prime, columns: vec![zero; 2 * length], is_sound: true }
    }

    /// Replaces `a` by its product with `b`, or without one by its square.
    pub(crate) fn multiply(&mut self, a: &mut Numbers<L::Limbs>, b: Option<&Numbers<L::Limbs>>) {
        let lanes = self.format.lanes;
        lanes.enabled(
            #[inline(always)]
            || {
                match b {
                    Some(b) => columns::add_product(lanes, &a.limbs, &b.limbs, &mut self.columns),
                    None => columns::square(lanes, &a.limbs, &mut self.columns),
                }
                let factors = [a.residue, b.unwrap_or(a).residue];
                let quotient = self.reduce(a);
                self.test([factors, [quotient, self.modulus.residue]], a.residue);
            },
        );
    }

    /// Adds Q·N to the columns and moves their upper half to `product`, leaving them zero. Gives
    /// the residue of Q.
    #[inline(always)]
    fn reduce(&mut self, product: &mut Numbers<L::Limbs>) -> L::Limbs {
        let format = self.format;
        let Format { lanes, limb_bits, length, mask, zero } = format;
        let (whole, mut quotient) = (length - length % BAND, zero);
        for row in (0..whole).step_by(BAND) {
            quotient = lanes.add(quotient, self.clear_columns::<BAND>(row));
        }
        for row in whole..length {
            quotient = lanes.add(quotient, self.clear_columns::<1>(row));
        }
        let (mut carry, mut sum) = (zero, zero);
        for (limb, column) in product.limbs.iter_mut().zip(&mut self.columns[length..]) {
            let total = lanes.add(std::mem::replace(column, zero), carry);
            (*limb, carry) = (lanes.and(total, mask), lanes.shift_down(total, limb_bits));
            sum = lanes.add(sum, *limb);
        }
        product.residue = format.folded(sum);
        format.folded(quotient)
    }

    /// Finds the limbs of Q that clear `ROWS` columns from `row` on, and gives their sum.
    #[inline(always)]
    fn clear_columns<const ROWS: usize>(&mut self, row: usize) -> L::Limbs {
        let Format { lanes, limb_bits, mask, zero, .. } = self.format;
        let (modulus, columns) = (&self.modulus.limbs[..], &mut self.columns[row..]);
        let (low_limbs, next): ([_; ROWS], [_; ROWS]) = (first(modulus), first(&columns[ROWS..]));
        let (mut band, mut digits, mut sum) = (Band::new(lanes, columns), [zero; ROWS], zero);
        for (digit, next) in digits.iter_mut().zip(next) {
            *digit = lanes.and(lanes.add_low(zero, band.open[0], self.n_prime), mask);
            let cleared = band.step(&low_limbs, *digit, next);
            band.open[0] = lanes.add(band.open[0], lanes.shift_down(cleared, limb_bits));
            sum = lanes.add(sum, *digit);
        }
        columns[..ROWS].fill(zero);
        band.finish(&digits, &modulus[ROWS..], &mut columns[ROWS..]);
        sum
    }

    /// Whether the two products of residues in `terms` add up to `residue`.
    #[inline(always)]
    fn test(&mut self, terms: [[L::Limbs; 2]; 2], residue: L::Limbs) {
        let format = self.format;
        // With the modulus added, neither side is 0, and so a residue has one spelling.
        let (lanes, mut sum) = (format.lanes, format.mask);
        for [a, b] in terms {
            sum = lanes.add_high(lanes.add_low(sum, a, b), a, b);
        }
        let left = format.folded(format.fold(sum));
        let right = format.folded(lanes.add(residue, format.mask));
        for lane in 0..L::COUNT {
            self.is_sound &= lanes.lane(left, lane) == lanes.lane(right, lane);
        }
    }
}
