//! Following the Montgomery products of a core that has our algorithm but not our timing.

use std::collections::HashSet;

use cryptosim_kernel::{Order, Product, UnitValue};
use num_bigint::BigUint;

use crate::number::{length, to_integer};
use crate::{Design, Error, Exponentiation, Job};

/// A product that a core may show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Due {
    /// Its place among the design's products. Right to left, 0 enters Montgomery form, 1 to H take an
    /// exponent bit each, and H + 1 leaves it.
    pub index: usize,
    /// `z` for the running square, `p` for the running product; or the name of the only unit.
    pub unit: &'static str,
    /// Reduced.
    pub value: BigUint,
    /// Whether the result depends on it. A core may skip the others.
    is_needed: bool,
}

/// A core may show one unit, or both in turn on one multiplier.
const ORDERS: [&[&str]; 4] = [&["p", "z"], &["z", "p"], &["p"], &["z"]];

/// One order, as far as the core has followed it.
struct Reading {
    units: &'static [&'static str],
    /// The next place in the order.
    next: usize,
    matched: usize,
    is_refuted: bool,
}

/// Follows every order at once, and keeps those that the core bears out.
pub struct Follower {
    modulus: BigUint,
    /// Each step's value in each unit.
    steps: Vec<Vec<Due>>,
    readings: Vec<Reading>,
}

/// How far the core got in the order that fits it best.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// That order's units.
    pub units: &'static [&'static str],
    /// The core's products that were right.
    pub matched: usize,
    /// The product that should have come next, unless none is left.
    pub due: Option<Due>,
}

/// P is needed on a one bit, and Z while bits are left.
fn right_to_left(
    products: impl Iterator<Item = Product>,
    job: &Job,
    exponent_bits: usize,
) -> Vec<Vec<Due>> {
    let step = |Product { index, values, .. }| {
        let multiplies =
            index == exponent_bits + 1 || index > 0 && job.exponent().bit(index as u64 - 1);
        let due = |(UnitValue { unit, value }, is_needed)| Due {
            index,
            unit,
            value: to_integer(&value) % job.modulus(),
            is_needed,
        };
        values.into_iter().zip([index < length(job.exponent()), multiplies]).map(due).collect()
    };
    products.map(step).collect()
}

/// A core may skip a product that is 1 in Montgomery form, or that it has had before.
fn left_to_right(
    products: impl Iterator<Item = Product>,
    job: &Job,
    r_bits: usize,
) -> Vec<Vec<Due>> {
    let mut known = HashSet::from([(BigUint::from(1u32) << r_bits) % job.modulus()]);
    let mut products = products.peekable();
    let step = || {
        let Product { index, values, .. } = products.next()?;
        let value = to_integer(&values[0].value) % job.modulus();
        let is_needed = known.insert(value.clone()) || products.peek().is_none();
        Some(vec![Due { index, unit: values[0].unit, value, is_needed }])
    };
    std::iter::from_fn(step).collect()
}

impl Follower {
    /// Works out the products of `job` with the R of `design`. `order`, such as `p,z`, rules out the others.
    pub fn new(design: &Design, job: &Job, order: Option<&str>) -> Result<Self, Error> {
        let (method, modulus) = (design.hardware().method(), job.modulus().clone());
        let mut jumper = Exponentiation::new(design, job)?.jumper();
        let products = std::iter::from_fn(|| jumper.next_product());
        let (steps, orders, order) = match method.order {
            Order::RightToLeft if method.window > 1 => {
                return Err(Error::Unsupported("M-ary systolic"));
            }
            Order::RightToLeft => {
                (right_to_left(products, job, design.exponent_bits(job)), ORDERS.to_vec(), order)
            }
            Order::LeftToRight => {
                (left_to_right(products, job, design.r_bits()), vec![method.units], None)
            }
        };
        let is_other = |units: &[&str]| order.is_some_and(|order| order != units.join(","));
        let reading = |units| Reading { units, next: 0, matched: 0, is_refuted: is_other(units) };
        let mut readings: Vec<_> = orders.into_iter().map(reading).collect();
        readings.sort_by_key(|reading| !reading.is_refuted);
        Ok(Self { modulus, steps, readings })
    }

    /// What `reading` has left, with each one's place.
    fn rest(&self, reading: &Reading) -> impl Iterator<Item = (usize, &Due)> {
        let units = reading.units;
        let due = move |place: usize| {
            let step = &self.steps[place / units.len()];
            step.iter().find(|due| due.unit == units[place % units.len()]).unwrap_or(&step[0])
        };
        (reading.next..self.steps.len() * units.len()).map(move |place| (place, due(place)))
    }

    /// Takes the core's next product, below 2N; or `None` if that has unknown bits. Gives whether
    /// any order still fits.
    pub fn take(&mut self, value: Option<&BigUint>) -> bool {
        let value =
            value.filter(|&value| *value < &self.modulus * 2u32).map(|value| value % &self.modulus);
        for index in 0..self.readings.len() {
            let is_it = |due: &Due| Some(&due.value) == value.as_ref();
            let reached =
                self.rest(&self.readings[index]).find(|(_, due)| due.is_needed || is_it(due));
            let place = reached.filter(|(_, due)| is_it(due)).map(|(place, _)| place);
            let reading = &mut self.readings[index];
            match place.filter(|_| !reading.is_refuted) {
                Some(place) => (reading.next, reading.matched) = (place + 1, reading.matched + 1),
                None => reading.is_refuted = true,
            }
        }
        self.readings.iter().any(|reading| !reading.is_refuted)
    }

    /// Whether the core has shown all that it needs to, and the verdict.
    pub fn verdict(&self) -> (bool, Verdict) {
        let needed = |reading: &Reading| {
            self.rest(reading).find(|(_, due)| due.is_needed).map(|it| it.1.clone())
        };
        let is_whole = |reading: &Reading| {
            !reading.is_refuted && reading.matched > 0 && needed(reading).is_none()
        };
        let rank = |reading: &&Reading| (reading.matched, is_whole(reading));
        let best = self.readings.iter().max_by_key(rank).unwrap_or(&self.readings[0]);
        // A core that has skipped nothing so far is not likely to skip this one.
        let next = self.rest(best).next().map(|(_, due)| due.clone());
        let due = if best.next == best.matched { next } else { needed(best).or(next) };
        (is_whole(best), Verdict { units: best.units, matched: best.matched, due })
    }
}
