//! What is wrong with one answer to one vector.

use cryptosim_ops::{Field, Op, Values, describe};
use cryptosim_vectors::Sizes;
use num_bigint::BigUint;

use crate::Error;
use crate::causes::{Cause, Setting};
use crate::failure::{Failure, Symptom};
use crate::results::{Answer, Flag};

/// A vector, stored or in memory.
pub(crate) trait Due {
    fn number(&self, field: Field) -> Result<BigUint, Error>;

    /// A count or a flag, if the vector has it.
    fn count(&self, field: Field) -> Option<u64>;

    fn tags(&self) -> Result<Vec<&str>, Error>;
}

/// An answer beside the value that was due.
pub(crate) struct Judged {
    pub(crate) answer: Answer,
    /// The number, or a point's x.
    pub(crate) expected: BigUint,
    pub(crate) failure: Option<Failure>,
}

/// What an answer must be.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub(crate) op: Op,
    /// The words are those of the results, which may differ from the set's.
    pub(crate) sizes: Sizes,
    pub(crate) field: Field,
    pub(crate) is_point: bool,
    pub(crate) cycle_offset: i64,
}

impl Rule {
    /// `previous` has the values that were due before, and is given these.
    pub(crate) fn judge(
        &self,
        vector: &impl Due,
        answer: Answer,
        previous: &mut Vec<BigUint>,
    ) -> Result<Judged, Error> {
        let fields: &[Field] =
            if self.is_point { &[Field::ResultX, Field::ResultY] } else { &[self.field] };
        let due: Vec<BigUint> =
            fields.iter().map(|&it| vector.number(it)).collect::<Result<_, _>>()?;
        let found = [Some(&answer.value), answer.y.as_ref()].into_iter().flatten();
        let wrong = found.zip(&due).enumerate().find(|(_, (found, due))| !found.is(due));
        let symptom = match (flag_symptom(vector, &answer), wrong) {
            (Some(symptom), _) => Some(symptom),
            // Beside a flag that is set, the coordinates mean nothing.
            (None, Some((place, (found, due)))) if answer.flag != Some(Flag::Set) => {
                let (modulus, previous) = (&vector.number(Field::Modulus)?, previous.get(place));
                let setting =
                    Setting { sizes: self.sizes, modulus, previous, field: fields[place] };
                Some(Symptom::of_value(found, due, &setting))
            }
            (None, _) => self.cycle_symptom(vector, &answer),
        };
        let failure =
            symptom.map(|symptom| self.failure(vector, symptom, answer.line)).transpose()?;
        *previous = due;
        Ok(Judged { answer, expected: previous[0].clone(), failure })
    }

    fn cycle_symptom(&self, vector: &impl Due, answer: &Answer) -> Option<Symptom> {
        let expected = self.cycle_offset.saturating_add_unsigned(vector.count(Field::Cycles)?);
        let found = answer.cycles.filter(|&found| u64::try_from(expected) != Ok(found))?;
        Some(Symptom::Cycles { expected, found })
    }

    pub(crate) fn failure(
        &self,
        vector: &impl Due,
        symptom: Symptom,
        line: usize,
    ) -> Result<Failure, Error> {
        let operands = describe(self.op).inputs();
        let operands = operands.map(|field| Ok((field, vector.number(field)?)));
        Ok(Failure {
            symptom,
            index: vector.count(Field::Index).unwrap_or_default(),
            line,
            tags: vector.tags()?.into_iter().map(str::to_owned).collect(),
            operands: operands.collect::<Result<Values, Error>>()?,
            hidden: Vec::new(),
        })
    }
}

fn flag_symptom(vector: &impl Due, answer: &Answer) -> Option<Symptom> {
    let is_infinity = vector.count(Field::ResultInfinity) == Some(1);
    let (found, cause) = match (answer.flag?, is_infinity) {
        (Flag::Set, true) | (Flag::Clear, false) => return None,
        (Flag::Set, false) => ("1", None),
        (Flag::Clear, true) => ("0", None),
        (Flag::Unknown, _) => ("x", Some(Cause::UnknownDigits)),
    };
    Some(Symptom::of_flag(is_infinity, found, cause))
}
