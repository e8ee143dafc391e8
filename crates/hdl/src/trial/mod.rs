//! Testing a core: learn its pace and its R, run a set through it, and shrink a failure.

mod batches;
mod forecast;
mod neighbours;
mod outcome;
mod probe;
mod radix;
mod shrink;
mod simpler;

use cryptosim_reference::montgomery::ones;
use cryptosim_text::require;
use cryptosim_vectors::check::Referee;
use cryptosim_vectors::op::{self, Structure};
use cryptosim_vectors::{Field, Parameters, Set, Tagger, Values, Vector};

pub use self::batches::Limits;
pub use self::neighbours::Smallest;
pub use self::outcome::{Cut, MOST_FAILURES, Outcome};
pub use self::probe::{Probe, Probed};
pub use self::radix::FoundRadix;
use crate::error::Result;
use crate::wiring::program::Quantity;
use crate::{Pace, Simulation};

/// The tag of a case that a generator did not choose.
const GIVEN: &str = "given";

/// A built core, and the parameters of the vectors that it is given.
pub struct Trial<'a> {
    simulation: &'a Simulation<'a>,
    parameters: Parameters,
    pace: Pace,
    tagger: Tagger,
    referee: Referee,
}

impl<'a> Trial<'a> {
    /// The core takes `cycle_offset` more cycles than a design's vectors say.
    pub fn new(
        simulation: &'a Simulation<'a>,
        parameters: &Parameters,
        pace: Pace,
        cycle_offset: i64,
    ) -> Result<Self> {
        let referee = Referee::new(parameters, simulation.bench.wiring.output(), cycle_offset);
        let tagger = Tagger::new(parameters)?;
        Ok(Self {
            simulation,
            parameters: Parameters { cases: None, ..parameters.clone() },
            pace,
            tagger,
            referee,
        })
    }

    /// What settles `vector`, beside the parameters.
    pub fn operands(&self, vector: &Vector) -> Values {
        let operation = op::describe(self.parameters.op);
        let has_own =
            operation.structure == Structure::Modulus && self.parameters.modulus.is_none();
        let has_key = operation.structure == Structure::PrivateKey && self.parameters.key.is_none();
        let fields =
            operation.operands.iter().chain((has_own || has_key).then_some(&Field::Modulus));
        fields.map(|field| (*field, vector.values[field].clone())).collect()
    }

    /// Whether those make the same vector again. A drawn key is not among them.
    pub fn can_be_given(&self, vector: &Vector) -> bool {
        self.case(self.operands(vector)).is_some()
    }

    /// The first value of `vector` that is wider than the core takes it, and the bits that it takes.
    fn excess(&self, vector: &Vector) -> Result<Option<(Quantity, usize)>> {
        let bench = self.simulation.bench;
        for (&quantity, &bits) in &bench.wiring.program.taken {
            if bench.input(vector, quantity, bits)?.bits() > bits as u64 {
                return Ok(Some((quantity, bits)));
            }
        }
        Ok(None)
    }

    /// The vector of `operands`, if it is in the domain and the core's inputs hold it.
    fn case(&self, operands: Values) -> Option<Vector> {
        let mut vector = self.tagger.vector(operands)?;
        vector.tags.retain(|&tag| tag != GIVEN);
        matches!(self.excess(&vector), Ok(None)).then_some(vector)
    }

    /// `vector` with its operands cut to the core's inputs. `None` if a constant of it is too wide.
    fn fitted(&self, vector: Vector) -> Result<Option<Vector>> {
        let Some((quantity, bits)) = self.excess(&vector)? else { return Ok(Some(vector)) };
        let index = &vector.values[&Field::Index];
        let is_pinned =
            matches!(quantity, Quantity::Field(it) if self.parameters.pinned.contains_key(&it));
        require!(
            !vector.tags.contains(&GIVEN) && !is_pinned,
            OutOfRange,
            "operands",
            "in case {index}, {quantity} is wider than the {bits} bits that the core takes"
        );
        let (mut operands, taken) =
            (self.operands(&vector), &self.simulation.bench.wiring.program.taken);
        for (&field, value) in &mut operands {
            taken.get(&Quantity::Field(field)).inspect(|&&bits| *value &= ones(bits));
        }
        let mut fitted = self.case(operands);
        if let Some(fitted) = &mut fitted {
            fitted.values.insert(Field::Index, index.clone());
            fitted.tags[0] = vector.tags[0];
        }
        Ok(fitted)
    }

    /// The vector at `position` of `set` as the core is given it, if it can be.
    pub fn vector(&self, set: &Set, position: u64) -> Result<Option<Vector>> {
        self.fitted(set.get(position)?)
    }
}
