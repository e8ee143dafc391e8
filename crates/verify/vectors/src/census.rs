//! What some vectors of a set reach between them.

use std::collections::BTreeMap;

use cryptosim_carries::Events;

use crate::generator::{DIRECTED, PATTERNED, RANDOM};
use crate::manifest::Counts;
use crate::{AlgorithmCoverage, Coverage, Set, Vector};

/// The tags and the events of the vectors that were added, which are all of one set.
#[derive(Debug, Default)]
pub struct Census {
    tags: BTreeMap<&'static str, u64>,
    events: Vec<Events>,
    pub(crate) by_num_bigint: u64,
}

impl Census {
    /// Counts `vector` in.
    pub fn add(&mut self, vector: &Vector) {
        vector.tags.iter().for_each(|&tag| *self.tags.entry(tag).or_insert(0) += 1);
        self.by_num_bigint += u64::from(vector.is_checked);
        self.events.resize(vector.events.len().max(self.events.len()), Events::default());
        self.events.iter_mut().zip(&vector.events).for_each(|(all, own)| all.extend(own));
    }

    /// The vectors by origin.
    pub fn counts(&self, set: &Set) -> Counts {
        let count = |tag| self.tags.get(tag).copied().unwrap_or(0);
        Counts {
            directed: count(DIRECTED),
            random: count(RANDOM),
            patterned: count(PATTERNED),
            directed_available: set.sequence.directed_count(),
        }
    }

    /// The corners that have tags.
    pub fn corners(&self, set: &Set) -> Coverage {
        set.sequence.coverage(&self.tags)
    }

    /// A row for each family of word-level algorithms. Generator 1 has none.
    pub fn algorithms(&self, set: &Set) -> Vec<AlgorithmCoverage> {
        set.sequence.algorithms(&self.events)
    }
}
