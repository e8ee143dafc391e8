//! What flips come to.

use std::collections::BTreeMap;

use cryptosim_faults::{Flip, Injection, Outcome, Tally, interval};
use cryptosim_gates::Netlist;
use serde::Serialize;

use super::phases::Phases;
use super::{Repeated, naming};
use crate::test::rig::{Rig, Subject};
use crate::test::{self, Shard, for_a_shell};

/// It has either a campaign or one flip.
#[derive(Serialize)]
pub struct Report {
    /// The core.
    #[serde(flatten)]
    pub subject: Subject,
    /// Whether each job is half of a signature by CRT.
    pub crt: bool,
    /// The jobs that flips may hit.
    pub vectors: usize,
    /// The most cycles that one takes, from the end of reset to its last output.
    pub cycles: u64,
    /// Whether wrong results were tried for a factor of N.
    pub seeks_factors: bool,
    /// Whether the core verifies signatures, so that it could accept a forgery.
    pub seeks_forgeries: bool,
    /// What a sample of flips came to.
    #[serde(flatten)]
    pub campaign: Option<Campaign>,
    /// What the one of `flip` came to.
    #[serde(flatten)]
    pub repeated: Option<Repeated>,
}

/// A sample of flips.
#[derive(Clone, Debug, Serialize)]
pub struct Campaign {
    /// The part of it that ran.
    pub shard: Option<Shard>,
    /// Its flips.
    pub injected: u64,
    /// The cycles of all their runs, each until its answer or its time-out.
    pub simulated_cycles: u64,
    /// What they came to.
    pub outcomes: Tally,
    /// As among the outcomes.
    pub reveal_key: u64,
    /// Likewise.
    pub accept_forgery: u64,
    /// The 95% confidence interval of each outcome's share.
    pub intervals: BTreeMap<&'static str, [f64; 2]>,
    /// The registers that were hit, from the one with the most wrong results.
    pub by_register: Vec<Row>,
    /// The phases that were hit, in their order.
    pub by_phase: Vec<Row>,
    /// The first flip of each outcome, from the worst.
    pub examples: Vec<Example>,
}

/// The flips in one register or phase.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// Its name.
    pub name: String,
    /// How many they are.
    pub injected: u64,
    /// What they came to.
    pub outcomes: Tally,
    /// The 95% confidence interval of the share that is wrong.
    pub wrong_interval: [f64; 2],
}

/// One flip.
#[derive(Clone, Debug, Serialize)]
pub struct Example {
    /// What it comes to.
    pub outcome: Outcome,
    /// The command that runs it alone.
    pub repeat: String,
}

impl Report {
    pub(super) fn new(rig: &Rig<'_>, injection: &Injection<'_>, vectors: usize, crt: bool) -> Self {
        let operation = rig.harness.trial.bench().operation;
        Self {
            subject: rig.subject.clone(),
            crt,
            vectors,
            cycles: (0..vectors).map(|job| injection.golden(job).clocks).max().unwrap_or(0),
            seeks_factors: operation.is_rsa(),
            seeks_forgeries: operation.verifies(),
            campaign: None,
            repeated: None,
        }
    }
}

/// A campaign so far.
pub(super) struct Count<'a> {
    netlist: &'a Netlist,
    phases: &'a Phases,
    all: Tally,
    by_register: Vec<Tally>,
    by_phase: Vec<Tally>,
    firsts: BTreeMap<Outcome, Flip>,
    simulated_cycles: u64,
}

impl<'a> Count<'a> {
    pub(super) fn new(netlist: &'a Netlist, phases: &'a Phases) -> Self {
        let [by_register, by_phase] =
            [netlist.registers.len(), phases.names.len()].map(|it| vec![Tally::default(); it]);
        Self {
            netlist,
            phases,
            all: Tally::default(),
            by_register,
            by_phase,
            firsts: BTreeMap::new(),
            simulated_cycles: 0,
        }
    }

    pub(super) fn add(&mut self, flip: Flip, phase: usize, outcome: Outcome, cycles: u64) {
        for tally in
            [&mut self.all, &mut self.by_register[flip.bit.register], &mut self.by_phase[phase]]
        {
            tally.add(outcome);
        }
        self.firsts.entry(outcome).or_insert(flip);
        self.simulated_cycles += cycles;
    }

    pub(super) fn finish(self, request: &test::Request) -> Campaign {
        let row = |(name, outcomes): (&str, Tally)| {
            let injected = outcomes.total();
            (injected > 0).then(|| Row {
                name: name.to_owned(),
                injected,
                outcomes,
                wrong_interval: interval(outcomes.wrong, injected),
            })
        };
        let names = self.netlist.registers.iter().map(|it| it.signal.path.as_str());
        let mut by_register = Vec::from_iter(names.zip(self.by_register).filter_map(row));
        by_register.sort_by_key(|it| {
            std::cmp::Reverse([
                it.outcomes.reveal_key + it.outcomes.accept_forgery,
                it.outcomes.wrong,
            ])
        });
        let example = |(outcome, flip): (Outcome, Flip)| {
            let own = [
                (request.spell)("vector"),
                flip.job.to_string(),
                (request.spell)("flip"),
                naming::spell(flip, self.netlist),
            ];
            Example { outcome, repeat: for_a_shell(&[&request.command[..], &own].concat()) }
        };
        let outcomes @ Tally { masked, refused, hung, wrong, reveal_key, accept_forgery } =
            self.all;
        let counts = [
            ("masked", masked),
            ("refused", refused),
            ("hung", hung),
            ("wrong", wrong),
            ("reveal_key", reveal_key),
            ("accept_forgery", accept_forgery),
        ];
        Campaign {
            shard: request.running.shard,
            injected: outcomes.total(),
            simulated_cycles: self.simulated_cycles,
            outcomes,
            reveal_key,
            accept_forgery,
            intervals: counts.map(|(name, count)| (name, interval(count, outcomes.total()))).into(),
            by_register,
            by_phase: self
                .phases
                .names
                .iter()
                .copied()
                .zip(self.by_phase)
                .filter_map(row)
                .collect(),
            examples: self.firsts.into_iter().rev().map(example).collect(),
        }
    }
}
