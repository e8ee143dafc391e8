//! The outputs that make up one answer.
//!
//! An output's *slot* is its place among them. Slot 0 holds the *lead*, by whose name the answers
//! are found in a file: the first output that is no flag, if there is one.

use std::ops::Deref;

use cryptosim_ops::scheme::VALID;
use cryptosim_ops::{Field, FieldSpec, Kind, PointFields, Width, describe};
use cryptosim_vectors::Parameters;

const CHOSEN: [Field; 2] = [PointFields::RESULT.z, PointFields::RESULT.t];

#[derive(Clone)]
pub(crate) struct Output {
    pub(crate) field: Field,
    /// What tells it from the others in a file: `x` for `result_x`, or else its whole name.
    pub(crate) part: String,
    pub(crate) kind: Kind,
    /// The size of its values in a file, as near as that can be told.
    pub(crate) bits: usize,
    /// Whether it is a flag beside the lead.
    pub(crate) is_flag: bool,
    /// Whether a core may do without it. That is so for a flag if zeros in the outputs that it masks say the same.
    pub(crate) is_optional: bool,
    /// Whether it follows from a choice of the core's, as a point's Z does, so that no vector holds it.
    pub(crate) is_chosen: bool,
    /// The slot of the flag that takes its meaning away, and the value at which it does.
    pub(crate) mask: Option<(usize, bool)>,
}

/// It derefs to the outputs by slot.
#[derive(Clone)]
pub(crate) struct Outputs {
    list: Vec<Output>,
    /// The slots in the operation's order, which is that of numbers without names.
    pub(crate) order: Vec<usize>,
    /// What a verdict calls the answer as a whole.
    pub(crate) name: Field,
    /// What a message calls it.
    pub(crate) noun: &'static str,
}

impl Outputs {
    /// The operation's whole answer, or the one field that the user expects.
    pub(crate) fn expected(parameters: &Parameters, field: Option<Field>) -> Self {
        let answers = Vec::from_iter(describe(parameters.op).answers());
        // A stored set also has each point as one `result`, and one `raw`.
        let has_result = answers.contains(&Field::ResultY) || answers.contains(&Field::Result);
        match field.or(has_result.then_some(Field::Result)) {
            Some(name @ (Field::Result | Field::Raw)) if has_result => {
                let whole =
                    answers.into_iter().map(|it| if it == Field::Result { name } else { it });
                Self { name, ..Self::new(parameters, whole.collect()) }
            }
            Some(field) => Self::new(parameters, vec![field]),
            None => Self::new(parameters, answers),
        }
    }

    /// Those of a simulated core that gives `fields`: one of its own, or a part of the answer.
    pub(crate) fn around(parameters: &Parameters, fields: &[Field]) -> Self {
        let answers = Vec::from_iter(describe(parameters.op).answers());
        if !fields.iter().any(|it| answers.contains(it)) {
            return Self::expected(parameters, Some(fields[0]));
        }
        let given = answers.iter().filter(|it| fields.contains(it) || it.is_flag());
        let given = given.chain(fields.iter().rev().filter(|it| !answers.contains(it))).copied();
        Self {
            name: Self::expected(parameters, None).name,
            ..Self::new(parameters, given.collect())
        }
    }

    fn new(parameters: &Parameters, fields: Vec<Field>) -> Self {
        let operation = describe(parameters.op);
        Self::listed(parameters, &Vec::from_iter(fields.into_iter().map(|it| operation.spec(it))))
    }

    pub(crate) fn listed(parameters: &Parameters, listed: &[FieldSpec]) -> Self {
        let mut specs = listed.to_vec();
        let lead = specs.iter().position(|it| it.kind() != Kind::Flag).unwrap_or(0);
        specs[..=lead].rotate_right(1);
        let slot = |field| specs.iter().position(|it| it.field == field);
        let mask = |spec: &FieldSpec| spec.mask.and_then(|it| Some((slot(it.flag)?, it.when)));
        let output = |(own, spec): (usize, &FieldSpec)| {
            let bits = match spec.width {
                Width::Half | Width::HalfResult => parameters.bits.div_ceil(2),
                Width::Word | Width::Radix | Width::Order | Width::Bits(_) | Width::Bytes(..) => {
                    spec.width.in_file(&parameters.dimensions()).max(1)
                }
                _ => parameters.bits,
            };
            Output {
                field: spec.field,
                part: spec.field.to_string().trim_start_matches("result_").to_owned(),
                kind: spec.kind(),
                bits,
                is_flag: own > 0 && spec.kind() == Kind::Flag,
                is_optional: own > 0
                    && spec.kind() == Kind::Flag
                    && (spec.is_dispensable
                        || specs.iter().any(|it| mask(it) == Some((own, true)))),
                is_chosen: CHOSEN.contains(&spec.field),
                mask: mask(spec),
            }
        };
        Self {
            list: specs.iter().enumerate().map(output).collect(),
            order: listed.iter().filter_map(|it| slot(it.field)).collect(),
            name: specs[0].field,
            noun: if slot(Field::ResultY).is_some() { "point" } else { "answer" },
        }
    }

    /// In the operation's order, the slots that a file gives: all, or those that are not optional.
    pub(crate) fn given(&self, has_all: bool) -> impl Iterator<Item = usize> + Clone {
        self.order.iter().copied().filter(move |&slot| has_all || !self[slot].is_optional)
    }

    /// The flag that masks `slot`, if any does. `flag` tells how the flag in a slot stands.
    pub(crate) fn masker(
        &self,
        slot: usize,
        flag: impl Fn(usize) -> Option<bool>,
    ) -> Option<&Output> {
        let masks = std::iter::successors(self[slot].mask, |&(slot, _)| self[slot].mask);
        let active = masks.take(self.len()).filter(|&(slot, when)| flag(slot) == Some(when));
        active.last().map(|(slot, _)| &self[slot])
    }

    /// The slot of an optional flag whose name may stand for the whole answer, as `infinity` does.
    pub(crate) fn spelled_as(&self, word: &str) -> Option<usize> {
        self.iter().position(|it| {
            it.is_optional && it.field != VALID && it.part.eq_ignore_ascii_case(word)
        })
    }
}

impl Deref for Outputs {
    type Target = [Output];

    fn deref(&self) -> &[Output] {
        &self.list
    }
}
