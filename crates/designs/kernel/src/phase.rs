//! Where a controller is, and how long it spent there.

use std::{fmt, ptr};

/// A named stretch of a controller's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Phase {
    /// The name in reports.
    pub name: &'static str,
    /// What the hardware does in it.
    pub purpose: &'static str,
    /// Whether we inferred the phase, because the paper gives only a total.
    pub inferred: bool,
}

/// A phase that the design's paper describes.
pub const fn published(name: &'static str, purpose: &'static str) -> Phase {
    Phase { name, purpose, inferred: false }
}

/// A phase that is our reading of a paper's totals.
pub const fn inferred(name: &'static str, purpose: &'static str) -> Phase {
    Phase { name, purpose, inferred: true }
}

/// Cycles spent in each phase, in the order in which the phases first ran.
#[derive(Clone, Debug, Default)]
pub struct PhaseCycles {
    /// The latest phase's count is kept less the total, so that a cycle of it moves one counter.
    counts: Vec<(&'static Phase, u64)>,
    latest: usize,
    total: u64,
}

impl PhaseCycles {
    /// Charges `cycles` to `phase`. Each phase is a `static`, so its address tells it.
    #[inline]
    pub fn add(&mut self, phase: &'static Phase, cycles: u64) {
        if !self.counts.get(self.latest).is_some_and(|(latest, _)| ptr::eq(*latest, phase)) {
            self.enter(phase);
        }
        self.total += cycles;
    }

    /// Charges one more cycle to the latest phase.
    #[inline]
    pub(crate) fn tick(&mut self) {
        self.total += 1;
    }

    fn enter(&mut self, phase: &'static Phase) {
        if let Some((_, count)) = self.counts.get_mut(self.latest) {
            *count = count.wrapping_add(self.total);
        }
        let known = self.counts.iter().position(|(known, _)| ptr::eq(*known, phase));
        self.latest = known.unwrap_or_else(|| {
            self.counts.push((phase, 0));
            self.counts.len() - 1
        });
        let (_, count) = &mut self.counts[self.latest];
        *count = count.wrapping_sub(self.total);
    }

    /// Cycles in all phases.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// Each phase that ran, with its cycles.
    pub fn iter(&self) -> impl Iterator<Item = (Phase, u64)> {
        self.counts.iter().enumerate().map(|(place, &(phase, count))| {
            (*phase, count.wrapping_add(if place == self.latest { self.total } else { 0 }))
        })
    }
}

impl PartialEq for PhaseCycles {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for PhaseCycles {}

/// What the next clock will work on, in the design's own terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// The phase.
    pub phase: &'static Phase,
    /// The controller's counters that matter in it, outermost first.
    pub counters: Vec<(&'static str, usize)>,
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.phase.name)?;
        let mut separator = ":";
        for (name, count) in &self.counters {
            write!(formatter, "{separator} {name} {count}")?;
            separator = ",";
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    static FIRST: Phase = published("first", "");
    static SECOND: Phase = published("second", "");

    #[test]
    fn counts_do_not_depend_on_the_order_of_later_visits() {
        let [mut one, mut other] = [(); 2].map(|()| PhaseCycles::default());
        for (phase, cycles) in [(&FIRST, 2), (&SECOND, 7), (&FIRST, 1)] {
            one.add(phase, cycles);
        }
        one.tick();
        other.add(&FIRST, 4);
        other.add(&SECOND, 6);
        assert_ne!(one, other);
        other.tick();
        assert_eq!(one, other);
        assert_eq!((one.total(), Vec::from_iter(one.iter())), (11, vec![(FIRST, 4), (SECOND, 7)]));
    }
}
