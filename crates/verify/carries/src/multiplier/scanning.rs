//! Operand scanning, after Koç, Acar and Kaliski, "Analyzing and comparing Montgomery multiplication
//! algorithms". Nothing is shifted: `t` is the double-width sum, and row i starts at its word i.

use super::row::{ROW_CHAINS, Row, Style, ripple};
use super::unit::{Site, Unit};
use crate::words::{Format, Word};

/// The first chain of the rows of q·N, and of what follows them.
pub(super) const REDUCING: usize = ROW_CHAINS;
pub(super) const CLOSING: usize = 2 * ROW_CHAINS;

/// The words of a product's inputs, all of one length.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub(super) a: &'a [Word],
    pub(super) b: &'a [Word],
    pub(super) n: &'a [Word],
    /// −N⁻¹ mod 2^W.
    pub(super) n_prime: Word,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(format: Format, n: &'a [Word], a: &'a [Word], b: &'a [Word]) -> Self {
        Self { a, b, n, n_prime: format.inverse(n[0]).wrapping_neg() & format.ones }
    }

    fn of_product(self, chain: usize, row: usize) -> Row<'a> {
        Row { site: Site { chain, row, column: row }, x: self.a, y: self.b[row], kept: false }
    }

    /// The multiple of N that clears the word `low` in column `row`.
    fn of_reduction(self, row: usize, low: Word, unit: &impl Unit) -> Row<'a> {
        let site = Site { chain: REDUCING, row, column: row };
        Row { site, x: self.n, y: unit.digit(row, low, self.n_prime), kept: false }
    }
}

/// a·b, with its chains from `chain` on.
pub(super) fn product(
    t: &mut [Word],
    of: Inputs,
    style: Style,
    chain: usize,
    unit: &mut impl Unit,
) {
    for row in 0..of.b.len() {
        if unit.is_done() {
            return;
        }
        of.of_product(chain, row).add_to(t, style, unit);
    }
}

/// a², as the cross terms, doubled, and then the diagonal.
pub(super) fn square(t: &mut [Word], a: &[Word], style: Style, unit: &mut impl Unit) {
    for row in 0..a.len() - 1 {
        if unit.is_done() {
            return;
        }
        let site = Site { chain: 0, row, column: 2 * row + 1 };
        Row { site, x: &a[row + 1..], y: a[row], kept: false }.add_to(t, style, unit);
    }
    let (mut shifted_out, mut carry) = (false, false);
    for (column, t) in t[..2 * a.len()].iter_mut().enumerate() {
        let (row, doubled);
        (row, (doubled, shifted_out)) = (column / 2, unit.sum(*t, *t, shifted_out));
        let (low, high) = unit.multiply(a[row], a[row]);
        let site = Site { chain: CLOSING, row, column };
        (*t, carry) = unit.add(site, doubled, [low, high][column % 2], carry);
    }
}

/// CIOS: a row of a·b, then a row of q·N. Their carries meet in one extra top word.
pub(super) fn cios(t: &mut [Word], of: Inputs, style: Style, unit: &mut impl Unit) {
    for row in 0..of.n.len() {
        if unit.is_done() {
            return;
        }
        let first = of.of_product(0, row).add_to(t, style, unit);
        let second = of.of_reduction(row, t[row], unit).add_to(t, style, unit);
        t[row + of.n.len() + 1] = Word::from(first) + Word::from(second);
    }
}

/// FIOS with one adder for both products: a·b_i + q·N is formed first, and then added to the sum.
pub(super) fn merged_fios(t: &mut [Word], of: Inputs, unit: &mut impl Unit) {
    let mut both = vec![0; t.len()];
    for row in 0..of.n.len() {
        if unit.is_done() {
            return;
        }
        let end = row + of.n.len() + 2;
        both[row..end].fill(0);
        of.of_product(0, row).add_to(&mut both, Style::Product, unit);
        let low = unit.sum(t[row], both[row], false).0;
        both[end - 1] =
            of.of_reduction(row, low, unit).add_to(&mut both, Style::Product, unit).into();
        let mut carry = false;
        for column in row..end {
            let site = Site { chain: CLOSING, row, column };
            (t[column], carry) = unit.add(site, t[column], both[column], carry);
        }
    }
}

/// FIOS as its authors give it: each word's a·b leaves its high word in the sum at once, and the
/// carry of that ripples upwards.
pub(super) fn fios(t: &mut [Word], of: Inputs, unit: &mut impl Unit) {
    /// x·y + t + carried, as two words.
    fn mac(site: Site, [x, y, t, carried]: [Word; 4], unit: &mut impl Unit) -> (Word, Word) {
        let (low, high) = unit.multiply(x, y);
        unit.watch(site, t, low, carried != 0);
        let (half, first) = unit.sum(t, low, false);
        unit.watch(site.at(1, site.column), half, carried, first && carried != 0);
        let (sum, second) = unit.sum(half, carried, false);
        (sum, unit.sum(high, first.into(), second).0)
    }
    let words = of.n.len();
    for row in 0..words {
        if unit.is_done() {
            return;
        }
        let (site, mut digit, mut carried) = (Site { chain: 0, row, column: row }, 0, 0);
        for (column, (&a, &n)) in (row..).zip(of.a.iter().zip(of.n)) {
            let (low, high) = mac(site.at(0, column), [a, of.b[row], t[column], carried], unit);
            let mut carry;
            (t[column + 1], carry) = unit.sum(t[column + 1], high, false);
            // Only the first word that the carry meets is an event of this position.
            unit.watch(site.at(CLOSING, column + 2), t[column + 2], 0, carry);
            for word in &mut t[column + 2..row + words + 2] {
                if !carry {
                    break;
                }
                (*word, carry) = unit.sum(*word, 0, true);
            }
            if column == row {
                digit = unit.digit(row, low, of.n_prime);
            }
            (t[column], carried) = mac(site.at(REDUCING, column), [n, digit, low, 0], unit);
        }
        let carry;
        (t[row + words], carry) = unit.sum(t[row + words], carried, false);
        t[row + words + 1] = unit.sum(t[row + words + 1], 0, carry).0;
    }
}

/// Where the carry out of a row of q·N goes, when the whole product is already in the sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Top {
    /// It ripples up at once.
    Rippled,
    /// It is kept for the next row's top word.
    Kept,
    /// Rows go in rounds of this many. A round's carry is kept until the end of the next round.
    Blocks(usize),
}

/// The second half of SOS.
pub(super) fn reduce(t: &mut [Word], of: Inputs, style: Style, top: Top, unit: &mut impl Unit) {
    let words = of.n.len();
    let (mut kept, mut of_round) = (false, false);
    for row in 0..words {
        if unit.is_done() {
            return;
        }
        let mut multiple = of.of_reduction(row, t[row], unit);
        multiple.kept = kept && top == Top::Kept;
        let (carry, site) =
            (multiple.add_to(t, style, unit), Site { chain: CLOSING, row, column: row });
        match top {
            Top::Rippled => _ = ripple(t, site.at(0, row + words + 1), 2 * words + 1, carry, unit),
            Top::Kept => kept = carry,
            Top::Blocks(rows) => {
                let first = row - row % rows;
                let end = (first + rows).min(words) + words;
                of_round |= ripple(t, site.at(0, row + words + 1), end, carry, unit);
                if row + words + 1 == end {
                    let late = ripple(t, site.at(1, first + words), end, kept, unit);
                    kept = std::mem::take(&mut of_round) | late;
                }
            }
        }
    }
    t[2 * words] = unit.sum(t[2 * words], 0, kept).0;
}
