//! Adding a number times a word to a running sum, in the orders that people write.

use super::unit::{Site, Unit};
use crate::words::{Format, Word};

/// The chains that one row takes.
pub(super) const ROW_CHAINS: usize = 3;

/// The order in which the sum T, the products' low words L and their high words H come together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// Multiply-accumulate as (T + L) + C, where C is the whole word that the last one carried.
    Mac,
    /// Multiply-accumulate as (L + C) + T.
    CarryFirst,
    /// One carry chain for L + H, and one to add that to T.
    Product,
    /// One carry chain for T + H, and one to add L.
    HighFirst,
    /// One carry chain for T + L, and one to add H.
    LowFirst,
}

impl Style {
    pub(super) const ALL: [Self; 5] =
        [Self::Mac, Self::CarryFirst, Self::Product, Self::HighFirst, Self::LowFirst];

    /// What `chain` of a row adds.
    pub(super) fn addition(self, chain: usize) -> &'static str {
        match (self, chain) {
            (_, 2) => "the top word and the kept bit",
            (Self::Mac | Self::LowFirst, 0) => "the sum and a low half",
            (Self::Mac, _) => "the sum, a low half and the carried word",
            (Self::CarryFirst, 0) => "a low half and the carried word",
            (Self::CarryFirst, _) => "a low half, the carried word and the sum",
            (Self::Product, 0) => "a low half and a high half",
            (Self::Product, _) => "the sum and the row's product",
            (Self::HighFirst, 0) => "the sum and a high half",
            (Self::HighFirst, _) => "the sum, a high half and a low half",
            (Self::LowFirst, _) => "the sum, a low half and a high half",
        }
    }
}

/// One row of products.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    /// Its first chain and its first column.
    pub(super) site: Site,
    pub(super) x: &'a [Word],
    pub(super) y: Word,
    /// A bit that the row before left for this one's top word.
    pub(super) kept: bool,
}

impl Row<'_> {
    /// Adds x·y to `t`, up to the word above x, and gives the carry out of that.
    #[inline(always)]
    pub(super) fn add_to(self, t: &mut [Word], style: Style, unit: &mut impl Unit) -> bool {
        let needed = Self { x: &self.x[..unit.needed(self.site.column, self.x.len())], ..self };
        if unit.watches_row(self.site) {
            needed.add_watched(t, style, unit)
        } else if self.y == 0 && !self.kept {
            false
        } else {
            unit.pass_over(needed.x.len());
            needed.add_unwatched(t, unit.format())
        }
    }

    /// Every style gives this sum. The solver spends most of its time here.
    #[inline(always)]
    fn add_unwatched(self, t: &mut [Word], format: Format) -> bool {
        let (Self { site, x, y, kept }, mut high) = (self, 0);
        let top = site.column + x.len();
        for (t, &x) in t[site.column..top].iter_mut().zip(x) {
            (*t, high) = format.multiply_add(x, y, [*t, high]);
        }
        let out;
        (t[top], out) = format.add(t[top], high, kept);
        out
    }

    #[inline(always)]
    fn add_watched(self, t: &mut [Word], style: Style, unit: &mut impl Unit) -> bool {
        let Self { site, x, y, kept } = self;
        let top = site.column + x.len();
        let (mut high, mut first, mut second) = (0, false, false);
        for ((column, t), &x) in (site.column..).zip(&mut t[site.column..top]).zip(x) {
            let ((low, next_high), at) = (unit.multiply(x, y), |chain| site.at(chain, column));
            let half;
            match style {
                Style::Mac | Style::CarryFirst => {
                    let [early, late] = if style == Style::Mac { [*t, high] } else { [high, *t] };
                    unit.watch(at(0), early, low, late != 0);
                    (half, first) = unit.sum(early, low, false);
                    // A sum that has overflowed is not all ones itself.
                    unit.watch(at(1), half, late, first && late != 0);
                    (*t, second) = unit.sum(half, late, false);
                    // x·y + t + C < 2^(2W), so this cannot overflow.
                    high = unit.sum(next_high, first.into(), second).0;
                    continue;
                }
                Style::Product => {
                    (half, first) = unit.add(at(0), low, high, first);
                    (*t, second) = unit.add(at(1), *t, half, second);
                }
                Style::HighFirst | Style::LowFirst => {
                    let [early, late] =
                        if style == Style::LowFirst { [low, high] } else { [high, low] };
                    (half, first) = unit.add(at(0), *t, early, first);
                    (*t, second) = unit.add(at(1), half, late, second);
                }
            }
            high = next_high;
        }

        let (t, at) = (&mut t[top], |chain| site.at(chain, top));
        let (half, out, last_out);
        match style {
            Style::Mac | Style::CarryFirst => {
                (*t, out) = unit.add(at(2), *t, high, kept);
                return out;
            }
            Style::Product => {
                let high = unit.sum(high, 0, first).0;
                (half, out) = unit.add(at(1), *t, high, second);
                (*t, last_out) = unit.add(at(2), half, 0, kept);
            }
            Style::HighFirst => {
                (half, out) = unit.add(at(0), *t, high, first);
                (*t, last_out) = unit.add(at(1), half, kept.into(), second);
            }
            Style::LowFirst => {
                (half, out) = unit.add(at(0), *t, kept.into(), first);
                (*t, last_out) = unit.add(at(1), half, high, second);
            }
        }
        out | last_out
    }
}

/// Adds `carry` to the words of `t` from the column of `site` up to `end`, and gives the carry out.
#[inline(always)]
pub(super) fn ripple(
    t: &mut [Word],
    site: Site,
    end: usize,
    mut carry: bool,
    unit: &mut impl Unit,
) -> bool {
    let end = site.column + unit.needed(site.column, end.saturating_sub(site.column));
    for (column, word) in t.iter_mut().enumerate().take(end).skip(site.column) {
        (*word, carry) = unit.add(site.at(0, column), *word, 0, carry);
    }
    carry
}
