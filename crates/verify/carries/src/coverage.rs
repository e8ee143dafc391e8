//! How much of each algorithm a set reaches.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::algorithm::Status;
use crate::{Events, Models};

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
            let algorithm = member.algorithm.family().to_owned();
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
