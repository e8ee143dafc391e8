//! A set of vectors in memory.

use std::sync::Arc;

use cryptosim_catalog::host::length;
use cryptosim_text::require;

use crate::generator::{Generator, Progress, Sequence};
use crate::target::Target;
use crate::vector::Vector;
use crate::{Error, Field, Parameters, op};

/// Indices stay exact in every JSON reader.
const MOST_VECTORS: u64 = 1 << 53;

/// Where a set ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// After the count of its parameters.
    Count,
    /// With the last directed vector. If none lies after its start, the count holds.
    Directed,
}

/// A slice of a generator's sequence. It holds the directed vectors, and draws the rest on demand.
pub struct Set {
    pub(crate) generator: Generator,
    pub(crate) parameters: Parameters,
    pub(crate) target: Arc<Target>,
    pub(crate) sequence: Box<dyn Sequence>,
}

impl Set {
    /// Checks the parameters, and constructs the directed vectors that lie within the `extent`.
    pub fn new(
        generator: Generator,
        mut parameters: Parameters,
        extent: Extent,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Self, Error> {
        let Parameters { start, count, .. } = parameters;
        require!(count > 0, OutOfRange, "count", "a set needs a vector; give ‹count› 1 or more");
        require!(
            start.saturating_add(count) <= MOST_VECTORS,
            OutOfRange,
            "start",
            "indices end at 2^53; lower ‹start› or ‹count›"
        );
        let target = Arc::new(parameters.target(generator.scheduler())?);
        let end = if extent == Extent::Count { start + count } else { MOST_VECTORS };
        let sequence = generator.sequence(&parameters, target.clone(), end, progress)?;
        if let (Extent::Directed, Some(directed)) = (extent, sequence.directed_count())
            && directed > start
        {
            parameters.count = directed - start;
        }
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

    /// The reduction that the pinned modulus has by its special form, if the vectors aim at such.
    pub fn special_reduction(&self) -> Option<&'static str> {
        self.sequence.carries()?;
        cryptosim_carries::special_form(self.target.modulus.as_ref()?)
    }

    /// The bits that hold `field` in every vector of the sequence.
    pub(crate) fn field_bits(&self, field: Field) -> usize {
        let least = (op::describe(self.parameters.op).width)(&self.target, field);
        let values = self.sequence.samples().filter_map(|vector| vector.values.get(&field));
        values.map(length).fold(least.max(self.sequence.reserved_bits(field)), usize::max)
    }
}
