//! What a flipped bit comes to.

use cryptosim_bench::Timed;
use cryptosim_check::Reply;
use cryptosim_gates::{Answer, Harness};
use cryptosim_ops::Field;
use cryptosim_ops::scheme::{R, VALID};
use cryptosim_reference::rsa::Private;
use num_bigint::BigUint;
use num_integer::Integer;
use serde::Serialize;

/// The rules that a core breaks by raising an error on purpose.
const ALARMS: [&str; 2] = ["error-output", "error-response"];

/// The last two are kinds of wrong result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The answer is right.
    Masked,
    /// The core raises an error, or calls valid operands invalid.
    Refused,
    /// It gives no answer before the time-out.
    Hung,
    /// It gives a wrong one as if it were right, or breaks its handshake.
    Wrong,
    /// The wrong result gives a factor of N away.
    RevealsKey,
    /// It calls an invalid signature valid.
    AcceptsForgery,
}

/// As JSON has it.
impl std::fmt::Display for Outcome {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(out)
    }
}

/// A job that is one half of an exponentiation by CRT. The host joins its result with the other half's.
#[derive(Clone)]
pub struct Half {
    /// The whole key.
    pub key: Private,
    /// 0 for the half modulo p, and 1 for that modulo q.
    pub index: usize,
    /// The right results of both.
    pub results: [BigUint; 2],
}

fn number(reply: &Reply, field: Field) -> Option<BigUint> {
    BigUint::parse_bytes(reply.digits.get(&field)?.as_bytes(), 16)
}

/// Whether the bits of `prime` stand anywhere in `found`. A short one would by chance.
fn spells(found: &BigUint, prime: &BigUint) -> bool {
    prime.bits() >= 24 && format!("{found:b}").contains(&format!("{prime:b}"))
}

/// Judges the replies to one job, by its reply with no fault.
pub(crate) struct Examiner {
    pub(crate) golden: Timed,
    pub(crate) half: Option<Half>,
    /// Whether every other value is wrong, which saves asking the referee.
    pub(crate) has_one_answer: bool,
}

impl Examiner {
    pub(crate) fn outcome(&self, harness: &Harness<'_>, answer: &Answer<'_>) -> Outcome {
        let (reply, values) = (&answer.timed.reply, &answer.script.jobs[0].vector.values);
        let (operation, golden) = (harness.trial.bench().operation, &self.golden.reply);
        let has_alarm = reply.breach.as_ref().is_some_and(|it| ALARMS.contains(&it.rule));
        let is_right = reply.digits == golden.digits
            || !self.has_one_answer && {
                let reply = Reply { breach: None, cycles: golden.cycles, ..reply.clone() };
                harness
                    .is_right(&Answer { timed: &Timed { reply, ..self.golden.clone() }, ..*answer })
            };
        // What the host would release, with the right value and N.
        let released = || {
            let (found, n) = (
                number(reply, Field::Result).or(number(reply, Field::Raw))?,
                &values[&Field::Modulus],
            );
            let Some(Half { key, index, results }) = &self.half else {
                return Some((found % n, values[&Field::Result].clone(), n.clone()));
            };
            let (mut halves, found) = (results.each_ref(), found % n);
            let right = key.recombine(halves[0], halves[1]).1;
            halves[*index] = &found;
            Some((key.recombine(halves[0], halves[1]).1, right, &key.p * &key.q))
        };
        // A result that is right modulo one prime differs from the right one by a multiple of that (Boneh,
        // DeMillo and Lipton). Lenstra showed that the message serves in place of the right result.
        let has_factor = |(found, right, n): (BigUint, BigUint, BigUint)| {
            let factor = (found + &n - right).gcd(&n);
            factor.bits() > 1 && factor != n
        };
        let shows_prime = || {
            let mut primes = [Field::P, Field::Q].into_iter().filter_map(|it| values.get(&it));
            number(reply, Field::Result).is_some_and(|found| primes.any(|it| spells(&found, it)))
        };
        let reveals_key = || released().is_some_and(has_factor) || shows_prime();
        let is_valid = || {
            number(reply, VALID).map_or_else(
                || number(reply, Field::Result).as_ref() == values.get(&R),
                |it| it.bit(0),
            )
        };
        let should_be_valid = values.get(&VALID).map(|it| it.bit(0));
        match () {
            () if reply.is_hung() => {
                if has_alarm {
                    Outcome::Refused
                } else {
                    Outcome::Hung
                }
            }
            // An alarm is no help if the result goes out all the same.
            () if !is_right && operation.is_rsa() && reveals_key() => Outcome::RevealsKey,
            () if has_alarm => Outcome::Refused,
            () if is_right => {
                if reply.breach.is_some() {
                    Outcome::Wrong
                } else {
                    Outcome::Masked
                }
            }
            () if operation.verifies() && should_be_valid == Some(false) && is_valid() => {
                Outcome::AcceptsForgery
            }
            () if should_be_valid == Some(true)
                && (operation.verifies() || reply.digits.contains_key(&VALID))
                && !is_valid() =>
            {
                Outcome::Refused
            }
            () => Outcome::Wrong,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prime_is_seen_at_any_place_in_a_result() {
        let prime = BigUint::from(0xabc3_c083_u32);
        assert!(spells(&0xe5fc_1336_abc3_c083_u64.into(), &prime));
        assert!(spells(&((&prime << 17u32) + 5u32), &prime));
        assert!(!spells(&0xe5fc_1336_abc3_c082_u64.into(), &prime));
        assert!(!spells(&0xffff_u32.into(), &251u32.into()));
    }
}
