//! The multipliers that are modelled, and their names.

use super::columns::{self, Doubling, Terms};
use super::row::Style;
use super::scanning::{self, CLOSING, Inputs, REDUCING, Top};
use super::unit::{CHAINS, Site, Unit};
use crate::words::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Variant {
    /// A plain product by rows, which is also the first half of SOS.
    Rows(Style),
    Comba {
        is_late: bool,
    },
    SquareRows(Style),
    SquareComba {
        doubling: Doubling,
        outwards: bool,
    },
    Cios(Style),
    Fios,
    MergedFios,
    Fips(Terms),
    /// The second half of SOS.
    Reduction(Style, Top),
}

impl Variant {
    /// Those that need no Montgomery form. A long operand gets only the most usual.
    pub(super) fn plain(is_long: bool) -> Vec<Self> {
        let styles = Self::styles(is_long);
        let mut all: Vec<_> = styles.iter().map(|&style| Self::Rows(style)).collect();
        all.push(Self::Comba { is_late: false });
        all.extend(styles.iter().map(|&style| Self::SquareRows(style)));
        all.push(Self::SquareComba { doubling: Doubling::Column, outwards: false });
        if !is_long {
            all.push(Self::Comba { is_late: true });
            all.push(Self::SquareComba { doubling: Doubling::Column, outwards: true });
            for doubling in [Doubling::Twice, Doubling::Each] {
                all.extend([false, true].map(|outwards| Self::SquareComba { doubling, outwards }));
            }
        }
        all
    }

    /// Those that reduce, for operands of `words` words.
    pub(super) fn montgomery(is_long: bool, words: usize) -> Vec<Self> {
        let styles = Self::styles(is_long);
        let mut all: Vec<_> = styles.iter().map(|&style| Self::Cios(style)).collect();
        all.extend([Self::Fios, Self::Fips(Terms::Alternating)]);
        all.extend(styles.iter().map(|&style| Self::Reduction(style, Top::Kept)));
        let rounds = [2, 4, 8].into_iter().filter(|&rows| rows < words && (rows > 2 || !is_long));
        all.extend(rounds.map(|rows| Self::Reduction(Style::Mac, Top::Blocks(rows))));
        if !is_long {
            all.extend(styles.iter().map(|&style| Self::Reduction(style, Top::Rippled)));
            let orders =
                [Terms::ProductFirst, Terms::ReductionFirst, Terms::WordFirst, Terms::WordLast];
            all.extend(orders.map(Self::Fips));
            all.push(Self::MergedFios);
        }
        all
    }

    fn styles(is_long: bool) -> &'static [Style] {
        if is_long { &[Style::Product, Style::LowFirst] } else { &Style::ALL }
    }

    pub(super) fn is_square(self) -> bool {
        matches!(self, Self::SquareRows(_) | Self::SquareComba { .. })
    }

    /// Whether it has quotient digits.
    pub(super) fn reduces(self) -> bool {
        !self.is_square() && !matches!(self, Self::Rows(_) | Self::Comba { .. })
    }

    /// Whether it starts from the finished a·b, so that a squarer has a copy of it too.
    pub(super) fn takes_product(self) -> bool {
        matches!(self, Self::Reduction(..) | Self::Fips(Terms::WordFirst | Terms::WordLast))
    }

    /// Whether `chain` is one of its own. Blocks differ from SOS only in where their carries go.
    pub(super) fn has(self, chain: usize) -> bool {
        chain >= CLOSING || !matches!(self, Self::Reduction(_, Top::Blocks(_)))
    }

    /// How its rows add, if it has rows of one style.
    pub(super) fn style(self) -> Option<Style> {
        match self {
            Self::Rows(style)
            | Self::SquareRows(style)
            | Self::Cios(style)
            | Self::Reduction(style, _) => Some(style),
            Self::MergedFios => Some(Style::Product),
            Self::Fios | Self::Comba { .. } | Self::SquareComba { .. } | Self::Fips(_) => None,
        }
    }

    /// Whether a carry out of `site` would leave a plain product, or the rows of it so far.
    pub(super) fn is_at_top(self, site: Site, words: usize) -> bool {
        let top = if self.style().is_some() { site.row + words } else { 2 * words - 1 };
        !self.reduces() && site.column >= top
    }

    /// Gives a·b, or a·b + q·N, with two spare words.
    pub(super) fn run(self, of: Inputs, unit: &mut impl Unit) -> Vec<Word> {
        let mut sum = vec![0; 2 * of.n.len() + 2];
        let t = &mut sum[..];
        if self.takes_product() {
            scanning::product(t, of, Style::Mac, CHAINS, unit);
        }
        match self {
            Self::Rows(style) => scanning::product(t, of, style, 0, unit),
            Self::Comba { is_late } => columns::product(t, of, is_late, unit),
            Self::SquareRows(style) => scanning::square(t, of.a, style, unit),
            Self::SquareComba { doubling, outwards } => {
                columns::square(t, of.a, doubling, outwards, unit)
            }
            Self::Cios(style) => scanning::cios(t, of, style, unit),
            Self::Fios => scanning::fios(t, of, unit),
            Self::MergedFios => scanning::merged_fios(t, of, unit),
            Self::Fips(terms) => columns::montgomery(t, of, terms, unit),
            Self::Reduction(style, top) => scanning::reduce(t, of, style, top, unit),
        }
        sum
    }

    pub(super) fn family(self) -> &'static str {
        match self {
            Self::Reduction(_, Top::Blocks(_)) => "reduction in blocks",
            Self::Rows(_) | Self::Cios(_) | Self::Fios | Self::MergedFios | Self::Reduction(..) => {
                "operand scanning"
            }
            Self::Comba { .. } | Self::Fips(_) => "product scanning",
            Self::SquareRows(_) | Self::SquareComba { .. } => "squaring",
        }
    }

    pub(super) fn name(self) -> String {
        match self {
            Self::Rows(_) => "a product by rows".into(),
            Self::Comba { .. } => "a product by columns (Comba)".into(),
            Self::SquareRows(_) => "a square by rows".into(),
            Self::SquareComba { .. } => "a square by columns".into(),
            Self::Cios(_) => "CIOS".into(),
            Self::Fios | Self::MergedFios => "FIOS".into(),
            Self::Fips(Terms::WordFirst | Terms::WordLast) => "a reduction by columns".into(),
            Self::Fips(_) => "FIPS".into(),
            Self::Reduction(_, Top::Blocks(rows)) => {
                format!("a reduction in blocks of {rows} words")
            }
            Self::Reduction(..) => "the reduction of SOS".into(),
        }
    }

    /// What `chain` adds.
    pub(super) fn addition(self, chain: usize) -> String {
        let product = if chain < REDUCING { "a*b" } else { "q*N" };
        let in_row = |style: Style| format!("{} of {product}", style.addition(chain % REDUCING));
        match (self, chain) {
            (Self::SquareRows(_) | Self::SquareComba { .. }, CLOSING) => "the diagonal".into(),
            (Self::SquareRows(style), _) => format!("{} of the cross terms", style.addition(chain)),
            (Self::SquareComba { .. }, 0) => "a cross term".into(),
            (Self::SquareComba { .. }, _) => "the doubled cross terms".into(),
            (Self::Comba { .. }, CLOSING) => "the last column's carry".into(),
            (Self::Fips(_), CLOSING) => "the product's word".into(),
            (Self::Comba { .. } | Self::Fips(_), _) => format!("a term of {product}"),
            (Self::MergedFios, CLOSING) => "the sum and both products".into(),
            (Self::MergedFios, _) => in_row(Style::Product),
            (Self::Fios | Self::Reduction(..), CLOSING) => "a carry to the words above".into(),
            (Self::Reduction(..), CLOSING..) => "the last round's carry".into(),
            (Self::Fios, _) => in_row(Style::Mac),
            (Self::Rows(style) | Self::Cios(style) | Self::Reduction(style, _), _) => in_row(style),
        }
    }
}
