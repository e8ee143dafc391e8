//! What is wrong with one answer to one vector.

use num_bigint::BigUint;

use super::causes::{Cause, Setting};
use super::failure::{Failure, Fault};
use super::results::{Answer, Flag};
use crate::{Error, Field, Op, Sizes, Values, op};

/// A vector, stored or in memory.
pub(super) trait Due {
    fn number(&self, field: Field) -> Result<BigUint, Error>;

    /// A count or a flag, if the vector has it.
    fn count(&self, field: Field) -> Option<u64>;

    fn tags(&self) -> Result<Vec<&str>, Error>;
}

/// An answer beside the value that was due.
pub(super) struct Judged {
    pub(super) answer: Answer,
    /// The number, or a point's x.
    pub(super) expected: BigUint,
    pub(super) failure: Option<Failure>,
}

/// What an answer must be.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub(super) op: Op,
    /// The words are those of the results, which may differ from the set's.
    pub(super) sizes: Sizes,
    pub(super) field: Field,
    pub(super) is_point: bool,
    pub(super) cycle_offset: i64,
}

impl Rule {
    /// `previous` has the values that were due before, and is given these.
    pub(super) fn judge(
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
        let fault = match (flag_fault(vector, &answer), wrong) {
            (Some(fault), _) => Some(fault),
            // Beside a flag that is set, the coordinates mean nothing.
            (None, Some((place, (found, due)))) if answer.flag != Some(Flag::Set) => {
                let (modulus, previous) = (&vector.number(Field::Modulus)?, previous.get(place));
                let setting =
                    Setting { sizes: self.sizes, modulus, previous, field: fields[place] };
                Some(Fault::of_value(found, due, &setting))
            }
            (None, _) => self.cycle_fault(vector, &answer),
        };
        let failure = fault.map(|fault| self.failure(vector, fault, answer.line)).transpose()?;
        *previous = due;
        Ok(Judged { answer, expected: previous[0].clone(), failure })
    }

    fn cycle_fault(&self, vector: &impl Due, answer: &Answer) -> Option<Fault> {
        let expected = self.cycle_offset.saturating_add_unsigned(vector.count(Field::Cycles)?);
        let found = answer.cycles.filter(|&found| u64::try_from(expected) != Ok(found))?;
        Some(Fault::Cycles { expected, found })
    }

    pub(super) fn failure(
        &self,
        vector: &impl Due,
        fault: Fault,
        line: usize,
    ) -> Result<Failure, Error> {
        let operands = op::describe(self.op).inputs();
        let operands = operands.map(|field| Ok((field, vector.number(field)?)));
        Ok(Failure {
            fault,
            index: vector.count(Field::Index).unwrap_or_default(),
            line,
            tags: vector.tags()?.into_iter().map(str::to_owned).collect(),
            operands: operands.collect::<Result<Values, Error>>()?,
            hidden: Vec::new(),
        })
    }
}

fn flag_fault(vector: &impl Due, answer: &Answer) -> Option<Fault> {
    let is_infinity = vector.count(Field::ResultInfinity) == Some(1);
    let (found, cause) = match (answer.flag?, is_infinity) {
        (Flag::Set, true) | (Flag::Clear, false) => return None,
        (Flag::Set, false) => ("1", None),
        (Flag::Clear, true) => ("0", None),
        (Flag::Unknown, _) => ("x", Some(Cause::UnknownDigits)),
    };
    Some(Fault::of_flag(is_infinity, found, cause))
}
