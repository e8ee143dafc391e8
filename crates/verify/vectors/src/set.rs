//! A set of vectors in memory.

use std::ops::Range;
use std::sync::Arc;

use cryptosim_catalog::host::length;
use cryptosim_catalog::lanes::{Check, MOST_LANES};
use cryptosim_ops::{Field, Target, describe};
use cryptosim_text::require;
use rayon::prelude::*;

use crate::generator::{Generator, Progress, Sequence};
use crate::{Error, Parameters, Vector};

/// Indices stay exact in every JSON reader.
const MOST_VECTORS: u64 = 1 << 53;

/// The most vectors that one thread makes together. One modulus in seven needs an exponentiation to
/// show that it is composite, and those should fill the lanes too.
const LANE_BATCH: u64 = 8 * MOST_LANES as u64;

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

    /// Keeps the vectors at these `positions`.
    pub fn narrow(&mut self, positions: Range<u64>) {
        assert!(!positions.is_empty() && positions.end <= self.parameters.count);
        self.parameters.start += positions.start;
        self.parameters.count = positions.end - positions.start;
    }

    /// The vector that is `position` places after the set's first.
    pub fn get(&self, position: u64) -> Result<Vector, Error> {
        let index = self.parameters.start + position;
        let mut vector = self.sequence.get(index)?;
        vector.values.insert(Field::Index, index.into());
        Ok(vector)
    }

    /// The vectors at `positions`, made on all threads and in lanes where they can be. Those of the
    /// latter that `check` takes are made again alone, by num-bigint and the design, and must agree.
    pub(crate) fn get_all(
        &self,
        positions: Range<u64>,
        check: Check,
    ) -> Result<Vec<Vector>, Error> {
        let start = self.parameters.start;
        let Range { start: first, end } = start + positions.start..start + positions.end;
        let share = (end - first).div_ceil(rayon::current_num_threads() as u64);
        let size = share.next_multiple_of(MOST_LANES as u64).min(LANE_BATCH);
        let firsts: Vec<u64> = (first..end).step_by(size as usize).collect();
        let in_lanes = |&first: &u64| self.sequence.get_in_lanes(first..end.min(first + size));
        let batches: Vec<_> = firsts.par_iter().map(in_lanes).collect::<Result<_, _>>()?;

        let mut made = vec![None; (end - first) as usize];
        let numbers = first..first + batches.iter().map(Vec::len).sum::<usize>() as u64;
        for (number, (index, mut vector)) in numbers.clone().zip(batches.into_iter().flatten()) {
            vector.values.insert(Field::Index, index.into());
            made[(index - first) as usize] = Some((vector, check.takes(number, numbers.clone())));
        }
        let complete = |(offset, made): (usize, Option<(Vector, bool)>)| match made {
            Some((made, false)) => Ok(made),
            _ => {
                let alone = self.get(positions.start + offset as u64)?;
                let agrees =
                    made.is_none_or(|(it, _)| it.values == alone.values && it.tags == alone.tags);
                agrees.then_some(alone).ok_or(cryptosim_catalog::Error::WrongResult.into())
            }
        };
        made.into_par_iter().with_max_len(1).enumerate().map(complete).collect()
    }

    /// The reduction that the pinned modulus has by its special form, if the vectors aim at such.
    pub fn special_reduction(&self) -> Option<&'static str> {
        self.sequence.carries()?;
        cryptosim_carries::special_form(self.target.modulus.as_ref()?)
    }

    /// The bits that hold `field` in every vector of the sequence.
    pub(crate) fn field_bits(&self, field: Field) -> usize {
        let operation = describe(self.parameters.op);
        if let Some(bits) = self.target.signed_bits.filter(|_| operation.has_operand(field)) {
            return bits;
        }
        let least = operation.spec(field).width.in_file(&self.target);
        let values = self.sequence.samples().filter_map(|vector| vector.values.get(&field));
        values.map(length).fold(least.max(self.sequence.reserved_bits(field)), usize::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A sequence whose lanes are one off.
    struct Faulty(Box<dyn Sequence>);

    impl Sequence for Faulty {
        fn get(&self, index: u64) -> Result<Vector, Error> {
            self.0.get(index)
        }

        fn get_in_lanes(&self, indices: Range<u64>) -> Result<Vec<(u64, Vector)>, Error> {
            let mut vectors = self.0.get_in_lanes(indices)?;
            for (_, vector) in &mut vectors {
                vector.values.entry(Field::Result).and_modify(|result| *result += 1u32);
            }
            Ok(vectors)
        }

        fn directed_count(&self) -> Option<u64> {
            self.0.directed_count()
        }

        fn samples(&self) -> Box<dyn Iterator<Item = &Vector> + '_> {
            self.0.samples()
        }
    }

    #[test]
    fn the_sample_catches_lanes_that_are_wrong_in_the_shortest_set() {
        let parameters = serde_json::from_str(
            r#"{"op": "modexp", "bits": 32, "r_bits": 32, "word_bits": 32, "seed": 1, "start": 0,
                "count": 1000, "include": [], "exclude": []}"#,
        )
        .unwrap();
        let sound = Set::new(Generator::V1, parameters, Extent::Count, &mut drop).unwrap();
        assert!(sound.get_all(640..643, Check::Sample(1)).is_ok());
        let faulty = Set { sequence: Box::new(Faulty(sound.sequence)), ..sound };
        let refusal = faulty.get_all(640..643, Check::Sample(1)).unwrap_err();
        assert!(matches!(refusal, Error::Design(cryptosim_catalog::Error::WrongResult)));
    }
}
