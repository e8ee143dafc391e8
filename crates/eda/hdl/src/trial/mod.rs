//! Testing a core: learn its pace and its R, run a set through it, and shrink a failure.

mod batches;
mod fitting;
mod forecast;
mod neighbours;
mod outcome;
mod probe;
mod radix;
mod shrink;
mod unknowns;

use cryptosim_check::Referee;
use cryptosim_ops::{Field, Operation, Structure, Values, describe};
use cryptosim_vectors::{Parameters, Tagger, Vector};

pub use self::batches::Limits;
pub use self::neighbours::Smallest;
pub(crate) use self::outcome::breakers;
pub use self::outcome::{Cut, MOST_FAILURES, Outcome};
pub use self::probe::{Probe, Probed};
pub use self::radix::FoundRadix;
use crate::error::Result;
use crate::simulation::{Job, Proceed, Timed};
use crate::{Pace, PowerUp, Simulation};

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
    simulation: &'a Simulation<'a>,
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
    pub fn new(
        simulation: &'a Simulation<'a>,
        terms: &'a Terms,
        parameters: &Parameters,
    ) -> Result<Self> {
        let mut trial = Self::bare(simulation, terms, parameters)?;
        trial.ordinary = trial.ordinary_vectors(parameters.cases.as_ref())?;
        Ok(trial)
    }

    fn bare(
        simulation: &'a Simulation<'a>,
        terms: &'a Terms,
        parameters: &Parameters,
    ) -> Result<Self> {
        Ok(Self {
            simulation,
            terms,
            operation: describe(parameters.op),
            parameters: Parameters { cases: None, ..parameters.clone() },
            pace: Pace::default(),
            tagger: Tagger::new(parameters)?,
            referee: Referee::new(parameters, simulation.bench.wiring.output(), terms.cycle_offset),
            ordinary: Vec::new(),
        })
    }

    /// The same core, for vectors with R = 2^`r_bits`.
    pub fn with_radix(&self, r_bits: usize) -> Result<Self> {
        let parameters = Parameters { r_bits, ..self.parameters.clone() };
        let trial = Self::bare(self.simulation, self.terms, &parameters)?;
        let again =
            |vector: &Vector| trial.case(trial.operands(vector)).unwrap_or_else(|| vector.clone());
        Ok(Self { ordinary: self.ordinary.iter().map(again).collect(), pace: self.pace, ..trial })
    }

    /// How the core is driven.
    pub fn pace(&self) -> &Pace {
        &self.pace
    }

    fn job<'b>(&'b self, vectors: &'b [Vector], pace: &'b Pace) -> Job<'b> {
        Job { idle: &self.ordinary[self.ordinary.len() - 1], vectors, pace }
    }

    fn simulate(
        &self,
        vectors: &[Vector],
        pace: &Pace,
        proceed: Proceed<'_>,
    ) -> Result<Vec<Timed>> {
        self.simulation.run(self.job(vectors, pace), proceed)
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
