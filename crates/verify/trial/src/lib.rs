//! Testing a core: learn its pace and its R, run a set through it, and shrink a failure.
//!
//! Every search has a budget in cases and cycles, so that its outcome is the same on any machine and
//! under any load. Only a time that the user sets ends anything by the clock.

mod batches;
mod fitting;
mod forecast;
mod neighbours;
mod outcome;
mod probe;
mod radix;
mod runner;
mod shrink;
#[cfg(test)]
mod tests;
mod unknowns;

use cryptosim_bench::{Bench, Pace, PowerUp, Timed};
use cryptosim_check::Referee;
use cryptosim_ops::{Field, Operation, Structure, Values, describe};
use cryptosim_vectors::{Parameters, Tagger, Vector};

pub use self::batches::Limits;
pub use self::neighbours::Smallest;
pub use self::outcome::{Cut, MOST_FAILURES, Outcome, breakers};
pub use self::probe::{Probe, Probed};
pub use self::radix::FoundRadix;
pub use self::runner::{Proceed, Runner, Session, Slowness};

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
            referee: Referee::new(parameters, runner.bench().output(), terms.cycle_offset),
            ordinary: Vec::new(),
        })
    }

    /// The same core, for vectors with R = 2^`r_bits`.
    pub fn with_radix(&self, r_bits: usize) -> Result<Self> {
        let parameters = Parameters { r_bits, ..self.parameters.clone() };
        let trial = Self::bare(self.runner, self.terms, &parameters)?;
        let again =
            |vector: &Vector| trial.case(trial.operands(vector)).unwrap_or_else(|| vector.clone());
        Ok(Self { ordinary: self.ordinary.iter().map(again).collect(), pace: self.pace, ..trial })
    }

    /// How the core is driven.
    pub fn pace(&self) -> &Pace {
        &self.pace
    }

    fn session<'b>(&'b self, vectors: &'b [Vector], pace: &'b Pace) -> Session<'b> {
        Session { idle: &self.ordinary[self.ordinary.len() - 1], vectors, pace }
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
