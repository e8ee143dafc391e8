//! From a sum of products to its steps. The words' products are added column by column, the lowest first.
//!
//! Montgomery's reduction finds a quotient for each low word, and each waits for the one before. In a
//! deep pipeline that is most of the time. So only the last low word gets a quotient here. Each other
//! one, tᵢ, is *folded*: tᵢ·2^(Wi) is congruent to tᵢ·Cᵢ·2^(W(s−1)) for a constant Cᵢ below N, and
//! those products wait for no quotient. A reduction takes s² + 1 products of words, and leaves
//!
//! ```text
//! (sum − Σ tᵢ·2^(Wi)) / R + (Σ tᵢ·Cᵢ − q·N) / 2^W
//! ```

use super::{Address, Carry, DESTINATION, Order, SCRATCH, Scale, Source, Step, Store, distance};
use crate::Config;

/// Some words in a row, the lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Factor {
    /// As [`Address::base`].
    pub(crate) base: u8,
    pub(crate) offset: usize,
    pub(crate) words: usize,
}

/// `weight`·x·y·2^(W·`column`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    /// ±1 or ±2.
    pub(crate) weight: i64,
    pub(crate) x: Factor,
    pub(crate) y: Factor,
    pub(crate) column: usize,
}

/// Where the constants of a reduction are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modulus {
    pub(crate) value: usize,
    /// N⁻¹ mod 2^W.
    pub(crate) inverse: usize,
    /// Cᵢ = 2^(−W(s−1−i)) mod N, for i from 0 to s − 2.
    pub(crate) folds: usize,
}

/// What an instruction works out. Instructions that differ only in their addresses share a routine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sum {
    pub(crate) terms: Vec<Term>,
    /// With it, the low s columns are reduced away.
    pub(crate) modulus: Option<Modulus>,
    /// The columns that go to the destination.
    pub(crate) result: std::ops::Range<usize>,
    /// How the last of them does.
    pub(crate) top: Store,
}

/// A product of two words.
#[derive(Clone, Copy, Default)]
struct Factors {
    x: Address,
    y: Address,
    source: Source,
    scale: Scale,
    negates: bool,
}

/// What a product of two words must wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Nothing,
    /// The low word of this column, as its x.
    Column(usize),
    Quotient,
}

/// The steps of a sum.
#[derive(Clone, Debug)]
pub(crate) struct Routine {
    pub(crate) steps: Vec<Step>,
}

impl Factor {
    fn word(self, index: usize) -> Address {
        Address { base: self.base, offset: (self.offset + index) as u32 }
    }
}

fn absolute(address: usize) -> Address {
    Address { base: 0, offset: address as u32 }
}

impl Sum {
    /// The products of words in each column.
    fn columns(&self, s: usize) -> Vec<Vec<(Need, Factors)>> {
        let mut columns = vec![Vec::new(); self.result.end];
        let mut add = |column: usize, need, factors| {
            columns.get_mut(column).map(|products| products.push((need, factors)))
        };
        for &Term { weight, x, y, column } in &self.terms {
            // A square's products off the diagonal come in pairs.
            let is_square = x == y && weight.abs() == 1;
            for (i, j) in (0..x.words).flat_map(|i| (0..y.words).map(move |j| (i, j))) {
                let is_doubled = weight.abs() == 2 || is_square && i != j;
                let scale = if is_doubled { Scale::Two } else { Scale::One };
                let (x, y, negates) = (x.word(i), y.word(j), weight < 0);
                if !is_square || i <= j {
                    let factors = Factors { x, y, scale, negates, ..Factors::default() };
                    add(column + i + j, Need::Nothing, factors);
                }
            }
        }
        if let Some(Modulus { value, inverse, folds }) = self.modulus {
            let by = |y| Factors { y: absolute(y), ..Factors::default() };
            for (i, j) in (0..s - 1).flat_map(|i| (0..s).map(move |j| (i, j))) {
                add(s - 1 + j, Need::Column(i), by(folds + i * s + j));
            }
            add(s, Need::Column(s - 1), Factors { scale: Scale::Quotient, ..by(inverse) });
            // The low word of q·N is that of column s − 1. It cancels with no borrow, and is left out.
            for j in 0..s {
                let scale = if j == 0 { Scale::High } else { Scale::One };
                let factors = Factors { scale, negates: true, ..by(value + j) };
                add(s.max(s - 1 + j), Need::Quotient, factors);
            }
        }
        columns
    }

    /// What happens to the low word of a finished `column`.
    fn store(&self, column: usize) -> (Store, Address) {
        match column.checked_sub(self.result.start) {
            Some(word) => (
                if column + 1 == self.result.end { self.top } else { Store::Word },
                Address { base: DESTINATION, offset: word as u32 },
            ),
            None if self.modulus.is_some() => (Store::Word, absolute(SCRATCH + column)),
            None => (Store::Nowhere, Address::default()),
        }
    }
}

/// The clocks on which the results that products wait for were issued.
struct Issued {
    columns: Vec<usize>,
    quotient: Option<usize>,
}

impl Issued {
    /// `factors` with the source of its x on this `clock`, if that is there.
    fn ready(&self, (need, factors): (Need, Factors), clock: usize) -> Option<Factors> {
        match need {
            Need::Nothing => Some(factors),
            Need::Column(column) => {
                let source = match clock - self.columns[column] {
                    distance::ACCUMULATOR => Source::Accumulator,
                    distance::MEMORY.. => Source::Memory,
                    _ => return None,
                };
                Some(Factors { x: absolute(SCRATCH + column), source, ..factors })
            }
            Need::Quotient => (clock - self.quotient? >= distance::QUOTIENT)
                .then_some(Factors { source: Source::Quotient, ..factors }),
        }
    }
}

impl Routine {
    /// Fills each lane on each clock with a product that is ready, if the column has one.
    pub(crate) fn new(sum: &Sum, config: &Config) -> Self {
        let columns = sum.columns(config.words());
        let filled = columns.iter().position(|products| !products.is_empty());
        // A word below the one under a shift's result carries nothing into it.
        let unread = if sum.modulus.is_some() { 0 } else { sum.result.start.saturating_sub(1) };
        let first = filled.unwrap_or(usize::MAX).clamp(unread, sum.result.start);
        let mut issued = Issued { columns: vec![0; columns.len()], quotient: None };
        let mut steps: Vec<Step> = Vec::new();
        for (column, mut products) in columns.into_iter().enumerate().skip(first) {
            let mut carry = if column == first { Carry::Clear } else { Carry::Shift };
            loop {
                let mut step = Step::default();
                step.orders.carry = std::mem::take(&mut carry);
                for lane in 0..config.lanes() {
                    let ready = products.iter().enumerate().filter_map(|(place, &product)| {
                        Some((place, issued.ready(product, steps.len())?))
                    });
                    // The quotient first, as more waits for it; then what is there for one clock only.
                    let Some((place, factors)) = ready.min_by_key(|(_, it)| {
                        (it.scale != Scale::Quotient, it.source != Source::Accumulator)
                    }) else {
                        break;
                    };
                    products.remove(place);
                    if factors.scale == Scale::Quotient {
                        issued.quotient = Some(steps.len());
                    }
                    let Factors { x, y, source, scale, negates } = factors;
                    step.from[lane] = [x, y];
                    step.orders.lanes[lane] = Order { source, scale, negates };
                }
                if products.is_empty() {
                    (step.orders.store, step.to) = sum.store(column);
                    issued.columns[column] = steps.len();
                    steps.push(step);
                    break;
                }
                steps.push(step);
            }
        }
        Self { steps }
    }

    /// Each word that it reads from the memories, with its clock.
    pub(crate) fn reads(&self) -> impl Iterator<Item = (Address, usize)> {
        let of_step = |(clock, step): (usize, &Step)| {
            step.from.into_iter().flatten().map(move |address| (address, clock))
        };
        self.steps.iter().enumerate().flat_map(of_step)
    }

    /// The clock of the step that finishes each word of the destination.
    pub(crate) fn writes(&self) -> Vec<usize> {
        let steps = self.steps.iter().enumerate();
        steps.filter(|(_, step)| step.to.base == DESTINATION).map(|(clock, _)| clock).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scheduler;

    /// The steps of a Montgomery product of 256 bits, and the products of words in them.
    fn size(dsps: usize, y_base: u8) -> (usize, usize) {
        let config = Config { bits: 256, dsps, scheduler: Scheduler::NEWEST };
        let s = config.words();
        let [x, y] = [1, y_base].map(|base| Factor { base, offset: 0, words: s });
        let sum = Sum {
            terms: vec![Term { weight: 1, x, y, column: 0 }],
            modulus: Some(Modulus { value: 100, inverse: 200, folds: 300 }),
            result: s..2 * s,
            top: Store::Top,
        };
        let Routine { steps } = Routine::new(&sum, &config);
        let lanes = steps.iter().flat_map(|step| step.from);
        (steps.len(), lanes.filter(|[_, y]| *y != Address::default()).count())
    }

    #[test]
    fn a_product_keeps_its_multiplier_busy() {
        assert_eq!(size(16, 2), (36, 33));
        assert_eq!(size(16, 1), (32, 27));
        assert_eq!(size(4, 2), (130, 129));
    }
}
