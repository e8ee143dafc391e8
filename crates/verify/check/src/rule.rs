//! What is wrong with one answer to one vector.

use cryptosim_ops::{Field, Op, Value, Values, describe};
use cryptosim_vectors::Sizes;
use num_bigint::BigUint;

use crate::causes::Setting;
use crate::error::Result;
use crate::failure::{Failure, Symptom};
use crate::outputs::Outputs;
use crate::results::Number;

/// A vector, stored or in memory.
pub(crate) trait Due {
    fn value(&self, field: Field) -> Result<Value>;

    /// A count, if the vector has it.
    fn count(&self, field: Field) -> Option<u64>;

    fn tags(&self) -> Result<Vec<&str>>;

    /// The value as a pin carries it.
    fn number(&self, field: Field) -> Result<BigUint> {
        self.value(field).map(on_pin)
    }

    fn values(&self, fields: impl Iterator<Item = Field>) -> Result<Values> {
        fields.map(|field| Ok((field, self.value(field)?))).collect()
    }
}

pub(crate) fn on_pin(value: Value) -> BigUint {
    match value {
        Value::Number(number) => number,
        Value::Bytes(bytes) => BigUint::from_bytes_be(&bytes),
        Value::Flag(flag) => flag.into(),
    }
}

/// What a core gave for one vector.
pub(crate) struct Answer {
    /// Where it starts in the file.
    pub(crate) line: usize,
    /// By slot. A flag is 0, 1 or unknown.
    pub(crate) values: Vec<Option<Number>>,
    pub(crate) cycles: Option<u64>,
}

/// How a core did on one vector.
#[derive(Default)]
pub(crate) struct Judged {
    /// The lead output beside the value that was due, unless the core hung or refused.
    pub(crate) lead: Option<(Number, BigUint)>,
    pub(crate) cycles: Option<u64>,
    pub(crate) failure: Option<Failure>,
}

/// What an answer must be.
#[derive(Clone)]
pub(crate) struct Rule {
    pub(crate) op: Op,
    /// The words are those of the results, which may differ from the set's.
    pub(crate) sizes: Sizes,
    pub(crate) outputs: Outputs,
    pub(crate) cycle_offset: i64,
}

impl Rule {
    /// `previous` has the values that were due before, and is given these.
    pub(crate) fn judge(
        &self,
        vector: &impl Due,
        mut answer: Answer,
        previous: &mut Vec<BigUint>,
    ) -> Result<Judged> {
        let (outputs, found) = (&self.outputs, &answer.values);
        let due: Vec<_> =
            outputs.iter().map(|it| vector.number(it.field)).collect::<Result<_, _>>()?;
        let flag = |slot: usize| found[slot].as_ref().map(|it| it.value.bit(0));
        let wrong = (0..outputs.len()).filter_map(|slot| {
            let found = found[slot].as_ref().filter(|it| !it.is(&due[slot]))?;
            outputs.masker(slot, flag).is_none().then_some((slot, found))
        });
        // A flag comes first, as it decides whether the others mean anything.
        let symptom = match wrong.min_by_key(|&(slot, _)| !outputs[slot].is_flag) {
            Some((slot, found)) if outputs[slot].is_flag => {
                Some(Symptom::of_flag(outputs[slot].field, &found.spelled(), &due[slot]))
            }
            Some((slot, found)) => {
                let (field, previous) = (outputs[slot].field, previous.get(slot));
                let has_modulus = describe(self.op).fields().any(|it| it.field == Field::Modulus);
                let modulus = has_modulus.then(|| vector.number(Field::Modulus)).transpose()?;
                let setting =
                    Setting { sizes: self.sizes, modulus: modulus.as_ref(), previous, field };
                Some(Symptom::of_value(found, vector.value(field)?, setting))
            }
            None => self.cycle_symptom(vector, answer.cycles),
        };
        let failure = symptom.map(|it| self.failure(vector, it, answer.line)).transpose()?;
        let is_refusal = outputs.masker(0, flag).is_some_and(|flag| !flag.is_optional);
        let lead = answer.values[0].take().filter(|_| !is_refusal).map(|it| (it, due[0].clone()));
        *previous = due;
        Ok(Judged { lead, cycles: answer.cycles, failure })
    }

    fn cycle_symptom(&self, vector: &impl Due, cycles: Option<u64>) -> Option<Symptom> {
        let expected = self.cycle_offset.saturating_add_unsigned(vector.count(Field::Cycles)?);
        let found = cycles.filter(|&found| u64::try_from(expected) != Ok(found))?;
        Some(Symptom::Cycles { expected, found })
    }

    pub(crate) fn failure(
        &self,
        vector: &impl Due,
        symptom: Symptom,
        line: usize,
    ) -> Result<Failure> {
        Ok(Failure {
            symptom,
            index: vector.count(Field::Index).unwrap_or_default(),
            line,
            tags: vector.tags()?.into_iter().map(str::to_owned).collect(),
            operands: vector.values(describe(self.op).inputs())?,
            hidden: Vec::new(),
        })
    }
}
