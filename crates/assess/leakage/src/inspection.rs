//! The time and the toggles of any core's gates, with a trace in each lane.
//!
//! The *key* is the operation's first secret operand, if it has one. The *input* is all its other operands.

use std::ops::Range;

use cryptosim_bench::PowerUp;
use cryptosim_gates::{
    Activity, Counter, Error, Harness, Instruments, LANES, Lanes, Result, Script, Seat,
};
use cryptosim_ops::{Field, RANDOM, Structure};
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;
use cryptosim_text::refuse;
use cryptosim_trial::Uniform;
use cryptosim_vectors::Vector;
use rayon::prelude::*;

use crate::assessment::{Input, MOST_SAMPLES};
use crate::welch::Moments;
use crate::{Groups, Probe, TTest, Timing};

/// Drawn for the verdict on time, beside the sparsest and the densest. They share one crowd, so many cost no more.
const SECRETS: u64 = 254;

/// The samples of all the traces of one crowd: 64 MB.
const CROWD_SAMPLES: u64 = 1 << 24;

/// The samples of all registers' own tests together. Beyond that, each sums more cycles.
const REGISTER_SAMPLES: u64 = 1 << 18;

/// A drawn vector that does not fit the core's inputs is drawn again, up to so many times.
const DRAWS: u64 = 16;

/// A core with its seeded key, ready to be measured.
pub struct Inspection<'a> {
    harness: &'a Harness<'a>,
    probe: Probe,
    activity: Activity,
    /// The key with the fixed input, and where the random inputs come from.
    fixed: Vector,
    drawn: Uniform<'a>,
    /// The cycles under many secrets; or under many inputs, if the operation has no secret.
    pub timing: Timing,
    /// The edges of a trace: from the one that takes the job, to the end of the longest job among those.
    edges: Range<u64>,
}

/// For each register, sample and group, the sum of the toggles and the sum of their squares.
type Sums = Vec<[[u128; 2]; 2]>;

/// The first vector for item `index` that the core takes, once it is `changed`.
fn draw(
    drawn: &Uniform<'_>,
    index: u64,
    changed: impl Fn(Vector) -> Option<Vector>,
) -> Result<Vector> {
    for position in index * DRAWS..(index + 1) * DRAWS {
        if let Some(vector) = drawn.get(position)?.and_then(&changed) {
            return Ok(vector);
        }
    }
    Err(refuse!(OutOfRange, "bits", "too few random vectors fit the core's inputs; check ‹bits›")
        .into())
}

/// `vector` with the `fields` of `other`.
fn with(harness: &Harness<'_>, vector: Vector, other: &Vector, fields: &[Field]) -> Option<Vector> {
    let mut operands = harness.trial.operands(&vector);
    operands.merge(other.values.only(fields.iter().copied()));
    if fields.is_empty() { Some(vector) } else { harness.trial.case(operands) }
}

fn script(harness: &Harness<'_>, vector: Vector) -> Result<Script> {
    Ok(harness.script(vec![vector.into()], PowerUp::Zeros)?)
}

impl<'a> Inspection<'a> {
    /// For up to so many `traces`, of the toggles that `activity` names. It times the core at once.
    pub fn new(
        harness: &'a Harness<'a>,
        traces: u64,
        probe: Probe,
        activity: Activity,
    ) -> Result<Self> {
        let (trial, operation) = (harness.trial, harness.trial.bench().operation);
        let drawn = trial.uniform_on_one_key((traces.max(SECRETS) + 1) * DRAWS)?;
        let (fixed, secrets) =
            (draw(&drawn, 0, Some)?, Vec::from_iter(operation.secret_operands()));
        let keys = (operation.structure == Structure::PrivateKey)
            .then(|| trial.uniform((SECRETS + 1) * DRAWS))
            .transpose()?;
        let varied = |vector: Vector| {
            if secrets.is_empty() {
                Some(vector)
            } else {
                with(harness, fixed.clone(), &vector, &secrets)
            }
        };
        let mut vectors: Vec<_> = (1..=SECRETS)
            .into_par_iter()
            .map(|it| draw(keys.as_ref().unwrap_or(&drawn), it, varied))
            .collect::<Result<_>>()?;
        let key = secrets.first().copied();
        let length = key.map_or(1, |key| fixed.values[&key].bits().max(2) as usize);
        for value in [ones(1), ones(length - 1)] {
            let mut operands = trial.operands(&fixed);
            // A secret of bytes is hashed before it is used, and has no such ends.
            let key = key.filter(|&it| operands.byte_count(it).is_none());
            key.inspect(|&key| drop(operands.insert(key, value)));
            let is_usual = |it: &Vector| cryptosim_trial::breakers(&it.tags).is_empty();
            vectors.push(trial.case(operands).filter(is_usual).unwrap_or(fixed.clone()));
        }

        let weighed =
            key.or(keys.is_some().then_some(Field::Exponent)).or(operation.operands().next());
        let weights = Vec::from_iter(
            vectors.iter().map(|it| weighed.map_or(0, |field| it.values[&field].count_ones())),
        );
        let scripts =
            vectors.into_iter().map(|it| script(harness, it)).collect::<Result<Vec<_>>>()?;
        let proof = harness.prove(&scripts, &[])?;
        let timing = Timing {
            runs: weights
                .into_iter()
                .zip(proof.replies.iter().map(|it| it[0].reply.cycles))
                .collect(),
        };
        // The gates behind the inputs toggle when those are driven, an edge before the core takes them.
        let first = proof.starts[0].saturating_sub((activity == Activity::Nets).into());
        let edges = first.max(1)..proof.clocks.iter().max().map_or(1, |it| it + 1);
        probe.check_fit(edges.end - edges.start, MOST_SAMPLES, "the statistics hold")?;
        Ok(Self { harness, probe, activity, fixed, drawn, timing, edges })
    }

    /// The edges of a trace.
    pub fn cycles(&self) -> u64 {
        self.edges.end - self.edges.start
    }

    /// The edges in a sample of one register's own test.
    pub fn register_window(&self) -> u64 {
        let samples =
            (REGISTER_SAMPLES / self.harness.netlist.registers.len().max(1) as u64).max(1);
        self.cycles().div_ceil(samples).next_multiple_of(self.probe.window())
    }

    /// The test of the whole core, and that of each register alone and without noise. The groups take turns, and
    /// `see` is shown each trace with its number, in order.
    pub fn t_test<E: From<Error>>(
        &self,
        traces: u64,
        groups: Groups,
        mut see: impl FnMut(u64, &[f32]) -> Result<(), E>,
    ) -> Result<(TTest, Vec<TTest>), E> {
        let samples = self.probe.samples(self.cycles());
        let lanes = (CROWD_SAMPLES / samples).clamp(2, LANES as u64) / 2 * 2;
        let crowds = Vec::from_iter(
            (0..traces).step_by(lanes as usize).map(|first| first..traces.min(first + lanes)),
        );
        let (mut moments, mut sums) =
            ([(); 2].map(|()| Moments::new(samples as usize)), Sums::new());
        self.harness.progress.expect(traces, crowds.len() as u64 * self.edges.end);
        for wave in crowds.chunks(rayon::current_num_threads()) {
            let made: Vec<_> =
                wave.par_iter().map(|it| self.traces(it.clone(), groups)).collect::<Result<_>>()?;
            for (numbers, (traces, own)) in wave.iter().zip(made) {
                for (number, trace) in numbers.clone().zip(traces) {
                    moments[number as usize % 2].add(&trace);
                    see(number, &trace)?;
                }
                sums.resize(own.len(), Default::default());
                let own = own.as_flattened().as_flattened();
                sums.as_flattened_mut()
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(own)
                    .for_each(|(sum, own)| *sum += own);
            }
        }
        let of_register = |sums: &[[[u128; 2]; 2]]| {
            TTest::new([0, 1].map(|group| {
                Moments::of_sums(moments[group].count, sums.iter().map(|it| it[group]))
            }))
        };
        let registers = sums
            .chunks(self.cycles().div_ceil(self.register_window()) as usize)
            .map(of_register)
            .collect();
        Ok((TTest::new(moments), registers))
    }

    /// The traces of these `numbers`, of which the first is even.
    fn traces(&self, numbers: Range<u64>, groups: Groups) -> Result<(Vec<Vec<f32>>, Sums)> {
        let (harness, seed) = (self.harness, self.harness.trial.parameters().seed);
        let key = Vec::from_iter(harness.trial.bench().operation.secret_operands().take(1));
        let own = |number: u64| {
            let mut vector = match groups.inputs()[number as usize % 2] {
                Input::Fixed => self.fixed.clone(),
                Input::Random => {
                    draw(&self.drawn, 1 + number, |it| with(harness, it, &self.fixed, &key))?
                }
            };
            // The fixed input needs new masks too, or a well masked core would seem to leak.
            vector.values.insert(RANDOM, Random::new(seed, "masks", number).word().into());
            script(harness, vector)
        };
        let scripts = numbers.clone().map(own).collect::<Result<Vec<_>>>()?;
        let (seats, masks) = (
            Vec::from_iter(scripts.iter().map(Seat::from)),
            Random::new(seed, "clock's masks", numbers.start),
        );
        let mut crowd = harness.crowd_with(
            &seats,
            Instruments { activity: self.activity, watched: &[], noise: Some(masks) },
        );
        let halves = [0, 1].map(|group| Lanes::from_iter((group..scripts.len()).step_by(2)));
        let (window, spans) =
            (self.register_window(), self.cycles().div_ceil(self.register_window()) as usize);
        let (mut registers, mut total) =
            (vec![Counter::default(); harness.netlist.registers.len()], Counter::default());
        let (mut sums, mut noise) =
            (vec![[[0; 2]; 2]; registers.len() * spans], Random::new(seed, "noise", numbers.start));
        let (mut traces, mut error) = (
            vec![Vec::with_capacity(self.probe.samples(self.cycles()) as usize); scripts.len()],
            None,
        );
        for edge in 1..self.edges.end {
            if crowd.live().any() {
                crowd.clock();
                crowd.circuit().count_toggles(&mut registers, &mut total);
                crowd.answers(|answer| {
                    error = error.take().or_else(|| harness.complaint(&answer));
                    false
                });
            }
            let taken = (edge + 1).saturating_sub(self.edges.start);
            let is_end = |window| taken.is_multiple_of(window) || edge + 1 == self.edges.end;
            if is_end(self.probe.window()) {
                let mut samples = total.counts().map(|it| it as f64);
                self.probe.add_noise(&mut samples[..scripts.len()], &mut noise);
                traces
                    .iter_mut()
                    .zip(samples)
                    .filter(|_| taken > 0)
                    .for_each(|(trace, sample)| trace.push(sample as f32));
                total.clear();
            }
            for (counter, sums) in
                registers.iter_mut().zip(sums.chunks_mut(spans)).filter(|_| is_end(window))
            {
                if taken > 0 {
                    sums[((taken - 1) / window) as usize] = halves.map(|lanes| counter.sums(lanes));
                }
                counter.clear();
            }
        }
        error.map_or(Ok((traces, sums)), Err)
    }
}
