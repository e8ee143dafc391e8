//! The arithmetic that the multipliers are written in. A multiplier is written once, and is run to
//! record its events, to measure one of them, or on upper bounds in place of values.

use super::row::ROW_CHAINS;
use crate::words::{Format, Word};

/// The chains that a multiplier may have. One beyond them is computed and not watched.
pub(super) const CHAINS: usize = 3 * ROW_CHAINS;

/// One addition of two words in an unrolled multiplier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Site {
    /// Which of the additions in the loop's body.
    pub(super) chain: usize,
    /// The word of b, or the quotient digit, whose products are being added.
    pub(super) row: usize,
    /// The word of the double-width sum. It is never below the row.
    pub(super) column: usize,
}

impl Site {
    /// The same row, `chains` further on in the loop's body, at `column`.
    #[inline(always)]
    pub(super) fn at(self, chains: usize, column: usize) -> Self {
        Self { chain: self.chain + chains, column, ..self }
    }
}

pub(super) trait Unit {
    fn format(&self) -> Format;

    /// Sees the two words that `site` adds, and whether anything comes in beside them.
    fn watch(&mut self, site: Site, x: Word, y: Word, carry: bool);

    /// Sees the sum that the next site's carry comes from, where that is no site itself.
    #[inline(always)]
    fn watch_below(&mut self, _sum: Word) {}

    #[inline(always)]
    fn multiply(&self, x: Word, y: Word) -> (Word, Word) {
        self.format().multiply(x, y)
    }

    /// An addition that cannot pass a carry on, or whose words are watched elsewhere.
    #[inline(always)]
    fn sum(&self, x: Word, y: Word, carry: bool) -> (Word, bool) {
        self.format().add(x, y, carry)
    }

    #[inline(always)]
    fn add(&mut self, site: Site, x: Word, y: Word, carry: bool) -> (Word, bool) {
        self.watch(site, x, y, carry);
        self.sum(x, y, carry)
    }

    /// The quotient digit that clears the word `low`.
    fn digit(&self, _row: usize, low: Word, n_prime: Word) -> Word {
        self.multiply(low, n_prime).0
    }

    /// How many of the `count` words of a row from column `first` on matter.
    fn needed(&self, _first: usize, count: usize) -> usize {
        count
    }

    /// Whether it watches any of the chains of the row that starts at `site`. If not, only the row's
    /// sum matters.
    fn watches_row(&self, _site: Site) -> bool {
        true
    }

    /// Sees that a row of this many words was added without being watched.
    fn pass_over(&mut self, _words: usize) {}

    /// Whether the rest of the product matters no more.
    fn is_done(&self) -> bool {
        false
    }
}

/// Calls its function with each site through which a carry passes.
pub(super) struct Recorder<F>(pub(super) Format, pub(super) F);

impl<F: FnMut(Site)> Unit for Recorder<F> {
    fn format(&self) -> Format {
        self.0
    }

    #[inline(always)]
    fn watch(&mut self, site: Site, x: Word, y: Word, carry: bool) {
        if x ^ y == self.0.ones && carry && site.chain < CHAINS {
            self.1(site);
        }
    }

    fn watches_row(&self, site: Site) -> bool {
        site.chain < CHAINS
    }
}

/// How near a site came to its event.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// x + y + 1 mod 2^W, which the event needs to be zero.
    pub(super) miss: Word,
    pub(super) carry: bool,
    /// The sum of the words below, if it is watched. It carries when it wraps to zero.
    pub(super) below: Option<Word>,
}

/// Reads one site, and skips what cannot bear on it.
pub(super) struct Probe<'a> {
    pub(super) format: Format,
    pub(super) site: Site,
    /// Quotient digits to use in place of those that the operands give.
    pub(super) digits: Option<&'a [Word]>,
    pub(super) below: Option<Word>,
    pub(super) reading: Option<Reading>,
    /// The additions made, as a measure of time that is the same on every machine.
    pub(super) additions: usize,
}

impl Unit for Probe<'_> {
    fn format(&self) -> Format {
        self.format
    }

    #[inline(always)]
    fn watch(&mut self, site: Site, x: Word, y: Word, carry: bool) {
        self.additions += 1;
        if site == self.site {
            self.reading =
                Some(Reading { miss: self.format.add(x, y, true).0, carry, below: self.below });
        }
    }

    fn watch_below(&mut self, sum: Word) {
        self.below = Some(sum);
    }

    fn digit(&self, row: usize, low: Word, n_prime: Word) -> Word {
        self.digits.map_or_else(|| self.multiply(low, n_prime).0, |digits| digits[row])
    }

    fn needed(&self, first: usize, count: usize) -> usize {
        count.min((self.site.column + 1).saturating_sub(first))
    }

    fn watches_row(&self, site: Site) -> bool {
        site.row == self.site.row && site.chain / ROW_CHAINS == self.site.chain / ROW_CHAINS
    }

    fn pass_over(&mut self, words: usize) {
        self.additions += 2 * words;
    }

    fn is_done(&self) -> bool {
        self.reading.is_some()
    }
}

/// Takes each word for the most that it can be, and tells its function of every site whether the two
/// words can reach all ones, and whether a carry can come in.
pub(super) struct Bounds<F>(pub(super) Format, pub(super) F);

impl<F: FnMut(Site, bool, bool)> Unit for Bounds<F> {
    fn format(&self) -> Format {
        self.0
    }

    fn watch(&mut self, site: Site, x: Word, y: Word, carry: bool) {
        if site.chain < CHAINS {
            self.1(site, x >= self.0.ones - y, carry);
        }
    }

    fn multiply(&self, x: Word, y: Word) -> (Word, Word) {
        let (low, high) = self.0.multiply(x, y);
        (if high > 0 { self.0.ones } else { low }, high)
    }

    fn sum(&self, x: Word, y: Word, carry: bool) -> (Word, bool) {
        let (sum, carry) = self.0.add(x, y, carry);
        (if carry { self.0.ones } else { sum }, carry)
    }

    fn digit(&self, _: usize, _: Word, _: Word) -> Word {
        self.0.ones
    }
}
