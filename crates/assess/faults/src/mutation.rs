//! Mutants against a test.
//!
//! The test's jobs go in *batches*, each from a power-up of its own. A mutant is caught if it fails any batch, so
//! its verdict depends neither on the other mutants nor on the threads. Nor need it run a batch in which its net
//! never had the other value.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use cryptosim_bench::PowerUp;
use cryptosim_gates::{Harness, LANES, Netlist, Proof, Result, Script, Seat, Stuck};
use cryptosim_reference::random::Random;
use cryptosim_trial::{Job, breakers};
use cryptosim_vectors::Vector;
use rayon::prelude::*;

use crate::in_crowds;

/// A batch has the jobs that fit into these clocks, so that its reset costs little and a mutant that is caught
/// soon leaves its lane.
const BATCH_CLOCKS: u64 = 2048;
const MOST_IN_BATCH: u64 = 32;

/// The runs of a mutant on a batch that are under way at once.
const MOST_IN_WAVE: usize = 64 * LANES;

/// A core with one net stuck.
#[derive(Clone, Copy, Debug)]
pub struct Mutant {
    /// Its place among all of the netlist's, in the order of the sources.
    pub number: usize,
    /// The net and its value.
    pub stuck: Stuck,
}

impl Mutant {
    /// All of them, or a seeded sample of the `most`.
    pub fn sample(netlist: &Netlist, most: usize, seed: u64) -> Vec<Self> {
        let (sites, mut random) = (netlist.sites(), Random::new(seed, "mutants", 0));
        let (all, mut wanted) = (2 * sites.len(), most);
        // Each is taken with the chance that fills the sample just as the list ends (Knuth's algorithm S).
        let is_taken = |number: &usize| {
            let is_taken = random.index(all - number) < wanted;
            wanted -= usize::from(is_taken);
            is_taken
        };
        let mutant = |number: usize| Self {
            number,
            stuck: Stuck { net: sites[number / 2], value: number % 2 == 1 },
        };
        (0..all).filter(is_taken).map(mutant).collect()
    }
}

/// Mutants on their way through a test.
pub struct Mutation<'a> {
    harness: &'a Harness<'a>,
    /// Those that nothing has caught so far.
    pub survivors: Vec<Mutant>,
    /// The batches so far, which take the states of power-up in turn.
    batches: usize,
}

impl<'a> Mutation<'a> {
    /// None of the `mutants` is caught yet.
    pub fn new(harness: &'a Harness<'a>, mutants: Vec<Mutant>) -> Self {
        Self { harness, survivors: mutants, batches: 0 }
    }

    fn batch_size(&self) -> usize {
        (BATCH_CLOCKS / self.harness.trial.pace().usual.max(1)).clamp(1, MOST_IN_BATCH) as usize
    }

    /// The jobs that [`Self::test`] takes at once.
    pub fn round(&self) -> usize {
        LANES * self.batch_size()
    }

    /// `vectors`, less those outside the usual domain that the core itself gets wrong.
    pub fn fair(&self, mut vectors: Vec<Vector>) -> Result<Vec<Vector>> {
        let harness = self.harness;
        let unusual = Vec::from_iter(
            (0..vectors.len()).filter(|&it| !breakers(&vectors[it].tags).is_empty()),
        );
        let failing = |places: &[usize]| {
            let script = |&place: &usize| {
                harness.script(vec![vectors[place].clone().into()], PowerUp::Zeros)
            };
            let (scripts, mut failing) =
                (places.iter().map(script).collect::<Result<Vec<_>, _>>()?, Vec::new());
            harness.crowd(&Vec::from_iter(scripts.iter().map(Seat::from))).run(
                u64::MAX,
                |answer| {
                    failing.extend(
                        answer
                            .lanes
                            .iter()
                            .filter(|_| !harness.is_right(&answer))
                            .map(|lane| places[lane]),
                    );
                    true
                },
            );
            Ok(failing)
        };
        let failing: Vec<_> = unusual.par_chunks(LANES).map(failing).collect::<Result<_>>()?;
        let (failing, mut places) = (BTreeSet::from_iter(failing.concat()), 0..);
        vectors.retain(|_| places.next().is_some_and(|place| !failing.contains(&place)));
        Ok(vectors)
    }

    /// Runs the survivors against up to a [round](Self::round) of `jobs`.
    pub fn test(&mut self, jobs: &[Job]) -> Result<()> {
        self.run(jobs, self.batch_size()).map(drop)
    }

    /// Runs them against each of up to [`LANES`] `jobs` alone. Gives the place of the first that catches each.
    pub fn hunt(&mut self, jobs: &[Job]) -> Result<Vec<(Mutant, usize)>> {
        self.run(jobs, 1)
    }

    /// Gives each mutant that is caught, with the first batch of this `size` that it fails.
    fn run(&mut self, jobs: &[Job], size: usize) -> Result<Vec<(Mutant, usize)>> {
        let (harness, first) = (self.harness, self.batches);
        if jobs.is_empty() {
            return Ok(Vec::new());
        }
        let script = |(number, jobs): (usize, &[Job])| {
            let states = [PowerUp::Random(1), PowerUp::Zeros, PowerUp::Ones, PowerUp::Random(2)];
            harness.script(jobs.to_vec(), states[(first + number) % states.len()])
        };
        let scripts: Vec<_> =
            jobs.par_chunks(size).enumerate().map(script).collect::<Result<_, _>>()?;
        self.batches += scripts.len();
        let watched = Vec::from_iter(self.survivors.iter().map(|it| it.stuck));
        let Proof { mut crowd, clocks, .. } = harness.prove(&scripts, &watched)?;
        let exciting = |(place, it): (usize, &Mutant)| (it.number, crowd.circuit().exciting(place));
        let exciting = HashMap::<_, _>::from_iter(self.survivors.iter().enumerate().map(exciting));
        let mut caught = Vec::new();

        let mut next = 0;
        while next < scripts.len() {
            let (batches, runs) =
                self.wave(next..scripts.len(), |mutant, batch| exciting[&mutant.number].has(batch));
            let items = scripts[batches.clone()].iter().map(|it| it.jobs.len() as u64).sum();
            harness.progress.expect(items, runs.chunks(LANES).map(|it| clocks[it[0].1]).sum());
            let mut failed = BTreeSet::new();
            for runs in runs.chunks(MOST_IN_WAVE) {
                let verdicts = in_crowds(
                    runs,
                    |it| clocks[it.1],
                    |runs, most| self.fail(&scripts, runs, most),
                );
                let failing = runs
                    .iter()
                    .zip(verdicts)
                    .filter(|(run, fails)| *fails && failed.insert(run.0.number));
                caught.extend(failing.map(|it| *it.0));
            }
            self.survivors.retain(|it| !failed.contains(&it.number));
            next = batches.end;
        }
        Ok(caught)
    }

    /// The first of these `batches` that keep all threads busy, and each survivor with those of them that `excite` it.
    fn wave(
        &self,
        batches: Range<usize>,
        excite: impl Fn(Mutant, usize) -> bool,
    ) -> (Range<usize>, Vec<(Mutant, usize)>) {
        let (room, mut runs) = (4 * LANES * rayon::current_num_threads(), Vec::new());
        for batch in batches.clone() {
            if !runs.is_empty() && runs.len() + self.survivors.len() > room {
                return (batches.start..batch, runs);
            }
            runs.extend(
                self.survivors.iter().filter(|&&it| excite(it, batch)).map(|&it| (it, batch)),
            );
        }
        (batches, runs)
    }

    /// Whether each mutant fails its batch, if that shows in the `most` clocks.
    fn fail(&self, scripts: &[Script], runs: &[(Mutant, usize)], most: u64) -> Vec<Option<bool>> {
        let seat = |&(mutant, batch): &(Mutant, usize)| Seat {
            script: &scripts[batch],
            stuck: Some(mutant.stuck),
        };
        let mut crowd = self.harness.crowd(&Vec::from_iter(runs.iter().map(seat)));
        let mut verdicts = vec![Some(false); runs.len()];
        crowd.run(most, |answer| {
            let is_right = self.harness.is_right(&answer);
            answer.lanes.iter().filter(|_| !is_right).for_each(|lane| verdicts[lane] = Some(true));
            is_right
        });
        crowd.live().iter().for_each(|lane| verdicts[lane] = None);
        verdicts
    }
}
