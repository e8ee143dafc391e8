//! All the algorithms that a core with some aim may use, and how much of each a set reaches.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::algorithm::{Algorithm, Observed, Status};
use crate::inverter::Inverter;
use crate::{Aim, Case, Work, multiplier, reducer};

/// The instrumented algorithms for one aim. Their events are numbered in one sequence.
pub struct Models {
    pub(crate) aim: Aim,
    pub(crate) members: Vec<Member>,
    pub(crate) statuses: Vec<Status>,
    /// Whether a core is less likely to have these, so that each event is sought in just one case.
    pub(crate) is_further: bool,
}

pub(crate) struct Member {
    pub(crate) algorithm: Box<dyn Algorithm>,
    pub(crate) events: std::ops::Range<usize>,
}

/// A set of the events of one [`Models`], in rising order. A case causes few of the many there are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Events(Vec<u32>);

impl Events {
    /// Those whose bits are set in `marks`.
    fn marked(marks: &[u64]) -> Self {
        let mut events = Vec::with_capacity(marks.iter().map(|it| it.count_ones() as usize).sum());
        for (first, mut word) in (0..).step_by(64).zip(marks.iter().copied()) {
            while word != 0 {
                events.push(first + word.trailing_zeros());
                word &= word - 1;
            }
        }
        Self(events)
    }

    pub(crate) fn contains(&self, event: usize) -> bool {
        self.0.binary_search(&(event as u32)).is_ok()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&event| event as usize)
    }

    /// Whether it has all of `other`.
    pub fn includes(&self, other: &Self) -> bool {
        other.iter().all(|event| self.contains(event))
    }

    /// Adds all of `other`.
    pub fn extend(&mut self, other: &Self) {
        let new: Vec<u32> =
            other.0.iter().copied().filter(|&it| !self.contains(it as usize)).collect();
        if !new.is_empty() {
            self.0.extend(new);
            // This sort merges the two runs in one pass.
            self.0.sort();
        }
    }
}

impl Models {
    /// Works out which events there are, and which of them the sizes or the modulus rule out.
    pub fn new(aim: Aim) -> Self {
        let mut algorithms = reducer::all(&aim);
        match aim.work {
            Work::Montmul | Work::Modmul => algorithms.extend(multiplier::all(&aim, false)),
            Work::Modinv => algorithms.extend(Inverter::new(&aim).map(|it| Box::new(it) as _)),
            Work::Reduce => {}
        }
        Self::of(aim, algorithms, false)
    }

    pub(crate) fn of(aim: Aim, algorithms: Vec<Box<dyn Algorithm>>, is_further: bool) -> Self {
        let mut statuses = Vec::new();
        let member = |algorithm: Box<dyn Algorithm>| {
            let first = statuses.len();
            statuses.extend(algorithm.table().statuses());
            Member { algorithm, events: first..statuses.len() }
        };
        let members = algorithms.into_iter().map(member).collect();
        Self { aim, members, statuses, is_further }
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
        let mut marks = vec![0; self.statuses.len().div_ceil(64)];
        if self.aim.admits(case) {
            let split = |value| self.aim.format().split(value, self.aim.words() + 1);
            let case = &Observed { case, words: [&case.modulus, &case.a, &case.b].map(split) };
            for Member { algorithm, events: own } in members {
                let mut mark = |event: usize| marks[event / 64] |= 1 << (event % 64);
                algorithm.observe(case, &mut |event| mark(own.start + event));
            }
        }
        Events::marked(&marks)
    }

    /// The model that has `event`.
    pub(crate) fn owner(&self, event: usize) -> &Member {
        &self.members[self.members.partition_point(|member| member.events.end <= event)]
    }

    pub(crate) fn describe(&self, event: usize) -> String {
        let Member { algorithm, events } = self.owner(event);
        algorithm.table().describe(event - events.start)
    }
}

/// The events of one family of algorithms, over all its variants. Each is counted once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    /// The family, such as `operand scanning`.
    pub algorithm: String,
    /// Those that a vector of the set causes.
    pub reached: u64,
    /// Those that the sizes or the modulus rule out, by the reason.
    pub impossible: BTreeMap<String, u64>,
    /// The rest. Some may be impossible for a reason that we cannot prove.
    pub not_found: u64,
}

impl Models {
    /// The coverage of a set whose vectors cause `reached` between them.
    pub fn coverage(&self, reached: &Events) -> Vec<Coverage> {
        let mut table = Vec::<Coverage>::new();
        for member in &self.members {
            let algorithm = member.algorithm.table().family().to_owned();
            let place =
                table.iter().position(|row| row.algorithm == algorithm).unwrap_or_else(|| {
                    table.push(Coverage { algorithm, ..Coverage::default() });
                    table.len() - 1
                });
            let row = &mut table[place];
            for event in member.events.clone() {
                match self.statuses[event] {
                    Status::Absent => {}
                    Status::Open if reached.contains(event) => row.reached += 1,
                    Status::Open => row.not_found += 1,
                    Status::Impossible(why) => *row.impossible.entry(why.into()).or_default() += 1,
                }
            }
        }
        table
    }

    /// In words, each event that is not ruled out and not among those `reached`.
    pub fn missing(&self, reached: &Events) -> impl Iterator<Item = String> {
        let is_missing =
            move |&event: &usize| self.statuses[event] == Status::Open && !reached.contains(event);
        (0..self.statuses.len()).filter(is_missing).map(|event| self.describe(event))
    }

    /// In words, each of those `reached` that a model has ruled out. There is none, unless it is wrong.
    pub fn contradictions(&self, reached: &Events) -> impl Iterator<Item = String> {
        let wrong = reached.iter().filter(|&event| self.statuses[event] != Status::Open);
        wrong.map(|event| self.describe(event))
    }
}
