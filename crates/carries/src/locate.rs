//! Which event a core gets wrong, judged from the vectors that it fails and those that it passes.

use crate::{Events, Models};

/// How often each event came with a failure and with a pass.
#[derive(Debug, Default)]
pub struct Suspects {
    failures: u64,
    /// By event.
    counts: Vec<Count>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Count {
    failed: u64,
    passed: u64,
}

/// More than this many equal suspects point nowhere.
const MOST_NAMED: usize = 3;

impl Suspects {
    /// Takes a vector's events and its verdict.
    pub fn add(&mut self, events: &Events, has_failed: bool) {
        self.failures += u64::from(has_failed);
        for event in events.iter() {
            if self.counts.len() <= event {
                self.counts.resize(event + 1, Count::default());
            }
            let count = &mut self.counts[event];
            *(if has_failed { &mut count.failed } else { &mut count.passed }) += 1;
        }
    }

    /// In words, up to three events that fit best. An event fits if most failing vectors cause it,
    /// and most vectors that cause it fail. Neither need be all: a lost carry can be masked, and a
    /// core's order of additions need not be one of ours.
    pub fn likeliest(&self, models: &Models) -> Vec<String> {
        let fits =
            |count: &Count| 3 * count.failed > 2 * self.failures && count.failed > 2 * count.passed;
        let misses = |count: &Count| self.failures - count.failed + count.passed;
        let fitting = || self.counts.iter().enumerate().filter(|(_, count)| fits(count));
        let least = fitting().map(|(_, count)| misses(count)).min();
        let mut names = Vec::new();
        for (event, _) in fitting().filter(|(_, count)| Some(misses(count)) == least) {
            let name = models.describe(event);
            if names.len() < MOST_NAMED && !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }
}
