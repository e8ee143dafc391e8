//! One set's share of the reachable events, beside its rivals'.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::datapath::Event;
use crate::draws::{Draws, Recipe};
use crate::multipliers::{Case, observe};

pub(crate) struct Score {
    events: Vec<Event>,
    /// Caused in the scale model, or at full size by any of the sets.
    reachable: Vec<bool>,
    /// How many of those the scale model lacks, which shows how far it can be trusted.
    pub(crate) unforeseen: usize,
    /// By the deep set, generator 1, uniform words and patterned words.
    caused: [Vec<bool>; 4],
}

impl Score {
    pub(crate) fn new(draws: &Draws, deep: Vec<Case>, first_generator: Vec<Case>) -> Self {
        let Draws { bits, words, .. } = *draws;
        let count = deep.len();
        assert_eq!(first_generator.len(), count);
        let deep = observe(bits, words, deep.into_iter());
        let caused = [
            deep.caused,
            observe(bits, words, first_generator.into_iter()).caused,
            observe(bits, words, draws.cases(Recipe::Uniform, count)).caused,
            observe(bits, words, draws.cases(Recipe::Patterned, count)).caused,
        ];
        let mut reachable = draws.caused_at_small_scale();
        assert_eq!(reachable.len(), deep.events.len());
        let foreseen = self::count(&reachable);
        for (index, reachable) in reachable.iter_mut().enumerate() {
            *reachable |= caused.iter().any(|set| set[index]);
        }
        let unforeseen = self::count(&reachable) - foreseen;
        Self { events: deep.events, reachable, unforeseen, caused }
    }

    pub(crate) fn reachable(&self) -> usize {
        count(&self.reachable)
    }

    /// In percent, for the deep set, generator 1, uniform words and patterned words.
    pub(crate) fn shares(&self) -> [f64; 4] {
        self.caused.each_ref().map(|set| 100.0 * count(set) as f64 / self.reachable() as f64)
    }

    /// A line for each kind of event that the deep set misses, with each place as row.word.
    pub(crate) fn misses(&self) -> String {
        let mut kinds = BTreeMap::<_, (usize, Vec<String>)>::new();
        for (index, Event { multiplier, what, site }) in self.events.iter().enumerate() {
            let (reachable, missed) = kinds.entry((multiplier, site.step, what)).or_default();
            *reachable += usize::from(self.reachable[index]);
            if self.reachable[index] && !self.caused[0][index] {
                missed.push(format!("{}.{}", site.row, site.word));
            }
        }
        let mut text = String::new();
        for ((multiplier, step, what), (reachable, missed)) in kinds {
            if !missed.is_empty() {
                let (count, places) = (missed.len(), missed.join(" "));
                writeln!(
                    text,
                    "{count:3} of {reachable:2}  {multiplier}: {step}, {what}: {places}"
                )
                .unwrap();
            }
        }
        text
    }
}

fn count(events: &[bool]) -> usize {
    events.iter().filter(|&&caused| caused).count()
}
