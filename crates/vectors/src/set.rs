//! A set of vectors in memory.

use std::sync::Arc;

use cryptosim_catalog::host::length;
use cryptosim_text::require;

use crate::generator::{Generator, Sequence};
use crate::target::Target;
use crate::vector::Vector;
use crate::{Error, Field, Parameters, op};

/// Indices stay exact in every JSON reader.
const MOST_VECTORS: u64 = 1 << 53;

/// A slice of a generator's sequence. It holds the directed vectors, and draws the rest on demand.
pub struct Set {
    pub(crate) generator: Generator,
    pub(crate) parameters: Parameters,
    pub(crate) target: Arc<Target>,
    pub(crate) sequence: Box<dyn Sequence>,
}

impl Set {
    /// Checks the parameters and constructs the directed vectors.
    pub fn new(generator: Generator, parameters: Parameters) -> Result<Self, Error> {
        let Parameters { start, count, .. } = parameters;
        require!(count > 0, OutOfRange, "count", "a set needs a vector; give ‹count› 1 or more");
        require!(
            start.saturating_add(count) <= MOST_VECTORS,
            OutOfRange,
            "start",
            "indices end at 2^53; lower ‹start› or ‹count›"
        );
        let target = Arc::new(parameters.target(generator.scheduler())?);
        let sequence = generator.sequence(&parameters, target.clone())?;
        Ok(Self { generator, parameters, target, sequence })
    }

    /// What the vectors depend on.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The vector that is `position` places after the set's first.
    pub fn get(&self, position: u64) -> Result<Vector, Error> {
        let index = self.parameters.start + position;
        let mut vector = self.sequence.get(index)?;
        vector.values.insert(Field::Index, index.into());
        Ok(vector)
    }

    /// The bits that hold `field` in every vector of the sequence.
    pub(crate) fn field_bits(&self, field: Field) -> usize {
        let least = (op::describe(self.parameters.op).width)(&self.target, field);
        let values = self.sequence.samples().filter_map(|vector| vector.values.get(&field));
        values.map(length).fold(least, usize::max)
    }
}
