//! Which event a core gets wrong, judged from the vectors that it fails and those that it passes.

use crate::{Events, Models};

/// How often each event came with a failure and with a pass.
#[derive(Debug, Default)]
pub struct Suspects {
    /// The events of each vector that failed.
    failing: Vec<Events>,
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

/// Among thousands of events, some go with one or two failures by chance.
const LEAST_SHARED: usize = 3;

impl Count {
    fn mostly_fails(&self) -> bool {
        self.failed > 2 * self.passed
    }
}

impl Suspects {
    /// Takes a vector's events and its verdict.
    pub fn add(&mut self, events: &Events, has_failed: bool) {
        self.failing.extend(has_failed.then(|| events.clone()));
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
        let failures = self.failing.len() as u64;
        let fits = |count: &Count| 3 * count.failed > 2 * failures && count.mostly_fails();
        let misses = |count: &Count| failures - count.failed + count.passed;
        let fitting = || self.counts.iter().enumerate().filter(|(_, count)| fits(count));
        let least = fitting().map(|(_, count)| misses(count)).min();
        let mut names = Vec::new();
        for (event, _) in fitting().filter(|(_, count)| Some(misses(count)) == least) {
            let name = models.describe(event);
            if names.len() < MOST_NAMED && !names.contains(&name) {
                names.push(name);
            }
        }
        if names.is_empty() { self.together(models) } else { names }
    }

    /// A fault in a loop shows in each of its turns, so a few events may fit only between them.
    fn together(&self, models: &Models) -> Vec<String> {
        let (mut open, mut names): (Vec<&Events>, _) = (self.failing.iter().collect(), Vec::new());
        while names.len() < MOST_NAMED {
            let mut shared = vec![0; self.counts.len()];
            open.iter().flat_map(|events| events.iter()).for_each(|event| shared[event] += 1);
            let fits =
                |&event: &usize| shared[event] >= LEAST_SHARED && self.counts[event].mostly_fails();
            let merit = |&event: &usize| shared[event] as i64 - self.counts[event].passed as i64;
            let Some(event) = (0..shared.len()).rev().filter(fits).max_by_key(merit) else { break };
            open.retain(|events| !events.contains(event));
            names.push(models.describe(event));
        }
        if 3 * open.len() < self.failing.len() { names } else { Vec::new() }
    }
}
