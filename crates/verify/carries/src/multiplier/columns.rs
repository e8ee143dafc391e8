//! Product scanning: each column's products go into an accumulator of three words (Comba,
//! "Exponentiation cryptosystems on the IBM PC"; FIPS in Koç, Acar and Kaliski).
//!
//! Nothing comes into the accumulator's low word, and its top word only counts. So the events are in
//! the middle word, which in column c is word c + 1 of the sum.

use std::ops::Range;

use super::scanning::{CLOSING, Inputs, REDUCING};
use super::unit::{Site, Unit};
use crate::words::Word;

#[derive(Clone, Copy, Default)]
struct Accumulator([Word; 3]);

impl Accumulator {
    #[inline(always)]
    fn add(&mut self, site: Site, [low, middle, high]: [Word; 3], unit: &mut impl Unit) {
        let (low, carry) = unit.sum(self.0[0], low, false);
        unit.watch_below(low);
        let (middle, carry) = unit.add(site, self.0[1], middle, carry);
        self.0 = [low, middle, unit.sum(self.0[2], high, carry).0];
    }

    #[inline(always)]
    fn add_product(&mut self, site: Site, x: Word, y: Word, unit: &mut impl Unit) {
        let (low, high) = unit.multiply(x, y);
        self.add(site, [low, high, 0], unit);
    }

    fn doubled(self, unit: &impl Unit) -> [Word; 3] {
        let mut carry = false;
        self.0.map(|word| {
            let twice;
            (twice, carry) = unit.sum(word, word, carry);
            twice
        })
    }

    /// Gives the low word, and moves on to the next column.
    fn shift(&mut self) -> Word {
        let [low, middle, high] = self.0;
        self.0 = [middle, high, 0];
        low
    }
}

/// The rows that have a product in `column`.
fn rows(column: usize, words: usize) -> Range<usize> {
    (column + 1).saturating_sub(words)..words.min(column + 1)
}

fn site(chain: usize, row: usize, column: usize) -> Site {
    Site { chain, row, column: column + 1 }
}

/// a·b. If the carry `is_late`, each column is summed alone, and the last one's carry added after.
pub(super) fn product(t: &mut [Word], of: Inputs, is_late: bool, unit: &mut impl Unit) {
    let (words, mut sum) = (of.a.len(), Accumulator::default());
    for (column, word) in t[..2 * words].iter_mut().enumerate() {
        if unit.is_done() {
            return;
        }
        let carried = if is_late { std::mem::take(&mut sum) } else { Accumulator::default() };
        for row in rows(column, words) {
            sum.add_product(site(0, row, column), of.a[column - row], of.b[row], unit);
        }
        if is_late {
            sum.add(site(CLOSING, column / 2, column), carried.0, unit);
        }
        *word = sum.shift();
    }
}

/// How a square counts its cross terms twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubling {
    /// Each is added twice.
    Twice,
    /// Each is doubled, and added.
    Each,
    /// A column's are summed, doubled, and added.
    Column,
}

/// a². Each column runs from the outermost pair of words to the diagonal, or `outwards`.
pub(super) fn square(
    t: &mut [Word],
    a: &[Word],
    doubling: Doubling,
    outwards: bool,
    unit: &mut impl Unit,
) {
    let mut sum = Accumulator::default();
    for column in 0..2 * a.len() {
        if unit.is_done() {
            return;
        }
        let (middle, mut cross) = (column / 2, Accumulator::default());
        let diagonal = |sum: &mut Accumulator, is_due: bool, unit: &mut _| {
            if is_due && column % 2 == 0 {
                sum.add_product(site(CLOSING, middle, column), a[middle], a[middle], unit);
            }
        };
        diagonal(&mut sum, outwards, unit);
        let pairs = rows(column, a.len()).start..column.div_ceil(2);
        for step in 0..pairs.len() {
            let row = if outwards { pairs.end - 1 - step } else { pairs.start + step };
            let ((low, high), at) =
                (unit.multiply(a[row], a[column - row]), |it| site(it, row, column));
            let term = Accumulator([low, high, 0]);
            match doubling {
                Doubling::Twice => (0..2).for_each(|chain| sum.add(at(chain), term.0, unit)),
                Doubling::Each => sum.add(at(1), term.doubled(unit), unit),
                Doubling::Column => cross.add(at(0), term.0, unit),
            }
        }
        if doubling == Doubling::Column {
            sum.add(site(1, middle, column), cross.doubled(unit), unit);
        }
        diagonal(&mut sum, !outwards, unit);
        t[column] = sum.shift();
    }
}

/// The order of a column's terms in a Montgomery product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Terms {
    /// a·b and q·N take turns.
    Alternating,
    /// All of a·b, then all of q·N.
    ProductFirst,
    /// All of q·N that is known, then all of a·b.
    ReductionFirst,
    /// a·b is already in `t`. Its word comes first.
    WordFirst,
    /// The same, and its word comes last.
    WordLast,
}

/// FIPS, or its reduction alone.
pub(super) fn montgomery(t: &mut [Word], of: Inputs, terms: Terms, unit: &mut impl Unit) {
    let (words, mut sum) = (of.n.len(), Accumulator::default());
    let mut digits = Vec::<Word>::with_capacity(words);
    for (column, t) in t[..=2 * words].iter_mut().enumerate() {
        if unit.is_done() {
            return;
        }
        let all = rows(column, words);
        let products = |sum: &mut Accumulator, rows: Range<usize>, unit: &mut _| {
            for row in rows {
                sum.add_product(site(0, row, column), of.a[column - row], of.b[row], unit);
            }
        };
        let multiples =
            |sum: &mut Accumulator, rows: Range<usize>, digits: &[Word], unit: &mut _| {
                for (row, &digit) in digits.iter().enumerate().take(rows.end).skip(rows.start) {
                    sum.add_product(site(REDUCING, row, column), of.n[column - row], digit, unit);
                }
            };
        let word = site(CLOSING, column.min(2 * words - 1) / 2, column);
        match terms {
            Terms::Alternating => {
                for row in all {
                    products(&mut sum, row..row + 1, unit);
                    multiples(&mut sum, row..row + 1, &digits, unit);
                }
            }
            Terms::ProductFirst => {
                products(&mut sum, all.clone(), unit);
                multiples(&mut sum, all, &digits, unit);
            }
            Terms::ReductionFirst => {
                multiples(&mut sum, all.clone(), &digits, unit);
                products(&mut sum, all, unit);
            }
            Terms::WordFirst => {
                sum.add(word, [*t, 0, 0], unit);
                multiples(&mut sum, all, &digits, unit);
            }
            Terms::WordLast => {
                multiples(&mut sum, all, &digits, unit);
                sum.add(word, [*t, 0, 0], unit);
            }
        }
        if column < words {
            digits.push(unit.digit(column, sum.0[0], of.n_prime));
            multiples(&mut sum, column..column + 1, &digits, unit);
        }
        *t = sum.shift();
    }
}
