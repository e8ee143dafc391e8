//! All the algorithms that a core with some aim may use.

use crate::algorithm::{Algorithm, Observed, Status};
use crate::inverter::Inverter;
use crate::{Aim, Case, Work, multiplier, reducer};

/// The instrumented algorithms for one aim. Their events are numbered in one sequence.
pub struct Models {
    pub(crate) aim: Aim,
    pub(crate) members: Vec<Member>,
    pub(crate) statuses: Vec<Status>,
}

pub(crate) struct Member {
    pub(crate) algorithm: Box<dyn Algorithm>,
    pub(crate) events: std::ops::Range<usize>,
}

/// A set of the events of one [`Models`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Events(Vec<u64>);

impl Events {
    pub(crate) fn insert(&mut self, event: usize) {
        if self.0.len() <= event / 64 {
            self.0.resize(event / 64 + 1, 0);
        }
        self.0[event / 64] |= 1 << (event % 64);
    }

    pub(crate) fn contains(&self, event: usize) -> bool {
        self.0.get(event / 64).is_some_and(|word| word >> (event % 64) & 1 == 1)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let rest = |word: &u64| Some(word & (word - 1)).filter(|&rest| rest != 0);
            let all = std::iter::successors((word != 0).then_some(word), rest);
            all.map(move |word| 64 * index + word.trailing_zeros() as usize)
        })
    }

    /// Whether it has all of `other`.
    pub fn includes(&self, other: &Self) -> bool {
        other.iter().all(|event| self.contains(event))
    }

    /// Adds all of `other`.
    pub fn extend(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }
}

impl Models {
    /// Works out which events there are, and which of them the sizes or the modulus rule out.
    pub fn new(aim: Aim) -> Self {
        let mut algorithms = reducer::all(&aim);
        match aim.work {
            Work::Montmul | Work::Modmul => algorithms.extend(multiplier::all(&aim)),
            Work::Modinv => algorithms.extend(Inverter::new(&aim).map(|it| Box::new(it) as _)),
            Work::Reduce => {}
        }
        let mut statuses = Vec::new();
        let member = |algorithm: Box<dyn Algorithm>| {
            let first = statuses.len();
            statuses.extend(algorithm.statuses());
            Member { algorithm, events: first..statuses.len() }
        };
        let members = algorithms.into_iter().map(member).collect();
        Self { aim, members, statuses }
    }

    /// What they were built for.
    pub fn aim(&self) -> &Aim {
        &self.aim
    }

    /// The events that `case` causes. One that the aim does not admit causes none.
    pub fn observe(&self, case: &Case) -> Events {
        self.observe_in(&self.members, case)
    }

    pub(crate) fn observe_in<'a>(
        &self,
        members: impl IntoIterator<Item = &'a Member>,
        case: &Case,
    ) -> Events {
        let mut events = Events::default();
        if self.aim.admits(case) {
            let split = |value| self.aim.format().split(value, self.aim.words() + 1);
            let case = &Observed { case, words: [&case.modulus, &case.a, &case.b].map(split) };
            for Member { algorithm, events: own } in members {
                algorithm.observe(case, &mut |event| events.insert(own.start + event));
            }
        }
        events
    }

    /// The model that has `event`.
    pub(crate) fn owner(&self, event: usize) -> &Member {
        &self.members[self.members.partition_point(|member| member.events.end <= event)]
    }

    pub(crate) fn describe(&self, event: usize) -> String {
        let Member { algorithm, events } = self.owner(event);
        algorithm.describe(event - events.start)
    }
}
