//! What a test found. These types are also the JSON of `cryptosim test`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use cryptosim_bench::core_file::Scalar;
use cryptosim_bench::{Manner, Promise};
use cryptosim_check::junit::Case;
use cryptosim_check::{CycleRange, Failure, Symptom, Verdict};
use cryptosim_ops::{Op, Values};
use cryptosim_simulators::Simulator;
use cryptosim_trial::Cut;
use cryptosim_vectors::manifest::Counts;
use cryptosim_vectors::{AlgorithmCoverage, Coverage};
use serde::{Serialize, Serializer};

use super::Exercised;
use super::Shard;
use crate::Privacy;

/// JUnit names so many of the vectors that did not run, and has one case for the rest.
const MOST_SKIPPED: usize = 100_000;

/// A run for each set of parameters. Its JSON is that of [`Self::main`], with a line for each run
/// in `sweep`.
pub struct Report {
    /// There is at least one.
    pub runs: Vec<Run>,
    /// Whether several were asked for.
    pub is_sweep: bool,
}

/// What was given, guessed and found of a core before its vectors ran.
#[derive(Clone, Serialize)]
pub struct Setup {
    /// The top module or entity.
    pub top: String,
    /// What it computes.
    pub op: Op,
    /// What ran it.
    pub simulator: Simulator,
    /// In the simulator's own words.
    pub simulator_version: String,
    /// Those that the request set.
    pub parameters: BTreeMap<String, Scalar>,
    /// K.
    pub bits: usize,
    /// log₂R of the vectors.
    pub r_bits: usize,
    /// The clocks after which a vector counts as hung.
    pub timeout: u64,
    /// Each topic, such as `reset`, with what was assumed in words.
    #[serde(serialize_with = "as_object")]
    pub assumed: Vec<(&'static str, String)>,
}

/// The test of one set of parameters.
#[derive(Serialize)]
pub struct Run {
    /// On every vector that ran.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// On those in the usual domain.
    #[serde(skip)]
    pub usual: Verdict,
    /// On the others.
    pub outside_domain: Outside,
    /// Of a sweep, only the first run that fails has one.
    pub smallest: Option<Smallest>,
    /// How the core was driven.
    #[serde(flatten)]
    pub setup: Setup,
    /// How much of the set ran.
    pub coverage: Reach,
    /// Whether the core keeps each, unless it does not apply or was not tried.
    pub promises: BTreeMap<Promise, Option<bool>>,
    /// What was done to the core beyond polite vectors.
    pub exercised: Exercised,
    /// In the order of the vectors.
    pub failures: Vec<Failure>,
    /// The indices of the vectors that ran.
    #[serde(skip)]
    pub(super) ran: Vec<Range<u64>>,
    /// Those of the set itself.
    #[serde(skip)]
    pub(super) own: Range<u64>,
    #[serde(skip)]
    pub(super) privacy: Privacy,
}

/// The vectors that many cores do not take.
#[derive(Serialize)]
pub struct Outside {
    /// Those that ran.
    pub vectors: u64,
    /// Those that were wrong.
    pub failed: u64,
    /// The tags that explain those. If the core fails inside the domain as often, there are none.
    pub exclude: Vec<&'static str>,
}

/// What the vectors that ran reach between them.
#[derive(Serialize)]
pub struct Reach {
    /// The vectors in the set, and the drawn ones that were to follow them.
    pub planned: u64,
    /// The part of a larger set that they are.
    pub shard: Option<Shard>,
    /// If every input of the domain was to run, how many have.
    pub exhaustive: Option<Share>,
    /// Those that no input of the core could hold.
    pub unfit: u64,
    /// Why the rest did not run.
    pub cut: Option<Cut>,
    /// Whether it was cut before it could give a verdict, unless it has a failure.
    #[serde(rename = "unfinished")]
    pub is_unfinished: bool,
    /// Whether the vectors are the user's own cases.
    #[serde(skip)]
    pub is_given: bool,
    /// If a run with no failure had only some of the directed vectors, how many.
    pub directed: Option<Share>,
    /// The random power-up states that one short vector ran from.
    pub power_ups: u64,
    /// Those that ran, by origin.
    pub counts: Counts,
    /// The corners that have tags.
    pub corners: Coverage,
    /// The rare events of each family of algorithms.
    pub algorithms: Vec<AlgorithmCoverage>,
}

/// Some of the directed vectors, or of all inputs.
#[derive(Clone, Copy, Serialize)]
pub struct Share {
    /// Those that ran.
    pub ran: u64,
    /// All those of the core's domain.
    pub whole: u64,
}

/// The simplest case found that fails as the first failure does.
#[derive(Serialize)]
pub struct Smallest {
    /// Its index is that of the vector that it came from.
    #[serde(flatten, serialize_with = "with_operands_beside")]
    pub failure: Failure,
    /// Whether it is simpler than that vector.
    pub is_shrunk: bool,
    /// The operands of the vectors that must run before it for it to fail.
    pub only_after: Vec<Values>,
    /// Those that must follow it into a pipeline.
    pub only_before: Vec<Values>,
    /// If it fails only when it is disturbed, the manner of each of these vectors, in the order that they run.
    #[serde(serialize_with = "as_texts")]
    pub manners: Vec<Manner>,
    /// The power-up states that show it, if the usual ones do not.
    pub power_up: Option<String>,
    /// A command that runs just these.
    pub repeat: String,
    /// If the core is one of our designs, a command that finds the first wrong cycle in their waveform.
    pub compare: Option<String>,
    /// Their waveform.
    pub wave: Option<PathBuf>,
    /// If that has only the first cycles of a long case, their number.
    pub wave_cycles: Option<u64>,
}

fn as_texts<S: Serializer>(manners: &[Manner], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(manners.iter().map(Manner::to_string))
}

fn as_object<S: Serializer>(pairs: &[(&str, String)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

/// The operands by their names, and `expected` and `found` even for a hang.
fn with_operands_beside<S: Serializer>(failure: &Failure, out: S) -> Result<S::Ok, S::Error> {
    use serde_json::{Map, Value};
    let whole = serde_json::to_value(failure).map_err(serde::ser::Error::custom)?;
    let mut fields: Map<_, _> = whole["operands"].as_object().cloned().unwrap_or_default();
    if let Symptom::Hung { .. } | Symptom::UnknownPin { .. } | Symptom::Protocol(_) =
        failure.symptom
    {
        fields.extend(["expected", "found"].map(|key| (key.to_owned(), Value::Null)));
    }
    let rest = whole.as_object().into_iter().flatten();
    let rest = rest.filter(|(key, _)| !["operands", "line"].contains(&key.as_str()));
    fields.extend(rest.map(|(key, value)| (key.clone(), value.clone())));
    fields.serialize(out)
}

impl Setup {
    /// The parameters as `W=32 WORDS=2`.
    pub fn point(&self) -> String {
        let pairs = self.parameters.iter().map(|(name, value)| format!("{name}={value}"));
        pairs.collect::<Vec<_>>().join(" ")
    }
}

impl Run {
    /// Whether a vector was wrong. A run that is unfinished has not passed either.
    pub fn has_failed(&self) -> bool {
        self.verdict.failed > 0
    }

    pub(super) fn hide_secrets(&mut self) {
        self.verdict.hide_secrets();
        self.usual.hide_secrets();
        let smallest = self.smallest.iter_mut().map(|it| &mut it.failure);
        self.failures.iter_mut().chain(smallest).for_each(Failure::hide_secrets);
    }

    /// A name for each vector, and what became of it.
    pub(super) fn cases(&self, is_swept: bool) -> impl Iterator<Item = (String, Case<'_>)> + Clone {
        let prefix = if is_swept { self.setup.point() + " " } else { String::new() };
        let drawn_from = self.own.end;
        let ran = self.ran.iter().cloned().flatten().filter_map(move |index| {
            let found = self.failures.binary_search_by_key(&index, |failure| failure.index).ok();
            let case = found.map(|it| Case::Failed(&self.failures[it]));
            Some((
                format!("vector {index}"),
                case.or((index < drawn_from).then_some(Case::Passed))?,
            ))
        });
        let has_more = self.verdict.passed && self.ran.last().is_some_and(|it| it.end > drawn_from);
        let is_proven = self.coverage.exhaustive.is_some_and(|it| it.ran == it.whole);
        let wholes = [("the drawn vectors", has_more), ("every input", is_proven)]
            .into_iter()
            .filter(|it| it.1);
        let ran = ran.chain(wholes.map(|it| (it.0.to_owned(), Case::Passed)));
        let (start, planned, is_unfinished) =
            (self.own.start, drawn_from - self.own.start, &self.coverage.is_unfinished);
        let gap_starts = [start].into_iter().chain(self.ran.iter().map(|it| it.end));
        let gap_ends = self
            .ran
            .iter()
            .map(|it| it.start)
            .chain([drawn_from])
            .map(move |it| it.min(drawn_from));
        let skipped =
            gap_starts.zip(gap_ends).flat_map(|(start, end)| start..end).take(MOST_SKIPPED);
        let skipped = skipped.map(|index| (format!("vector {index}"), Case::Skipped));
        let more = planned
            .saturating_sub(self.verdict.vectors)
            .checked_sub(MOST_SKIPPED as u64)
            .filter(|&it| it > 0);
        let more = more.map(|count| (format!("{count} more vectors"), Case::Skipped));
        let doubt = (*is_unfinished && !self.has_failed()).then(|| {
            (
                "the whole set".to_owned(),
                Case::Error("the run ended before its directed vectors did"),
            )
        });
        ran.chain(skipped)
            .chain(more)
            .chain(doubt)
            .map(move |(name, case)| (format!("{prefix}{name}"), case))
    }
}

impl Report {
    /// The first run that failed, or else the first that is unfinished, or else the last.
    pub fn main(&self) -> &Run {
        let unfinished = self.runs.iter().find(|run| !run.verdict.passed);
        let failed = self.runs.iter().find(|run| run.has_failed());
        failed.or(unfinished).unwrap_or(&self.runs[self.runs.len() - 1])
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Line<'a> {
            parameters: &'a BTreeMap<String, Scalar>,
            passed: bool,
            vectors: u64,
            failed: u64,
            cycles: Option<CycleRange>,
        }
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            main: &'a Run,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            sweep: Vec<Line<'a>>,
        }
        let sweep =
            self.runs.iter().filter(|_| self.is_sweep).map(|Run { verdict, setup, .. }| {
                let &Verdict { passed, vectors, failed, cycles, .. } = verdict;
                Line { parameters: &setup.parameters, passed, vectors, failed, cycles }
            });
        Whole { main: self.main(), sweep: sweep.collect() }.serialize(out)
    }
}
