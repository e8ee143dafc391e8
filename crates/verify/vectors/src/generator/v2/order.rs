//! The order of the directed vectors: those that add something first.

use std::collections::BTreeSet;

use cryptosim_carries::Events;

use super::Draft;
use crate::vector::Vector;

pub(super) struct Directed {
    pub(super) draft: Draft,
    pub(super) vector: Vector,
}

/// What a vector must add, to go before those that add nothing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Merit {
    /// For one that causes events only by chance. The search's cause many more each.
    Tag,
    TagOrEvent,
}

#[derive(Default)]
pub(super) struct Order {
    /// The start of the sequence, which no later vector changes.
    pub(super) placed: Vec<Directed>,
    held_back: Vec<Directed>,
    tags: BTreeSet<&'static str>,
    events: Vec<Events>,
}

impl Order {
    /// Places `directed` if it has the `merit` of adding something to those before it.
    pub(super) fn offer(&mut self, directed: Directed, merit: Merit) {
        let Vector { tags, events, .. } = &directed.vector;
        self.events.resize(events.len(), Events::default());
        let adds_tag = tags.iter().any(|tag| !self.tags.contains(tag));
        let adds_event = || self.events.iter().zip(events).any(|(all, own)| !all.includes(own));
        if adds_tag || merit == Merit::TagOrEvent && adds_event() {
            self.tags.extend(tags);
            self.events.iter_mut().zip(events).for_each(|(all, own)| all.extend(own));
            self.placed.push(directed);
        } else {
            self.held_back.push(directed);
        }
    }

    /// Places the rest.
    pub(super) fn finish(&mut self) {
        self.placed.append(&mut self.held_back);
    }
}
