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

/// The events of one algorithm, numbered from 0.
pub(crate) trait EventTable {
    /// The row of the coverage table that it counts towards.
    fn family(&self) -> &'static str;

    /// Of each event, by number.
    fn statuses(&self) -> Vec<Status>;

    /// An event in words, with its place.
    fn describe(&self, event: usize) -> String;
}

/// One way to compute, instrumented.
pub(crate) trait Algorithm: Send + Sync {
    fn table(&self) -> &dyn EventTable;

    /// Computes `case`, and calls `hit` with each event on the way.
    fn observe(&self, case: &Observed, hit: &mut dyn FnMut(usize));

    /// Cases that are likely to cause the events that are `wanted`. They need not be valid.
    fn propose(&self, wanted: &[bool], random: &mut Random) -> Vec<Case>;
}

/// The events of an algorithm that has few enough to name each.
pub(crate) struct Listing {
    family: &'static str,
    /// What the name of each event that is added starts with, such as "in long division".
    pub(crate) context: String,
    events: Vec<(String, Status)>,
}

impl Listing {
    pub(crate) fn new(family: &'static str, context: impl Into<String>) -> Self {
        Self { family, context: context.into(), events: Vec::new() }
    }

    /// Adds an event, and gives its number.
    pub(crate) fn add(&mut self, what: &str, status: Status) -> usize {
        self.add_each(1, |_| (what.to_owned(), status))
    }

    /// Adds an event for each of `count` places, and gives the number of the first.
    pub(crate) fn add_each(
        &mut self,
        count: usize,
        event: impl Fn(usize) -> (String, Status),
    ) -> usize {
        let named = |(what, status)| (format!("{}, {what}", self.context), status);
        self.events.extend((0..count).map(event).map(named));
        self.events.len() - count
    }

    /// Adds "`what` through word j" for each of `count` words. Nothing comes into word 0.
    pub(crate) fn add_ripple(&mut self, what: &str, count: usize) -> usize {
        self.add_ripple_with(what, count, |_| Status::Open)
    }

    /// The same, with the `status` of each word from 1 up.
    pub(crate) fn add_ripple_with(
        &mut self,
        what: &str,
        count: usize,
        status: impl Fn(usize) -> Status,
    ) -> usize {
        let status = |word| if word == 0 { Status::Absent } else { status(word) };
        self.add_each(count, |word| (format!("{what} through word {word}"), status(word)))
    }
}

impl EventTable for Listing {
    fn family(&self) -> &'static str {
        self.family
    }

    fn statuses(&self) -> Vec<Status> {
        self.events.iter().map(|(_, status)| *status).collect()
    }

    fn describe(&self, event: usize) -> String {
        self.events[event].0.clone()
    }
}
