//! The fit of a table that counts resources.
//!
//! A design has five sizes or so, and placing one takes minutes, so no table is a full grid. The fit
//! starts from the nearest row and changes one size at a time. Each change has the effect that it has
//! in the nearest *series*: rows that differ in that size alone.

use std::cmp::Ordering;

use crate::estimate::Quantity;
use crate::lines::{Point, on_line};
use crate::row::Row;
use crate::{Basis, Family, Size};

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

/// The way from the nearest of some rows to a design. It depends on where the rows lie, and not on
/// their figures. A row is named by its place among them.
pub(crate) struct Route {
    nearest: usize,
    /// Whether that row has the design's K, which its banks do not tell.
    has_bits: bool,
    steps: Vec<Step>,
    units: f64,
}

/// A change of one size.
struct Step {
    axis: Axis,
    from: f64,
    to: f64,
    /// The rows that show what it does, each after its size, in rising order. There may be none.
    series: Vec<(f64, usize)>,
}

impl Route {
    /// Through `rows` that were synthesised for `family`, or typed. There is at least one.
    pub(crate) fn new(rows: &[&Row], size: Size<'_>, family: Option<&Family>) -> Self {
        let grid = Grid::new(rows, size, family);
        let bits = size.bits as f64;
        let off_bits = |row: &Row| doublings(row.bits.map_or(bits, f64::from), bits);
        let remoteness = |(index, row): (usize, &&Row)| {
            ((grid.distance(grid.place(index), grid.target(), None), off_bits(row)), index)
        };
        let all = rows.iter().enumerate().map(remoteness);
        let nearest = all.min_by(|a, b| order(a.0, b.0)).map_or(0, |(_, index)| index);

        let (mut place, mut steps) = (grid.place(nearest).to_vec(), Vec::new());
        for (index, (&axis, &to)) in grid.axes.iter().zip(grid.target()).enumerate() {
            if place[index] != to {
                steps.push(Step {
                    axis,
                    from: place[index],
                    to,
                    series: grid.series(&place, index),
                });
                place[index] = to;
            }
        }
        let has_bits = off_bits(rows[nearest]) == 0.0;
        Self { nearest, has_bits, steps, units: size.units as f64 }
    }

    /// Whether a row is of the design itself.
    pub(crate) fn is_at_row(&self) -> bool {
        self.has_bits && self.steps.is_empty()
    }

    /// The design's `quantity`, which all `rows` give. `None` if no series shows what its S or options do.
    pub(crate) fn follow(
        &self,
        rows: &[&Row],
        quantity: Quantity,
        basis: Basis,
        knows_each: bool,
    ) -> Option<(f64, Basis)> {
        let is_each = |row: &Row| row.each && quantity != Quantity::Period;
        // The figure of a block which the design has several of is for one.
        let figure = |index: usize| {
            let count = rows[index].units.filter(|_| is_each(rows[index]));
            quantity.of(rows[index]).unwrap_or(0.0) / count.map_or(1.0, f64::from)
        };
        let (row, mut value) = (rows[self.nearest], figure(self.nearest));
        let mut basis = match self.has_bits {
            false => Basis::Interpolated,
            true if row.calibrated => Basis::Calibrated,
            true => basis,
        };
        for &Step { axis, from, to, ref series } in &self.steps {
            if series.is_empty() {
                value *= match axis {
                    Axis::WordBits | Axis::Number | Axis::Word => return None,
                    // The worst case, so that a larger design is not taken to fit.
                    Axis::Bits if quantity.grows_with_bits() => (to / from).max(1.0),
                    Axis::Units if quantity != Quantity::Period && !knows_each => {
                        (to / from).max(1.0)
                    }
                    Axis::Bits | Axis::Units => 1.0,
                };
                basis = Basis::Extrapolated;
                continue;
            }
            let scale = Scale::of(quantity, axis, is_each(row));
            let [before, after] = [from, to].map(|size| scale.read(series, figure, size));
            // The ratio to a figure near zero would be noise.
            value = match before.value > value / 10.0 {
                true => value * after.value / before.value,
                false => (value + after.value - before.value).max(0.0),
            };
            basis = basis.max(before.basis).max(after.basis);
        }
        Some((if is_each(row) { value * self.units } else { value }, basis))
    }
}

/// Where some rows lie, and the design that is asked for. A *place* has a value on each axis.
struct Grid {
    axes: Vec<Axis>,
    /// Those of the rows, and last the design's.
    places: Vec<f64>,
    rows: usize,
}

impl Grid {
    fn new(rows: &[&Row], size: Size<'_>, family: Option<&Family>) -> Self {
        let banking = size.stored_spare_bits.zip(family.map(|it| it.bank_words as f64));
        let mut axes = vec![Axis::Bits, Axis::WordBits, Axis::Units];
        let axis = |own: &str| if own.parse::<f64>().is_ok() { Axis::Number } else { Axis::Word };
        axes.extend(size.options.iter().map(|(_, own)| axis(own)));

        // A row that leaves a size out is at the design's.
        let (blank, mut words) = (Row::default(), Vec::new());
        let mut places = Vec::with_capacity((rows.len() + 1) * axes.len());
        let mut previous = None;
        for row in rows.iter().copied().chain([&blank]) {
            let own = |given: Option<u32>, own: usize| given.map_or(own as f64, f64::from);
            let (bits, word_bits) = (own(row.bits, size.bits), own(row.s, size.word_bits));
            let banks =
                |(spare, depth): (usize, f64)| ((bits + spare as f64) / (word_bits * depth)).ceil();
            places.extend([banking.map_or(bits, banks), word_bits, own(row.units, size.units)]);
            if previous.replace(&row.options) == Some(&row.options) {
                let start = places.len() - axes.len();
                places.extend_from_within(start..start + size.options.len());
                continue;
            }
            for (name, own) in size.options {
                let text = row.option(name).unwrap_or(own);
                places.push(text.parse().unwrap_or_else(|_| {
                    words.push(text);
                    words.iter().take_while(|&&it| it != text).count() as f64
                }));
            }
        }
        Self { axes, places, rows: rows.len() }
    }

    fn place(&self, row: usize) -> &[f64] {
        &self.places[row * self.axes.len()..][..self.axes.len()]
    }

    fn target(&self) -> &[f64] {
        self.place(self.rows)
    }

    /// In doublings, summed over the axes but one that is `ignored`. Another word counts as one.
    fn distance(&self, one: &[f64], other: &[f64], ignored: Option<usize>) -> f64 {
        let apart = |(index, &axis): (usize, &Axis)| match axis {
            _ if one[index] == other[index] || ignored == Some(index) => 0.0,
            Axis::Word => 1.0,
            Axis::Bits | Axis::WordBits | Axis::Units | Axis::Number => {
                doublings(one[index], other[index])
            }
        };
        self.axes.iter().enumerate().map(apart).sum()
    }

    /// The series along `axis` that best spans the way from `place` to the target, and then the nearest.
    fn series(&self, place: &[f64], axis: usize) -> Vec<(f64, usize)> {
        let is_in_line = |one: usize, other: usize| {
            let pairs = self.place(one).iter().zip(self.place(other));
            pairs.enumerate().rev().all(|(index, (a, b))| a == b || index == axis)
        };
        // A series is known by its first row.
        let mut members: Vec<(usize, f64, usize)> = Vec::with_capacity(self.rows);
        let mut firsts = Vec::with_capacity(self.rows);
        for row in 0..self.rows {
            let known = firsts.iter().copied().find(|&first| is_in_line(first, row));
            firsts.extend(known.is_none().then_some(row));
            members.push((known.unwrap_or(row), self.place(row)[axis], row));
        }
        members.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        // Two keys may take as many banks.
        members.dedup_by_key(|&mut (first, size, _)| (first, size));

        let ends = [place[axis], self.target()[axis]];
        let usable = members.chunk_by(|a, b| a.0 == b.0).filter(|series| match self.axes[axis] {
            Axis::Word => ends.iter().all(|&end| series.iter().any(|it| it.1 == end)),
            Axis::Bits | Axis::WordBits | Axis::Units | Axis::Number => series.len() > 1,
        });
        let ranked = usable.map(|series| {
            let ((first, least, _), (_, most, _)) = (series[0], series[series.len() - 1]);
            let beyond: f64 = ends.iter().map(|&end| doublings(end, end.clamp(least, most))).sum();
            ((beyond, self.distance(self.place(first), place, Some(axis))), series)
        });
        let best = ranked.min_by(|a, b| order(a.0, b.0)).map_or(&[][..], |(_, series)| series);
        best.iter().map(|&(_, size, row)| (size, row)).collect()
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

    /// The `series` at `size`, given the `figure` of each of its rows. It has two at least.
    fn read(self, series: &[(f64, usize)], figure: impl Fn(usize) -> f64, size: f64) -> Point {
        let above = series.partition_point(|it| it.0 < size).clamp(1, series.len() - 1);
        let mut pair = [series[above - 1], series[above]].map(|(size, row)| Point {
            size,
            value: figure(row),
            basis: Basis::Interpolated,
        });
        let below = pair.into_iter().rfind(|point| point.size <= size);
        let above = pair.into_iter().find(|point| point.size >= size);
        let along = |size: f64| if self == Self::Logarithmic { size.max(0.5).ln() } else { size };
        pair.iter_mut().for_each(|point| point.size = along(point.size));
        let line = on_line(&mut pair, along(size)).expect("a pair is not empty");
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
