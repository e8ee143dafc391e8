//! Setting each answer of a file beside its vector.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use serde::ser::{self, SerializeSeq};
use serde::{Serialize, Serializer};

use super::causes::{Cause, Setting};
use super::expected::{Expected, Stored};
use super::failure::{Failure, Fault};
use super::results::{Answer, Answers, Flag};
use crate::{Error, Field, Parameters, Sizes, Values, op};

/// An answer beside the value that was due.
pub(super) struct Judged {
    pub(super) answer: Answer,
    /// The number, or a point's x.
    pub(super) expected: BigUint,
    pub(super) failure: Option<Failure>,
}

pub(super) struct Judge {
    pub(super) parameters: Parameters,
    pub(super) set: Stored,
    pub(super) answers: Answers,
    pub(super) field: Field,
    pub(super) is_point: bool,
    pub(super) cycle_offset: i64,
}

impl Judge {
    pub(super) fn fits_raw_better(&self) -> Result<bool, Error> {
        let (mut answers, mut lead) = (self.answers.iter(), 0i64);
        self.set.visit(|vector| {
            let Some(Answer { value, .. }) = answers.next().transpose()? else {
                return Ok(ControlFlow::Break(()));
            };
            lead += i64::from(value.is(&vector.number(Field::Raw)?));
            lead -= i64::from(value.is(&vector.number(Field::Result)?));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(lead > 0)
    }

    /// Visits each vector, with its answer if there is one. Gives the number of answers left over.
    pub(super) fn each(
        &self,
        mut visit: impl FnMut(&Expected<'_>, Option<Judged>) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        let fields =
            if self.is_point { vec![Field::ResultX, Field::ResultY] } else { vec![self.field] };
        let sizes = Sizes { word_bits: self.answers.word_bits, ..self.parameters.sizes() };
        let (mut answers, mut previous) = (self.answers.iter(), Vec::new());
        self.set.visit(|vector| {
            let judge = |answer: Answer| {
                let due: Vec<BigUint> =
                    fields.iter().map(|&it| vector.number(it)).collect::<Result<_, _>>()?;
                let found = [Some(&answer.value), answer.y.as_ref()].into_iter().flatten();
                let wrong = found.zip(&due).enumerate().find(|(_, (found, due))| !found.is(due));
                let fault = match (self.flag_fault(vector, &answer), wrong) {
                    (Some(fault), _) => Some(fault),
                    // Beside a flag that is set, the coordinates mean nothing.
                    (None, Some((place, (found, due)))) if answer.flag != Some(Flag::Set) => {
                        let (modulus, previous) =
                            (&vector.number(Field::Modulus)?, previous.get(place));
                        let setting = Setting { sizes, modulus, previous, field: fields[place] };
                        Some(Fault::of_value(found, due, &setting))
                    }
                    (None, _) => self.cycle_fault(vector, &answer),
                };
                let failure =
                    fault.map(|fault| self.failure(vector, fault, answer.line)).transpose()?;
                previous = due;
                Ok::<_, Error>(Judged { answer, expected: previous[0].clone(), failure })
            };
            visit(vector, answers.next().transpose()?.map(judge).transpose()?)?;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(answers.try_fold(0, |surplus, answer| answer.map(|_| surplus + 1))?)
    }

    fn flag_fault(&self, vector: &Expected<'_>, answer: &Answer) -> Option<Fault> {
        let is_infinity = vector.count(Field::ResultInfinity) == Some(1);
        let (found, cause) = match (answer.flag?, is_infinity) {
            (Flag::Set, true) | (Flag::Clear, false) => return None,
            (Flag::Set, false) => ("1", None),
            (Flag::Clear, true) => ("0", None),
            (Flag::Unknown, _) => ("x", Some(Cause::UnknownDigits)),
        };
        Some(Fault::of_flag(is_infinity, found, cause))
    }

    fn cycle_fault(&self, vector: &Expected<'_>, answer: &Answer) -> Option<Fault> {
        let expected = self.cycle_offset.saturating_add_unsigned(vector.count(Field::Cycles)?);
        let found = answer.cycles.filter(|&found| u64::try_from(expected) != Ok(found))?;
        Some(Fault::Cycles { expected, found })
    }

    fn failure(&self, vector: &Expected<'_>, fault: Fault, line: usize) -> Result<Failure, Error> {
        let operands = op::describe(self.parameters.op).inputs();
        let operands = operands.map(|field| Ok((field, vector.number(field)?)));
        Ok(Failure {
            fault,
            index: vector.count(Field::Index).unwrap_or_default(),
            line,
            tags: vector.tags()?.into_iter().map(str::to_owned).collect(),
            operands: operands.collect::<Result<Values, Error>>()?,
        })
    }
}

impl Serialize for Judge {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (mut list, mut refusal) = (out.serialize_seq(None)?, None);
        let listed = self.each(|_, judged| {
            let failure = judged.and_then(|judged| judged.failure);
            refusal = failure.and_then(|failure| list.serialize_element(&failure).err());
            refusal.as_ref().map_or(Ok(()), |_| Err(std::io::Error::other("cannot write").into()))
        });
        refusal.map_or(Ok(()), Err)?;
        listed.map_err(ser::Error::custom)?;
        list.end()
    }
}
