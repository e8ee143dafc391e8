//! Judging whole operations, where a core may refuse in several ways and sign in many.

use std::collections::BTreeMap;

use cryptosim_ops::scheme::{DIGEST, EITHER, Flaw, R, S, VALID};
use cryptosim_ops::{Field, Op, Values, describe};
use cryptosim_reference::curve::Curve;
use cryptosim_reference::signature::ecdsa;
use num_bigint::BigUint;
use num_traits::Zero;

use crate::causes::Cause;
use crate::error::Result;
use crate::failure::Symptom;
use crate::results::Number;
use crate::rule::{Due, Rule};

/// If fewer repeats than 2 to the minus this power are likely, a single one is a fault.
const UNLIKELY_BITS: u32 = 20;

/// On a toy curve, so many more than are likely.
const SPARE_REPEATS: u64 = 8;

/// The signatures of a core that draws its own nonces. Two have the same r if their nonces are equal or opposite.
#[derive(Default)]
pub(crate) struct Nonces {
    /// The first key and digest that had each r.
    signed: BTreeMap<BigUint, Values>,
    repeats: u64,
}

impl Nonces {
    /// Whether `r` has come again more often than chance allows in a group of order `n`. The same `job` may give the same.
    fn is_repeated(&mut self, r: &BigUint, job: Values, n: &BigUint) -> bool {
        if *self.signed.entry(r.clone()).or_insert_with(|| job.clone()) == job {
            return false;
        }
        self.repeats += 1;
        let pairs = BigUint::from(self.signed.len() as u64 + self.repeats).pow(2);
        &pairs << UNLIKELY_BITS < *n || n * self.repeats > n * SPARE_REPEATS + pairs * 4u32
    }
}

impl Symptom {
    /// What is wrong with a core's verdict on a vector with these `tags`.
    pub fn of_verdict(tags: &[&str], is_valid: bool, is_accepted: bool) -> Option<Self> {
        let missing =
            Flaw::ALL.iter().find(|it| tags.contains(&it.tag())).map(|&it| Cause::MissingCheck(it));
        let [expected, found] = [is_valid, is_accepted].map(|it| Some(u8::from(it).to_string()));
        let cause = if is_valid { Some(Cause::NeedlessRefusal) } else { missing };
        (expected != found && !tags.contains(&EITHER)).then_some(Self::Value {
            field: VALID,
            expected,
            found,
            word: 0,
            cause,
        })
    }

    /// No one value was due in place of the one `found`.
    fn of_signature(field: Field, found: &BigUint, cause: Cause) -> Self {
        Self::Value {
            field,
            expected: None,
            found: Some(format!("{found:x}")),
            word: 0,
            cause: Some(cause),
        }
    }
}

impl Rule {
    fn slot(&self, field: Field) -> Option<usize> {
        self.outputs.iter().position(|it| it.field == field)
    }

    /// Makes the outputs that are `found` the ones that are `due`, if they are right in another way than the vector's.
    /// Gives a symptom that a plain comparison would not explain.
    pub(crate) fn weigh_verdict(
        &self,
        vector: &impl Due,
        found: &[Option<Number>],
        due: &mut [BigUint],
        nonces: &mut Nonces,
    ) -> Result<Option<Symptom>> {
        let operation = describe(self.op);
        let is_answer = |field| field == Field::Result || operation.answers().any(|it| it == field);
        if !operation.can_refuse() || !is_answer(self.outputs[0].field) {
            return Ok(None);
        }
        let known = |field| {
            Some(&found[self.slot(field)?].as_ref().filter(|it| it.unknown.is_none())?.value)
        };
        let (tags, flag) = (vector.tags()?, known(VALID).map(|it| it.bit(0)));
        if flag != Some(false) && found.iter().flatten().any(|it| it.unknown.is_some()) {
            return Ok(None);
        }
        let is_accepted = match known(Field::Result).filter(|_| self.op == Op::EcdsaVerify) {
            Some(recomputed) => flag != Some(false) && *recomputed == vector.number(R)?,
            None => flag.unwrap_or_else(|| found.iter().flatten().any(|it| !it.value.is_zero())),
        };
        let mut adopt = || {
            let given =
                found.iter().zip(&mut *due).filter_map(|(found, due)| Some((found.as_ref()?, due)));
            given.for_each(|(found, due)| due.clone_from(&found.value));
        };
        Ok(match vector.number(VALID)?.bit(0) {
            is_valid if tags.contains(&EITHER) || !is_valid && !is_accepted => {
                adopt();
                None
            }
            is_valid if !is_valid || flag == Some(false) => {
                Symptom::of_verdict(&tags, is_valid, is_accepted)
            }
            _ if let (Some(curve), Some(r), Some(s)) = (&self.signer, known(R), known(S)) => {
                adopt();
                weigh_signature(curve, vector, [r, s], nonces)?
            }
            _ => None,
        })
    }
}

fn weigh_signature(
    curve: &Curve,
    vector: &impl Due,
    [r, s]: [&BigUint; 2],
    nonces: &mut Nonces,
) -> Result<Option<Symptom>> {
    let (job, n) = (vector.values([Field::Scalar, DIGEST].into_iter())?, curve.order());
    let (scalar, digest) = (&job[&Field::Scalar], job.bytes(DIGEST));
    // Digests that stand for one number are one job.
    let same =
        Values::from([(Field::Scalar, scalar.clone()), (DIGEST, ecdsa::truncated(&digest, n) % n)]);
    Ok(if !ecdsa::is_signature(curve, scalar, &digest, [r, s]) {
        Some(Symptom::of_signature(S, s, Cause::BadSignature))
    } else if nonces.is_repeated(r, same, n) {
        Some(Symptom::of_signature(R, r, Cause::RepeatedNonce))
    } else {
        None
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_counts_unless_the_group_is_small_enough_for_chance() {
        let first_fault = |n: u64, period: u64| {
            let mut nonces = Nonces::default();
            (0..200u64).find(|job| {
                nonces.is_repeated(
                    &(job % period).into(),
                    [(DIGEST, (*job).into())].into(),
                    &n.into(),
                )
            })
        };
        assert_eq!([first_fault(1 << 60, 100), first_fault(1 << 60, 200)], [Some(100), None]);
        assert_eq!([first_fault(65_521, 1), first_fault(65_521, 195)], [Some(9), None]);
    }
}
