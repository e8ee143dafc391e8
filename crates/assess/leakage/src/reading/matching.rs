//! The reader that knows the input, and matches guesses against the model.
//!
//! It starts its own run on that input. Before each step it forks the model for every value of the
//! step's bits, and holds each fork's toggles against the trace. A fork that falls far behind is dropped,
//! so a clean trace costs a few runs in all. Several forks may go on to the next step, as a bit may
//! show only there: a dropped product toggles as a kept one does.

use std::ops::Range;

use cryptosim_kernel::{Meter, Model};
use num_bigint::BigUint;

use super::misfit::Misfit;
use super::observation::Observation;
use crate::trial::Trial;

/// The forks that run side by side, unless one step has more digits. Where noise hides everything,
/// the reader costs this many runs.
const MOST_FORKS: usize = 32;

/// Those that go on to the next step.
const MOST_KEPT: usize = 4;

/// The cycles between two looks for hopeless forks.
const STRETCH: u64 = 32;

/// The model on one guess at the secret.
struct Fork {
    model: Box<dyn Model>,
    meter: Meter,
    secret: BigUint,
    misfit: Misfit,
    /// The toggles so far of a sample that is not yet whole.
    pending: u64,
}

impl Fork {
    fn flipped(&self, places: &[usize]) -> Option<Self> {
        let (model, mut secret) = (self.model.fork(places)?, self.secret.clone());
        places.iter().for_each(|&it| secret.set_bit(it as u64, !self.secret.bit(it as u64)));
        let meter = Meter::whole(model.as_ref());
        Some(Self { model, meter, secret, misfit: self.misfit.clone(), pending: self.pending })
    }

    /// Takes the edges from the first of the trace's `cycles` to the last.
    fn follow(&mut self, seen: &Observation, cycles: Range<u64>, toggles: &mut Vec<u32>) {
        let edges = cycles.end - cycles.start;
        toggles.clear();
        self.meter.run(self.model.as_mut(), edges, toggles);
        toggles.resize(edges as usize, 0);
        let taken = cycles.start - seen.start();
        let (mut sample, mut filled) = ((taken / seen.window) as usize, taken % seen.window);
        for &count in &*toggles {
            (self.pending, filled) = (self.pending + u64::from(count), filled + 1);
            if filled == seen.window {
                self.misfit.add(f64::from(seen.trace[sample]) - self.pending as f64);
                (sample, filled, self.pending) = (sample + 1, 0, 0);
            }
        }
    }
}

/// Takes the `forks` through `cycles`, and leaves those that still have a chance, the best first.
fn race(forks: &mut Vec<Fork>, seen: &Observation, cycles: Range<u64>) {
    let mut toggles = Vec::new();
    for first in cycles.clone().step_by(STRETCH as usize) {
        let stretch = first..cycles.end.min(first + STRETCH);
        forks.iter_mut().for_each(|fork| fork.follow(seen, stretch.clone(), &mut toggles));
        forks.sort_by(|a, b| a.misfit.total.total_cmp(&b.misfit.total));
        let hopeless = forks[0].misfit.hopeless();
        forks.truncate(forks.partition_point(|fork| fork.misfit.total <= hopeless));
    }
}

/// The secret that fits `seen` best, from a run of the reader's `own`; nothing if the design cannot fork.
pub(super) fn read(own: &Trial, seen: &Observation) -> Option<BigUint> {
    let (mut model, first) = own.alone();
    let mut now = seen.start();
    model.run_to(first.unread);
    let (meter, secret) = (Meter::whole(model.as_ref()), own.secret.clone());
    let mut forks =
        vec![Fork { model, meter, secret, misfit: Misfit::new(&seen.trace), pending: 0 }];
    for (index, step) in seen.steps.iter().enumerate() {
        let digits = 1 << step.bits.len();
        forks.truncate((MOST_FORKS / digits).clamp(1, MOST_KEPT));
        for (parent, flips) in (0..forks.len()).flat_map(|it| (1..digits).map(move |to| (it, to))) {
            forks.push(forks[parent].flipped(&Vec::from_iter(step.ones(flips)))?);
        }
        if index == 0 {
            forks.iter_mut().for_each(|fork| fork.model.run_to(first.cycles.start));
        }
        let until = seen.steps.get(index + 1).map_or(seen.end(), |next| next.unread);
        race(&mut forks, seen, now..until);
        now = until;
    }
    Some(forks.swap_remove(0).secret)
}
