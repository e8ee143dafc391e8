//! Where a controller is, and how long it spent there.

use std::fmt;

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
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PhaseCycles {
    counts: Vec<(&'static Phase, u64)>,
    total: u64,
}

impl PhaseCycles {
    /// Charges `cycles` to `phase`, and gives its place among those that ran. Each phase is a
    /// `static`, so its address tells it.
    #[inline]
    pub fn add(&mut self, phase: &'static Phase, cycles: u64) -> usize {
        let known = self.counts.iter().position(|(known, _)| std::ptr::eq(*known, phase));
        let place = known.unwrap_or_else(|| {
            self.counts.push((phase, 0));
            self.counts.len() - 1
        });
        self.add_at(place, cycles);
        place
    }

    #[inline]
    pub(crate) fn add_at(&mut self, place: usize, cycles: u64) {
        self.total += cycles;
        self.counts[place].1 += cycles;
    }

    /// Cycles in all phases.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// Each phase that ran, with its cycles.
    pub fn iter(&self) -> impl Iterator<Item = (Phase, u64)> {
        self.counts.iter().map(|&(phase, count)| (*phase, count))
    }
}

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
