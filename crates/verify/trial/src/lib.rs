//! Testing a core: learn its pace and its R, run a set through it politely and then as a real system
//! may, and shrink a failure.
//!
//! Every search has a budget in cases and cycles, so that its outcome is the same on any machine and
//! under any load. Only a time that the user sets ends anything by the clock.

mod batches;
mod calming;
mod exhaustion;
mod fitting;
mod forecast;
mod habits;
mod history;
mod moods;
mod neighbours;
mod ordeal;
mod outcome;
mod probe;
mod promises;
mod radix;
mod rigour;
mod runner;
mod shrink;
#[cfg(test)]
mod tests;
mod uniform;
mod unknowns;

use std::collections::BTreeSet;

use cryptosim_bench::{Bench, Manner, Pace, PowerUp, Promise, Timed};
use cryptosim_check::Referee;
use cryptosim_ops::{Field, Operation, Structure, Values, describe};
use cryptosim_vectors::{Parameters, Tagger, Vector};

pub use self::batches::{Limits, USUAL_BUDGET};
pub use self::exhaustion::Domain;
pub use self::neighbours::Smallest;
pub use self::ordeal::Job;
pub use self::outcome::{Cut, MOST_FAILURES, Outcome, breakers};
pub use self::probe::{Probe, Probed};
pub use self::radix::FoundRadix;
pub use self::rigour::Rigour;
pub use self::runner::{Proceed, Runner, Session, Slowness};
pub use self::uniform::Uniform;

/// None of these says that the core is right or wrong.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A flag, or something in the core file.
    #[error(transparent)]
    Refused(#[from] cryptosim_text::Refusal),
    /// Vectors could not be made.
    #[error(transparent)]
    Vectors(#[from] cryptosim_vectors::Error),
    /// Replies could not be judged.
    #[error(transparent)]
    Check(#[from] cryptosim_check::Error),
    /// The simulator gave up, or had a complaint.
    #[error(transparent)]
    Runner(Box<dyn std::error::Error + Send + Sync>),
}

/// What a trial gives.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What the user asks of a core, beside its vectors.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// Cycles that it takes beyond those of a design's vectors.
    pub cycle_offset: i64,
    /// Drawn exponents are cut to this length.
    pub exponent_bits: Option<usize>,
    /// The other drawn operands likewise, but for the modulus and points.
    pub operand_bits: Option<usize>,
    /// If there are any, every vector runs from just these.
    pub power_ups: Vec<PowerUp>,
    /// Those that the core must keep.
    pub promises: BTreeSet<Promise>,
    /// If there are any, the vectors take these in turn, in place of all seeded disturbances.
    pub manners: Vec<Manner>,
    /// How often the vectors then run, with no reset between.
    pub rounds: Option<usize>,
}

/// A built core, and the parameters of the vectors that it is given.
pub struct Trial<'a> {
    runner: &'a dyn Runner,
    bench: &'a Bench,
    terms: &'a Terms,
    operation: &'static Operation,
    parameters: Parameters,
    pace: Pace,
    tagger: Tagger,
    referee: Referee,
    /// A few vectors that every core takes. The inputs hold the last one until the first job.
    ordinary: Vec<Vector>,
    /// Whether the set's vectors are not the user's own, so that others like them may run too.
    has_drawn_vectors: bool,
    /// The cycles of the first few of the ordinary ones.
    probe_cycles: Vec<u64>,
}

impl<'a> Trial<'a> {
    /// It is yet to be [probed](Self::probe).
    pub fn new(runner: &'a dyn Runner, terms: &'a Terms, parameters: &Parameters) -> Result<Self> {
        let mut trial = Self::bare(runner, terms, parameters)?;
        trial.ordinary = trial.ordinary_vectors(parameters.cases.as_ref())?;
        Ok(trial)
    }

    fn bare(runner: &'a dyn Runner, terms: &'a Terms, parameters: &Parameters) -> Result<Self> {
        Ok(Self {
            runner,
            bench: runner.bench(),
            terms,
            operation: describe(parameters.op),
            parameters: Parameters { cases: None, ..parameters.clone() },
            pace: Pace::default(),
            tagger: Tagger::new(parameters)?,
            referee: Referee::new(
                parameters,
                &runner.bench().outputs(),
                runner.bench().port.clone(),
                terms.cycle_offset,
            ),
            ordinary: Vec::new(),
            has_drawn_vectors: parameters.cases.is_none(),
            probe_cycles: Vec::new(),
        })
    }

    /// The same core, for vectors with R = 2^`r_bits`.
    pub fn with_radix(&self, r_bits: usize) -> Result<Self> {
        let parameters = Parameters { r_bits, ..self.parameters.clone() };
        let trial = Self::bare(self.runner, self.terms, &parameters)?;
        let again =
            |vector: &Vector| trial.case(trial.operands(vector)).unwrap_or_else(|| vector.clone());
        let (ordinary, probe_cycles) =
            (self.ordinary.iter().map(again).collect(), self.probe_cycles.clone());
        Ok(Self {
            ordinary,
            probe_cycles,
            pace: self.pace,
            has_drawn_vectors: self.has_drawn_vectors,
            ..trial
        })
    }

    /// What drives the core.
    pub fn bench(&self) -> &'a Bench {
        self.bench
    }

    /// Those of its vectors, without any cases of the user's.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The ordinary vectors that the core was probed with, and the cycles of each.
    pub fn probes(&self) -> impl Iterator<Item = (&Vector, u64)> {
        self.ordinary.iter().zip(self.probe_cycles.iter().copied())
    }

    /// How the core is driven.
    pub fn pace(&self) -> &Pace {
        &self.pace
    }

    fn session<'b>(&'b self, vectors: &'b [Vector], pace: &'b Pace) -> Session<'b> {
        Session { idle: self.idle(), vectors, manners: &[], pace }
    }

    /// What the inputs hold between jobs.
    pub fn idle(&self) -> &Vector {
        &self.ordinary[self.ordinary.len() - 1]
    }

    fn simulate(
        &self,
        vectors: &[Vector],
        pace: &Pace,
        proceed: Proceed<'_>,
    ) -> Result<Vec<Timed>> {
        self.runner.run(self.session(vectors, pace), proceed)
    }

    fn is_right(&self, vector: &Vector, timed: &Timed) -> bool {
        matches!(self.referee.judge(vector, &timed.reply), Ok(None))
    }

    /// What settles `vector`, beside the parameters.
    pub fn operands(&self, vector: &Vector) -> Values {
        let has_own_modulus = match self.operation.structure {
            Structure::PrivateKey => self.parameters.key.is_none(),
            _ => self.parameters.modulus.is_none(),
        };
        vector
            .values
            .only(self.operation.operands().chain(has_own_modulus.then_some(Field::Modulus)))
    }

    /// Whether those make the same vector again. A drawn key is not among them.
    pub fn can_be_given(&self, vector: &Vector) -> bool {
        self.case(self.operands(vector)).is_some()
    }
}
