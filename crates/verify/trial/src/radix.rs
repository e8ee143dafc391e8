//! Finding a core's R from a few of its answers.

use std::cmp::Reverse;

use cryptosim_bench::Pace;
use cryptosim_ops::Field;
use cryptosim_ops::form::residue;
use cryptosim_vectors::{Parameters, Vector};
use num_bigint::BigUint;

use crate::{Result, Trial};

/// What a search for R came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoundRadix {
    /// Most of the answers fit one R.
    Fits {
        /// R is 2 to this power. A faulty core's may be below K.
        r_bits: usize,
        /// How many answers show it.
        answers: usize,
    },
    /// They fit one that cores do not use. Modulo some primes, a faulty core's answers do that.
    Unusual {
        /// R is 2 to this power.
        r_bits: usize,
    },
    /// Each is N less the product for a usual R.
    Negated {
        /// R is 2 to this power.
        r_bits: usize,
    },
    /// They fit none.
    None,
}

impl Trial<'_> {
    /// `None` if nothing depends on R.
    pub(crate) fn find_radix(&self, knows_word: bool) -> Result<Option<FoundRadix>> {
        if self.bench.has_constant_of_r() {
            self.try_usual_radixes(&self.ordinary).map(Some)
        } else if self.operation.is_scaled_by_r {
            self.solve_for_radix(&self.ordinary, knows_word).map(Some)
        } else {
            Ok(None)
        }
    }

    /// A product times R is a·b, so doubling it finds any R.
    fn solve_for_radix(&self, probes: &[Vector], knows_word: bool) -> Result<FoundRadix> {
        let k = self.parameters.bits;
        let replies = self.simulate(probes, &Pace { alone: true, ..self.pace }, &mut |_| true)?;
        let (mut votes, mut negated) = (vec![0; 2 * k + 257], vec![0; 2 * k + 257]);
        for (Vector { values, .. }, timed) in probes.iter().zip(&replies) {
            let digits = timed.reply.digits.values().next();
            let Some(found) = digits.and_then(|it| BigUint::parse_bytes(it.as_bytes(), 16)) else {
                continue;
            };
            let n = &values[&Field::Modulus];
            let (product, mut scaled) = (
                (&values[&Field::Result] << self.parameters.r_bits) % n,
                residue(&self.bench.port.read(&found), n),
            );
            for (votes, negated) in votes.iter_mut().zip(&mut negated) {
                *votes += usize::from(scaled == product && product.bits() > 0);
                *negated += usize::from(&scaled + &product == *n);
                scaled = (scaled << 1u32) % n;
            }
        }
        // With a toy modulus, some R fits a few answers by chance.
        let needed = if k < 16 { probes.len() / 2 } else { 2 }.min(probes.len()).max(1);
        // Modulo a special prime, several values of R are the same.
        let usual = usual_radixes(&self.parameters, knows_word);
        let best = |votes: &[usize]| {
            let rank = |r| usual.iter().position(|&it| it == r).unwrap_or(usize::MAX);
            let best =
                (0..votes.len()).min_by_key(|&r| (Reverse(votes[r]), rank(r), r > 0 && r < k));
            best.filter(|&r| votes[r] >= needed)
        };
        Ok(match (best(&votes), best(&negated).filter(|r| usual.contains(r))) {
            (Some(r_bits), _) if usual.contains(&r_bits) => {
                FoundRadix::Fits { r_bits, answers: votes[r_bits] }
            }
            (_, Some(r_bits)) => FoundRadix::Negated { r_bits },
            (Some(r_bits), None) if r_bits < k => {
                FoundRadix::Fits { r_bits, answers: votes[r_bits] }
            }
            (Some(r_bits), None) => FoundRadix::Unusual { r_bits },
            (None, None) => FoundRadix::None,
        })
    }

    /// A core that is given constants of R answers rightly only for its own.
    fn try_usual_radixes(&self, probes: &[Vector]) -> Result<FoundRadix> {
        let probes = &probes[..probes.len().min(if self.parameters.bits < 32 { 8 } else { 3 })];
        let needed = probes.len() - probes.len() / 3;
        for r_bits in usual_radixes(&self.parameters, false) {
            let trial = self.with_radix(r_bits)?;
            let shortened = |probe| {
                let operands = trial.operands(probe);
                let mut short = operands.clone();
                short.entry(Field::Exponent).and_modify(|exponent| *exponent = 3u32.into());
                trial.case(short).or_else(|| trial.case(operands))
            };
            let cases: Vec<Vector> = probes.iter().filter_map(shortened).collect();
            let failures = trial.failures(&cases, &mut |failed: &[bool]| {
                failed.iter().filter(|&&it| it).count() <= probes.len() - needed
            })?;
            let answers = failures.iter().filter(|&&has_failed| !has_failed).count();
            if answers >= needed {
                return Ok(FoundRadix::Fits { r_bits, answers });
            }
        }
        Ok(FoundRadix::None)
    }

    /// Whether each of `cases` fails when it is run apart, as far as `proceed` lets the run go.
    fn failures(
        &self,
        cases: &[Vector],
        proceed: &mut dyn FnMut(&[bool]) -> bool,
    ) -> Result<Vec<bool>> {
        let mut failed = Vec::new();
        self.simulate(cases, &Pace { alone: true, ..self.pace }, &mut |so_far| {
            let new = cases.iter().zip(so_far).skip(failed.len());
            failed.extend(new.map(|(case, it)| !self.is_right(case, it)));
            proceed(&failed)
        })?;
        Ok(failed)
    }
}

/// The values of log₂R that cores use, the likeliest first: K to K + 4, or whole words with at most
/// one spare. Unless the core's word is known, any usual one counts that is not a whole operand.
fn usual_radixes(
    &Parameters { bits: k, word_bits, r_bits, .. }: &Parameters,
    knows_word: bool,
) -> Vec<usize> {
    let others = [32, 64, 16, 8, 17].into_iter().filter(|word| !knows_word && 2 * word <= k);
    let words: Vec<usize> = [word_bits].into_iter().chain(others).collect();
    let in_words = |spare| words.iter().map(move |word| (k.div_ceil(*word) + spare) * word);
    let mut radixes = Vec::new();
    for r in
        [r_bits, k, k + 2, k + 1, k + 3, k + 4].into_iter().chain(in_words(0)).chain(in_words(1))
    {
        radixes.extend((!radixes.contains(&r)).then_some(r));
    }
    radixes
}
