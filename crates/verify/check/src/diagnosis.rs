//! Mistakes that show in a file as a whole, and in no single vector.

use std::collections::VecDeque;
use std::fmt;

use cryptosim_ops::{Field, describe};
use cryptosim_vectors::Parameters;
use itertools::Itertools;
use num_bigint::BigUint;
use serde::Serialize;

use crate::failure::{Failure, Symptom};
use crate::results::Number;

/// The failures that are tried with other values of R. The last ones are taken: a set ends in
/// random vectors, where a special modulus does not make several values fit.
const SAMPLES: usize = 8;

/// One mistake that accounts for nearly all wrong values.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Diagnosis {
    /// The output never changes.
    Constant {
        /// The digits of every answer; `None` once they are hidden.
        value: Option<String>,
    },
    /// Each value belongs to a neighbouring vector.
    Shifted {
        /// −1 if that is the vector before, and 1 if it is the one after.
        by: i8,
    },
    /// The core has another R than the set.
    WrongR {
        /// The core's R is 2 to this power.
        r_bits: usize,
        /// The set's is 2 to this.
        set_r_bits: usize,
        /// Whether a set can have the core's R, which must be above every modulus.
        #[serde(skip)]
        is_allowed: bool,
    },
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant { value } => write!(
                out,
                "the output is constant: every value is {:.80}. The core may be held in reset, or its output not connected",
                value.as_deref().unwrap_or("the same")
            ),
            Self::Shifted { by: ..0 } => out.write_str(
                "the values are shifted by one vector: each is the previous vector's. The output is read too early, or the file starts with a value too many",
            ),
            Self::Shifted { .. } => out.write_str(
                "the values are shifted by one vector: each is the next vector's. The first result is missing",
            ),
            Self::WrongR { r_bits, set_r_bits, is_allowed } => {
                write!(out, "the values fit R = 2^{r_bits}, and the set has R = 2^{set_r_bits}")?;
                match is_allowed {
                    true => write!(out, ". If the core is meant so, write the vectors again with ‹r_bits› {r_bits}"),
                    false => out.write_str(". That R is below the largest modulus: the loop ends early"),
                }
            }
        }
    }
}

/// What the answers so far have shown.
#[derive(Default)]
pub(crate) struct Evidence {
    compared: u64,
    wrong: u64,
    /// The value before, and the one that was due there.
    previous: Option<(Number, BigUint)>,
    has_changed: bool,
    late: u64,
    early: u64,
    samples: VecDeque<Failure>,
}

impl Evidence {
    pub(crate) fn add(&mut self, found: Number, expected: BigUint) {
        self.compared += 1;
        self.wrong += u64::from(!found.is(&expected));
        if let Some((found_before, expected_before)) = &self.previous {
            self.has_changed |= found != *found_before;
            // Equal neighbours would fit any shift.
            if expected != *expected_before {
                self.late += u64::from(found.is(expected_before));
                self.early += u64::from(found_before.is(&expected));
            }
        }
        self.previous = Some((found, expected));
    }

    pub(crate) fn add_failure(&mut self, failure: Failure) {
        if matches!(&failure.symptom, Symptom::Value { expected: Some(digits), .. } if digits != "0")
        {
            self.samples.drain(..usize::from(self.samples.len() == SAMPLES));
            self.samples.push_back(failure);
        }
    }

    pub(crate) fn diagnosis(&self, parameters: &Parameters) -> Option<Diagnosis> {
        let (last, _) = self.previous.as_ref()?;
        // The value at one end of a shifted file belongs to no vector.
        let accounts = |explained: u64| explained >= 2 && 10 * (explained + 1) >= 9 * self.wrong;
        if 2 * self.wrong < self.compared {
            None
        } else if !self.has_changed && self.wrong >= 2 {
            // On one modulus, a constant of the set is the same for every vector.
            self.wrong_r(parameters)
                .or_else(|| Some(Diagnosis::Constant { value: Some(last.spelled()) }))
        } else if accounts(self.late) || accounts(self.early) {
            Some(Diagnosis::Shifted { by: if accounts(self.late) { -1 } else { 1 } })
        } else {
            self.wrong_r(parameters)
        }
    }

    fn wrong_r(&self, parameters: &Parameters) -> Option<Diagnosis> {
        let set_r_bits = parameters.r_bits;
        let fitting = self.samples.iter().filter_map(|it| fitting_r_bits(it, parameters));
        let votes = fitting.flatten().sorted().dedup_with_count();
        let (fits, r_bits) = votes.max_by_key(|&(fits, bits)| {
            (fits, bits >= parameters.bits, std::cmp::Reverse(bits.abs_diff(parameters.bits)))
        })?;
        // With a toy modulus, some R fits a single value by chance.
        let is_convincing = 4 * fits >= 3 * self.samples.len() && fits * parameters.bits >= 32;
        let is_allowed = r_bits >= parameters.bits;
        is_convincing.then_some(Diagnosis::WrongR { r_bits, set_r_bits, is_allowed })
    }
}

/// The other sizes of R, from half of K to twice the set's and a few words more, that give the value found.
fn fitting_r_bits(sample: &Failure, parameters: &Parameters) -> Option<Vec<usize>> {
    let Symptom::Value { field, expected, found, .. } = &sample.symptom else { return None };
    let n = sample.operands.get(&Field::Modulus)?;
    let residue =
        |digits: &Option<String>| Some(BigUint::parse_bytes(digits.as_ref()?.as_bytes(), 16)? % n);
    let (expected, found) = (residue(expected)?, residue(found)?);
    // Each bit more in R multiplies the value by one of these factors, or divides it.
    let (factors, divides) = match field {
        Field::RModN => (vec![2u32.into()], false),
        Field::R2ModN => (vec![4u32.into()], false),
        Field::RInv => (vec![2u32.into()], true),
        Field::Result | Field::Raw => (describe(parameters.op).wrong_r?(&sample.operands), true),
        _ => return None,
    };
    // Modulo many primes, −1 is a power of two.
    if expected == found || &expected + &found == *n {
        return None;
    }
    let (r_bits, mut fitting) = (parameters.r_bits, Vec::new());
    let (smaller, larger) = if divides { (&found, &expected) } else { (&expected, &found) };
    for factor in &factors {
        // A long factor costs a whole product for each size, so only near ones are tried.
        let reach = if factor.bits() > 64 { 256 } else { r_bits + 256 };
        let steps = |from: &BigUint, to: &BigUint| -> Vec<usize> {
            let next = |value: &BigUint| Some(value * factor % n);
            let values = std::iter::successors(Some(from.clone()), next).take(reach + 1);
            values.positions(|value| value == *to).collect()
        };
        fitting.extend(steps(smaller, larger).into_iter().map(|more| r_bits + more));
        let fewer = steps(larger, smaller).into_iter();
        let smaller = fewer.filter_map(|fewer| r_bits.checked_sub(fewer));
        fitting.extend(smaller.filter(|&bits| 2 * bits >= parameters.bits));
    }
    Some(fitting.into_iter().unique().collect())
}
