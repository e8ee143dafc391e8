//! One flipped bit in each run of a job.

use std::ops::Range;

use cryptosim_bench::{PowerUp, Timed};
use cryptosim_gates::{Crowd, Harness, LANES, Result, Script, Seat, StateBit};
use cryptosim_reference::random::Random;
use cryptosim_vectors::Vector;
use rayon::prelude::*;

use crate::outcome::Examiner;
use crate::{Half, Outcome, in_crowds};

/// The flips that are under way at once.
const WAVE: u64 = 64 * LANES as u64;

/// A job that flips are aimed at.
pub struct Target {
    /// What the core is given.
    pub vector: Vector,
    /// What the host does with the result, if the job is half of another.
    pub half: Option<Half>,
}

/// One bit that is inverted once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flip {
    /// The place of its job among the targets.
    pub job: usize,
    /// The bit.
    pub bit: StateBit,
    /// It comes just after so many rising edges from the end of reset.
    pub cycle: u64,
}

/// A core with its targets, each of which runs alone after a reset.
pub struct Injection<'a> {
    harness: &'a Harness<'a>,
    scripts: Vec<Script>,
    examiners: Vec<Examiner>,
    /// For each job, the edge at which the core takes it.
    starts: Vec<u64>,
    /// For each register, the bits of all up to and with it.
    ends: Vec<usize>,
}

impl<'a> Injection<'a> {
    /// Runs the `targets` with no fault. There are from 1 to [`LANES`].
    pub fn new(harness: &'a Harness<'a>, targets: Vec<Target>) -> Result<Self> {
        let script =
            |it: &Target| harness.script(vec![it.vector.clone().into()], PowerUp::Random(1));
        let scripts = targets.iter().map(script).collect::<Result<Vec<_>, _>>()?;
        let (proof, bench) = (harness.prove(&scripts, &[])?, harness.trial.bench());
        let has_one_answer =
            bench.can_stand_alone(harness.trial.parameters()) && !bench.operation.can_refuse();
        let examiner = |(replies, target): (&Vec<Timed>, Target)| Examiner {
            golden: replies[0].clone(),
            half: target.half,
            has_one_answer,
        };
        let (examiners, starts) =
            (proof.replies.iter().zip(targets).map(examiner).collect(), proof.starts.clone());
        drop(proof);
        let ends = harness.netlist.registers.iter().scan(0, |sum, it| {
            *sum += it.bits.len();
            Some(*sum)
        });
        Ok(Self { harness, scripts, examiners, starts, ends: ends.collect() })
    }

    /// The reply to a `job` with no fault.
    pub fn golden(&self, job: usize) -> &Timed {
        &self.examiners[job].golden
    }

    /// The cycles of a `job` on which the core works: from the edge that takes it, until it says that it is done.
    pub fn working(&self, job: usize) -> Range<u64> {
        self.starts[job]..self.starts[job] + self.golden(job).reply.cycles
    }

    /// The flip with this `number` in the sample of `seed`. Jobs, bits and a job's cycles are equally likely.
    /// The core must have a bit of state.
    pub fn draw(&self, seed: u64, number: u64) -> Flip {
        let mut random = Random::new(seed, "flip", number);
        let (job, place) =
            (random.index(self.scripts.len()), random.index(self.ends[self.ends.len() - 1]));
        let register = self.ends.partition_point(|&end| end <= place);
        let bits = &self.harness.netlist.registers[register].bits;
        let bit = StateBit { register, bit: bits[place + bits.len() - self.ends[register]] };
        Flip { job, bit, cycle: random.index(self.golden(job).clocks as usize) as u64 }
    }

    /// Shows `see` the flips of these `numbers` in order, each with its outcome and the clocks until that.
    pub fn run<E>(
        &self,
        seed: u64,
        numbers: Range<u64>,
        mut see: impl FnMut(Flip, Outcome, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let clocks = |flip: &Flip| self.golden(flip.job).clocks;
        for first in numbers.clone().step_by(WAVE as usize) {
            let flips: Vec<_> = (first..numbers.end.min(first + WAVE))
                .into_par_iter()
                .map(|it| self.draw(seed, it))
                .collect();
            // The lanes of one job share their bench's work.
            let mut order = Vec::from_iter(flips.iter().copied().zip(0..));
            order.sort_by_key(|it: &(Flip, usize)| it.0.job);
            let (sorted, places): (Vec<Flip>, Vec<usize>) = order.into_iter().unzip();
            let usual: u64 = sorted.chunks(LANES).map(|it| clocks(&it[0])).sum();
            self.harness.progress.expect(
                flips.len() as u64,
                usual + self.harness.trial.pace().timeout.min(usual * 16),
            );
            let run = |flips: &[Flip], most| {
                let mut outcomes = vec![None; flips.len()];
                self.step(
                    flips,
                    most,
                    |_| {},
                    |lane, outcome, timed| outcomes[lane] = Some((outcome, timed.clocks)),
                );
                outcomes
            };
            let mut outcomes = vec![(Outcome::Masked, 0); flips.len()];
            places
                .into_iter()
                .zip(in_crowds(&sorted, clocks, run))
                .for_each(|(place, it)| outcomes[place] = it);
            flips
                .into_iter()
                .zip(outcomes)
                .try_for_each(|(flip, (outcome, clocks))| see(flip, outcome, clocks))?;
        }
        Ok(())
    }

    /// Runs `flip` in lane 0, and its job with no fault in lane 1. `watch` is shown them on every cycle.
    pub fn repeat(&self, flip: Flip, watch: impl FnMut(&mut Crowd<'_>)) -> (Outcome, Timed) {
        let mut found = None;
        self.step(
            &[flip, Flip { cycle: u64::MAX, ..flip }],
            u64::MAX,
            watch,
            |lane, outcome, timed| {
                found = found.take().or((lane == 0).then(|| (outcome, timed.clone())));
            },
        );
        found.expect("a bench reports every job")
    }

    /// Runs a crowd of `flips` for the `most` clocks, and shows `see` each lane's outcome.
    fn step(
        &self,
        flips: &[Flip],
        most: u64,
        mut watch: impl FnMut(&mut Crowd<'_>),
        mut see: impl FnMut(usize, Outcome, &Timed),
    ) {
        let seats = Vec::from_iter(flips.iter().map(|it| Seat::from(&self.scripts[it.job])));
        let (mut crowd, mut due) = (self.harness.crowd(&seats), Vec::from_iter(0..flips.len()));
        due.sort_by_key(|&lane| std::cmp::Reverse(flips[lane].cycle));
        while crowd.live().any() && crowd.clocks() < most {
            while let Some(lane) = due.pop_if(|lane| flips[*lane].cycle == crowd.clocks()) {
                crowd.circuit().flip(flips[lane].bit, lane);
            }
            watch(&mut crowd);
            crowd.clock();
            crowd.answers(|answer| {
                let job = answer.lanes.first().map_or(0, |lane| flips[lane].job);
                let outcome = self.examiners[job].outcome(self.harness, &answer);
                answer.lanes.iter().for_each(|lane| see(lane, outcome, answer.timed));
                false
            });
        }
    }
}
