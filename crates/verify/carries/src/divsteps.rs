//! Bernstein and Yang's inversion ("Fast constant-time gcd computation and modular inversion"). A core makes a fixed
//! number of *divsteps* on (f, g) = (N, a), and is wrong if g has not come to 0 by then. Random inputs take far
//! fewer than the proven bound.

use cryptosim_reference::random::Random;
use num_bigint::{BigInt, BigUint};
use rayon::prelude::*;

use crate::algorithm::{Algorithm, EventTable, Listing, Observed, Status};
use crate::{Aim, Case};

/// The partial runs that the search keeps.
const BEAM: usize = 1024;

/// The events are these many steps for each bit, in 64ths, from two up.
const RUNGS: [usize; 2] = [34, 16];

pub(crate) struct Divsteps {
    aim: Aim,
    /// Twice the first δ, which is 1 in the paper and ½ in a later variant.
    start: i32,
    listing: Listing,
    /// The least steps of each event.
    rungs: Vec<usize>,
}

/// A run whose parities have been chosen, as the matrix that it applies to (f, g).
#[derive(Clone)]
struct Run {
    delta: i32,
    rows: [[f64; 2]; 2],
    /// Bit i says whether g is odd in step i.
    parities: BigUint,
}

/// One step, with δ doubled. The caller halves g.
fn step<T: Clone>(
    delta: i32,
    [f, g]: [T; 2],
    is_odd: bool,
    add: impl Fn(&T, T, bool) -> T,
) -> (i32, [T; 2]) {
    match (is_odd, delta > 0) {
        (true, true) => (2 - delta, [g.clone(), add(&f, g, true)]),
        (true, false) => (2 + delta, [f.clone(), add(&f, g, false)]),
        (false, _) => (2 + delta, [f, g]),
    }
}

fn exactly(f: &BigInt, g: BigInt, subtracts: bool) -> BigInt {
    if subtracts { g - f } else { g + f }
}

impl Run {
    /// f is doubled in place of halving g, and both are scaled to stay within range.
    fn then(&self, place: usize, is_odd: bool) -> Self {
        let add = |f: &[f64; 2], g: [f64; 2], subtracts| {
            [0, 1].map(|it| if subtracts { g[it] - f[it] } else { g[it] + f[it] })
        };
        let (delta, [f, g]) = step(self.delta, self.rows, is_odd, add);
        let mut parities = self.parities.clone();
        parities.set_bit(place as u64, is_odd);
        Self { delta, rows: [f.map(|it| it * 1.25), g.map(|it| it * 0.625)], parities }
    }

    /// The steps that remain grow with the lengths of both numbers.
    fn size(&self) -> f64 {
        self.rows.iter().map(|[x, y]| x * x + y * y).product()
    }
}

impl Divsteps {
    pub(crate) fn all(aim: &Aim) -> [Self; 2] {
        [(2, "1", RUNGS[0]), (1, "1/2", RUNGS[1])].map(|(start, name, count)| {
            let mut rungs = Vec::from_iter((0..count).map(|rung| aim.bits * (128 + rung) / 64));
            rungs.dedup();
            let mut listing =
                Listing::new("divsteps", format!("in divsteps from a delta of {name}"));
            listing.add_each(rungs.len(), |it| {
                (format!("a run of {} steps or more", rungs[it]), Status::Open)
            });
            Self { aim: aim.clone(), start, listing, rungs }
        })
    }

    fn steps(&self, Case { modulus, a, .. }: &Case) -> usize {
        let (mut delta, mut pair, mut count) =
            (self.start, [modulus, a].map(|it| BigInt::from(it.clone())), 0);
        while pair[1] != BigInt::ZERO {
            let is_odd = pair[1].bit(0);
            (delta, pair) = step(delta, pair, is_odd, exactly);
            pair[1] >>= 1;
            count += 1;
        }
        count
    }

    /// The a whose first K steps have these `parities`. The weight of its bit i in g is odd in step i, so that bit sets the parity.
    fn operand(&self, modulus: &BigUint, parities: &BigUint) -> BigUint {
        let add = |f: &[BigInt; 2], [g, weight]: [BigInt; 2], subtracts| {
            [exactly(&f[0], g, subtracts), exactly(&f[1], weight, subtracts)]
        };
        let mut pair = [[modulus.clone().into(), BigInt::ZERO], [BigInt::ZERO, 1.into()]];
        let (mut delta, mut a) = (self.start, BigUint::ZERO);
        for bit in 0..self.aim.bits as u64 {
            if pair[1][0].bit(0) != parities.bit(bit) {
                a.set_bit(bit, true);
                pair.iter_mut().for_each(|[value, weight]| *value += &*weight);
            }
            (delta, pair) = step(delta, pair, parities.bit(bit), add);
            pair[1][0] >>= 1;
            pair[0][1] <<= 1;
        }
        a
    }
}

impl Algorithm for Divsteps {
    fn table(&self) -> &dyn EventTable {
        &self.listing
    }

    fn observe(&self, Observed { case, .. }: &Observed, hit: &mut dyn FnMut(usize)) {
        let steps = if case.modulus.bit(0) { self.steps(case) } else { 0 };
        (0..self.rungs.partition_point(|&it| it <= steps)).for_each(hit);
    }

    /// The bits of a choose the first K steps, so those that shrink the pair least are sought. The rest is luck.
    fn propose(&self, _: &[bool], random: &mut Random) -> Vec<Case> {
        let mut beam = vec![Run {
            delta: self.start,
            rows: [[1.0, 0.0], [0.0, 1.0]],
            parities: BigUint::ZERO,
        }];
        for place in 0..self.aim.bits {
            beam =
                beam.iter().flat_map(|it| [it.then(place, false), it.then(place, true)]).collect();
            beam.sort_by(|x, y| y.size().total_cmp(&x.size()));
            beam.truncate(BEAM);
        }
        let modulus = self.aim.modulus.clone().unwrap_or_else(|| {
            self.aim.largest_modulus() - (random.bits(self.aim.bits.saturating_sub(4)) << 1u32)
        });
        let case = |run: &Run| {
            let case = Case::single(modulus.clone(), self.operand(&modulus, &run.parities));
            (modulus.bit(0) && case.a < modulus).then(|| (self.steps(&case), case))
        };
        let mut cases: Vec<_> = beam.par_iter().filter_map(case).collect();
        cases.sort_by_key(|it| std::cmp::Reverse(it.0));
        cases.into_iter().take(16).map(|it| it.1).collect()
    }
}
