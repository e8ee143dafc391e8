//! What is wrong with one answer to one vector.

use cryptosim_ops::form::{ByteOrder, Compare, Form, residue};
use cryptosim_ops::scheme::VALID;
use cryptosim_ops::{Field, Kind, Op, Value, Values, Width, describe};
use cryptosim_reference::curve::Curve;
use cryptosim_vectors::{Parameters, Sizes};
use num_bigint::BigUint;

use crate::causes::Setting;
use crate::error::Result;
use crate::failure::{Failure, Symptom};
use crate::form::{Port, Restated, Spread};
use crate::outputs::{Output, Outputs};
use crate::results::Number;
use crate::signatures::Nonces;

/// A vector, stored or in memory.
pub(crate) trait Due {
    fn value(&self, field: Field) -> Result<Value>;

    /// A count, if the vector has it.
    fn count(&self, field: Field) -> Option<u64>;

    fn tags(&self) -> Result<Vec<&str>>;

    /// The value as a pin carries it.
    fn number(&self, field: Field) -> Result<BigUint> {
        self.value(field).map(|it| Form::default().on_pin(it))
    }

    fn values(&self, fields: impl Iterator<Item = Field>) -> Result<Values> {
        fields.map(|field| Ok((field, self.value(field)?))).collect()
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
    /// That of the outputs that are right, if they need not be reduced.
    pub(crate) spread: Option<Spread>,
    /// The comparison by which a wrong value would be right.
    pub(crate) laxer: Option<Compare>,
}

/// What an answer must be.
#[derive(Clone)]
pub(crate) struct Rule {
    pub(crate) op: Op,
    /// The words are those of the results, which may differ from the set's.
    pub(crate) sizes: Sizes,
    pub(crate) outputs: Outputs,
    pub(crate) port: Port,
    pub(crate) cycle_offset: i64,
    /// The curve of a core that draws its own nonces.
    pub(crate) signer: Option<Curve>,
}

/// What the answers so far leave for the next.
#[derive(Default)]
pub(crate) struct Past {
    /// The values that were due last.
    due: Vec<BigUint>,
    pub(crate) nonces: Nonces,
}

impl Rule {
    pub(crate) fn new(
        parameters: &Parameters,
        outputs: Outputs,
        port: Port,
        cycle_offset: i64,
    ) -> Self {
        Self {
            op: parameters.op,
            sizes: parameters.sizes(),
            outputs,
            port,
            cycle_offset,
            signer: parameters.free_signer(),
        }
    }

    pub(crate) fn judge(
        &self,
        vector: &impl Due,
        mut answer: Answer,
        past: &mut Past,
    ) -> Result<Judged> {
        let outputs = &self.outputs;
        let stated = |it: &Output| {
            if it.is_chosen {
                Ok(BigUint::ZERO)
            } else {
                vector.value(it.field).map(|it| self.port.form.on_pin(it))
            }
        };
        let mut due: Vec<_> = outputs.iter().map(stated).collect::<Result<_, _>>()?;
        let Restated { beyond, spread } = self.restate(vector, &mut answer.values, &mut due)?;
        let found = &answer.values;
        let of_verdict = self.weigh_verdict(vector, found, &mut due, &mut past.nonces)?;
        let flag = |slot: usize| found[slot].as_ref().map(|it| it.value.bit(0));
        let wrong = (0..outputs.len()).filter_map(|slot| {
            let found = found[slot].as_ref().filter(|it| !it.is(&due[slot]))?;
            outputs.masker(slot, flag).is_none().then_some((slot, found, &due[slot]))
        });
        let (wrong, mut laxer) = (Vec::from_iter(wrong), None);
        // A flag comes first, as it decides whether the others mean anything.
        let symptom = match wrong.iter().min_by_key(|it| !outputs[it.0].is_flag) {
            _ if of_verdict.is_some() => of_verdict,
            Some(&(slot, found, due)) if outputs[slot].is_flag => {
                Some(Symptom::of_flag(outputs[slot].field, &found.spelled(), due))
            }
            Some(&(slot, found, due)) => {
                let (field, previous) = (outputs[slot].field, past.due.get(slot));
                let has_modulus = describe(self.op).fields().any(|it| it.field == Field::Modulus);
                let ring = if describe(self.op).spec(field).width == Width::Order {
                    Field::Order
                } else {
                    Field::Modulus
                };
                let modulus = has_modulus.then(|| vector.number(ring)).transpose()?;
                laxer = modulus.as_ref().and_then(|n| self.laxer(n, &wrong));
                let due = match vector.value(field) {
                    _ if outputs[slot].kind == Kind::Number => Value::Number(due.clone()),
                    Ok(Value::Bytes(bytes))
                        if self.port.form.byte_order == Some(ByteOrder::Little) =>
                    {
                        Value::Bytes(bytes.into_iter().rev().collect())
                    }
                    other => other?,
                };
                let setting =
                    Setting { sizes: self.sizes, modulus: modulus.as_ref(), previous, field };
                Some(Symptom::of_value(found, due, setting))
            }
            None if let Some(slot) = beyond => {
                let least = residue(&self.port.read(&due[slot]), &vector.number(Field::Modulus)?);
                Some(Symptom::of_excess(outputs[slot].field, &due[slot], &least))
            }
            None => self.cycle_symptom(vector, answer.cycles),
        };
        let failure = symptom.map(|it| self.failure(vector, it, answer.line)).transpose()?;
        let is_refusal = outputs.masker(0, flag).is_some_and(|flag| flag.field == VALID);
        let lead = answer.values[0].take().filter(|_| !is_refusal).map(|it| (it, due[0].clone()));
        past.due = due;
        Ok(Judged { lead, cycles: answer.cycles, failure, spread, laxer })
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
