//! What a model of one algorithm gives.

use cryptosim_reference::random::Random;

use crate::Case;
use crate::words::Word;

/// Up to this many words, every position is an event. Above it, every row and every column is.
pub(crate) const MOST_WORDS_IN_FULL: usize = 16;

/// Whether a case can cause an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// The number belongs to no event.
    Absent,
    /// Nothing that we know of rules it out.
    Open,
    /// With the reason.
    Impossible(&'static str),
}

impl Status {
    pub(crate) fn open_if(is_possible: bool, reason: &'static str) -> Self {
        if is_possible { Self::Open } else { Self::Impossible(reason) }
    }
}

/// A case as numbers, and split once for all the models that work in words.
pub(crate) struct Observed<'a> {
    pub(crate) case: &'a Case,
    /// N, a and b, with a spare word.
    pub(crate) words: [Vec<Word>; 3],
}

/// One way to compute, instrumented. It numbers its events from 0.
pub(crate) trait Algorithm: Send + Sync {
    /// The row of the coverage table that it counts towards.
    fn family(&self) -> &'static str;

    /// Of each event, by number.
    fn statuses(&self) -> Vec<Status>;

    /// An event in words, with its place.
    fn describe(&self, event: usize) -> String;

    /// Computes `case`, and calls `hit` with each event on the way.
    fn observe(&self, case: &Observed, hit: &mut dyn FnMut(usize));

    /// Cases that are likely to cause the events that are `wanted`. They need not be valid.
    fn propose(&self, wanted: &[bool], random: &mut Random) -> Vec<Case>;
}

/// The events of an algorithm that has few enough to name each.
#[derive(Default)]
pub(crate) struct Listing(Vec<(String, Status)>);

impl Listing {
    /// Adds an event, and gives its number.
    pub(crate) fn add(&mut self, name: impl Into<String>, status: Status) -> usize {
        self.0.push((name.into(), status));
        self.0.len() - 1
    }

    /// Adds an event for each of `count` places, and gives the number of the first.
    pub(crate) fn add_each(
        &mut self,
        count: usize,
        event: impl Fn(usize) -> (String, Status),
    ) -> usize {
        let first = self.0.len();
        self.0.extend((0..count).map(event));
        first
    }

    /// Adds "`what` through word j" for each of `count` words. Nothing comes into word 0.
    pub(crate) fn add_ripple(&mut self, what: &str, count: usize) -> usize {
        self.add_each(count, |word| {
            let status = if word == 0 { Status::Absent } else { Status::Open };
            (format!("{what} through word {word}"), status)
        })
    }

    pub(crate) fn statuses(&self) -> Vec<Status> {
        self.0.iter().map(|(_, status)| *status).collect()
    }

    pub(crate) fn name(&self, event: usize) -> String {
        self.0[event].0.clone()
    }
}
