//! The fit of a table that counts resources.
//!
//! A design has five sizes or so, and placing one takes minutes, so no table is a full grid. The fit
//! starts from the nearest row and changes one size at a time. Each change has the effect that it has
//! in the nearest *series*: rows that differ in that size alone.

use std::cmp::Ordering;

use crate::estimate::{Quantity, distinct};
use crate::lines::{Point, on_line};
use crate::row::Row;
use crate::{Basis, Size};

/// The depth of an ECP5's memory of LUTs.
const BANK_WORDS: f64 = 16.0;

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    /// K; or the banks that a number takes, where the area moves in steps with those.
    Bits,
    WordBits,
    Units,
    /// A parameter that takes numbers.
    Number,
    /// One that takes words, which have no order.
    Word,
}

/// A value on each axis.
type Place = Vec<f64>;

/// Where the rows of one block lie, and the design that is asked for.
pub(crate) struct Grid<'a> {
    axes: Vec<Axis>,
    target: Place,
    rows: Vec<(&'a Row, Place)>,
    size: Size<'a>,
    basis: Basis,
    /// Whether the design's rows say which blocks grow with its units.
    knows_each: bool,
}

/// A row's figure. That of a block which the design has several of is for one.
#[derive(Clone, Copy)]
struct Sample<'a> {
    place: &'a [f64],
    value: f64,
}

impl<'a> Grid<'a> {
    /// For a table of that `basis`.
    pub(crate) fn new(rows: &[&'a Row], size: Size<'a>, basis: Basis, knows_each: bool) -> Self {
        // Another vendor's banks have another depth.
        let spare_bits = size.stored_spare_bits.filter(|_| basis == Basis::Synthesised);
        let place = |row: &Row| {
            let own = |given: Option<u32>, own: usize| given.map_or(own as f64, f64::from);
            let (bits, word_bits) = (own(row.bits, size.bits), own(row.s, size.word_bits));
            let banks = |spare: usize| ((bits + spare as f64) / (word_bits * BANK_WORDS)).ceil();
            vec![spare_bits.map_or(bits, banks), word_bits, own(row.units, size.units)]
        };
        let mut grid = Self {
            axes: vec![Axis::Bits, Axis::WordBits, Axis::Units],
            target: place(&Row::default()),
            rows: rows.iter().map(|&row| (row, place(row))).collect(),
            size,
            basis,
            knows_each,
        };
        for (name, own) in size.options {
            let given = |row: &'a Row| row.option(name).unwrap_or(own).to_owned();
            let texts = distinct([own.clone()].into_iter().chain(rows.iter().copied().map(given)));
            let numbers: Option<Place> = texts.iter().map(|text| text.parse().ok()).collect();
            grid.axes.push(if numbers.is_some() { Axis::Number } else { Axis::Word });
            let values = numbers.unwrap_or_else(|| (0..texts.len()).map(|it| it as f64).collect());
            grid.target.push(values[0]);
            for (row, place) in &mut grid.rows {
                let text = given(row);
                place.extend(texts.iter().position(|it| *it == text).map(|index| values[index]));
            }
        }
        grid
    }

    /// `None` if no row gives the `quantity`, or no series shows what the design's S or options do.
    pub(crate) fn fit(&self, quantity: Quantity) -> Option<(f64, Basis)> {
        let is_each = |row: &Row| row.each && quantity != Quantity::Period;
        let samples = self.rows.iter().filter_map(|(row, place)| {
            let count = row.units.filter(|_| is_each(row)).map_or(1.0, f64::from);
            Some((*row, Sample { place, value: quantity.of(row)? / count }))
        });
        let (rows, samples): (Vec<&Row>, Vec<Sample<'_>>) = samples.unzip();
        let bits = self.size.bits as f64;
        let off_bits = |row: &Row| doublings(row.bits.map_or(bits, f64::from), bits);
        let remoteness = |index: usize| {
            (self.distance(samples[index].place, &self.target), off_bits(rows[index]))
        };
        let nearest = (0..rows.len()).min_by(|&a, &b| order(remoteness(a), remoteness(b)))?;
        let (row, mut place) = (rows[nearest], samples[nearest].place.to_vec());
        let mut value = samples[nearest].value;
        let mut basis = if row.calibrated { Basis::Calibrated } else { self.basis };
        if off_bits(row) > 0.0 {
            basis = Basis::Interpolated;
        }

        for (axis, &to) in self.target.iter().enumerate() {
            let from = place[axis];
            if from == to {
                continue;
            }
            let scale = Scale::of(quantity, self.axes[axis], is_each(row));
            if let Some(series) = self.series(&samples, &place, axis) {
                let [before, after] = [from, to].map(|size| scale.read(&series, size));
                // The ratio to a figure near zero would be noise.
                value = match before.value > value / 10.0 {
                    true => value * after.value / before.value,
                    false => (value + after.value - before.value).max(0.0),
                };
                basis = basis.max(Basis::Interpolated).max(before.basis).max(after.basis);
            } else {
                value *= match self.axes[axis] {
                    Axis::WordBits | Axis::Number | Axis::Word => return None,
                    // The worst case, so that a larger design is not taken to fit.
                    Axis::Bits if quantity.grows_with_bits() => (to / from).max(1.0),
                    Axis::Units if quantity != Quantity::Period && !self.knows_each => {
                        (to / from).max(1.0)
                    }
                    Axis::Bits | Axis::Units => 1.0,
                };
                basis = Basis::Extrapolated;
            }
            place[axis] = to;
        }
        Some((if is_each(row) { value * self.size.units as f64 } else { value }, basis))
    }

    /// In doublings, summed over the axes. Another word counts as one.
    fn distance(&self, one: &[f64], other: &[f64]) -> f64 {
        let apart = |(&axis, (&a, &b)): (&Axis, (&f64, &f64))| match axis {
            _ if a == b => 0.0,
            Axis::Word => 1.0,
            Axis::Bits | Axis::WordBits | Axis::Units | Axis::Number => doublings(a, b),
        };
        self.axes.iter().zip(one.iter().zip(other)).map(apart).sum()
    }

    /// The series along `axis` that best spans the way from `place` to the target, and then the nearest.
    fn series(&self, samples: &[Sample<'_>], place: &[f64], axis: usize) -> Option<Vec<Point>> {
        let mut all: Vec<(Place, Vec<Point>)> = Vec::new();
        for sample in samples {
            let mut others = sample.place.to_vec();
            let size = std::mem::replace(&mut others[axis], place[axis]);
            let point = Point { size, value: sample.value, basis: Basis::Interpolated };
            match all.iter_mut().find(|(known, _)| *known == others) {
                // Two keys may take as many banks.
                Some((_, series)) if series.iter().any(|known| known.size == size) => {}
                Some((_, series)) => series.push(point),
                None => all.push((others, vec![point])),
            }
        }
        let ends = [place[axis], self.target[axis]];
        let has = |series: &[Point], size| series.iter().any(|point| point.size == size);
        all.retain(|(_, series)| match self.axes[axis] {
            Axis::Word => ends.iter().all(|&end| has(series, end)),
            Axis::Bits | Axis::WordBits | Axis::Units | Axis::Number => series.len() > 1,
        });
        let rank = |(others, series): &(Place, Vec<Point>)| {
            let sizes = || series.iter().map(|point| point.size);
            let (least, most) = (sizes().fold(f64::MAX, f64::min), sizes().fold(0.0, f64::max));
            let beyond: f64 = ends.iter().map(|&end| doublings(end, end.clamp(least, most))).sum();
            (beyond, self.distance(others, place))
        };
        all.into_iter().min_by(|a, b| order(rank(a), rank(b))).map(|(_, series)| series)
    }
}

fn order(one: (f64, f64), other: (f64, f64)) -> Ordering {
    one.0.total_cmp(&other.0).then(one.1.total_cmp(&other.1))
}

/// An option may be zero.
fn doublings(one: f64, other: f64) -> f64 {
    (one.max(0.5) / other.max(0.5)).log2().abs()
}

/// How a figure moves between two rows.
#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Linear,
    /// By as much for each doubling, as the depth of a multiplexer or of a fan-out tree does.
    Logarithmic,
    /// At once to the greater of the two, as a word that outgrows one multiplier takes four.
    Stepped,
    /// On a line, and level beyond the rows, as the cost of one among many units is.
    Settling,
}

impl Scale {
    fn of(quantity: Quantity, axis: Axis, is_each: bool) -> Self {
        match quantity {
            Quantity::Period => Self::Logarithmic,
            Quantity::Count(kind) if kind.is_hard() && (is_each || axis != Axis::Units) => {
                Self::Stepped
            }
            Quantity::Count(_) | Quantity::Area if is_each && axis == Axis::Units => Self::Settling,
            Quantity::Count(_) | Quantity::Area => Self::Linear,
        }
    }

    fn read(self, series: &[Point], size: f64) -> Point {
        let by_size = |a: &&Point, b: &&Point| a.size.total_cmp(&b.size);
        let below = series.iter().filter(|point| point.size <= size).max_by(by_size);
        let above = series.iter().filter(|point| point.size >= size).min_by(by_size);
        let along = |size: f64| if self == Self::Logarithmic { size.max(0.5).ln() } else { size };
        let points = series.iter().map(|&point| Point { size: along(point.size), ..point });
        let line = on_line(points.collect(), along(size)).expect("a series has two points");
        let value = match (below, above) {
            (Some(low), Some(high)) if self == Self::Stepped => low.value.max(high.value),
            (Some(last), None) if self == Self::Settling => last.value,
            // Noise in the last two rows must not make a larger design cheaper or a smaller one faster.
            (Some(last), None) => line.value.max(last.value),
            (None, Some(first)) if self != Self::Linear => first.value,
            _ => line.value,
        };
        Point { value, ..line }
    }
}
