//! Finding a core's R from a few of its answers.

use std::cmp::Reverse;

use cryptosim_vectors::{Field, Op, Parameters, Vector};
use num_bigint::BigUint;

use super::Trial;
use crate::Pace;
use crate::error::Result;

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
    /// They fit none.
    None,
}

impl Trial<'_> {
    /// `None` if there are no `probes`, or nothing depends on R.
    pub(super) fn find_radix(&self, probes: &[Vector]) -> Result<Option<FoundRadix>> {
        let wiring = &self.simulation.bench.wiring;
        Ok(match (probes, wiring.has_constant_of_r(), self.parameters.op == Op::Montmul) {
            ([], ..) | (_, false, false) => None,
            (_, true, _) => Some(self.try_usual_radixes(probes)?),
            (_, false, true) => Some(self.solve_for_radix(probes)?),
        })
    }

    /// A product times R is a·b, so doubling it finds any R.
    fn solve_for_radix(&self, probes: &[Vector]) -> Result<FoundRadix> {
        let k = self.parameters.bits;
        let replies =
            self.simulation.run(probes, &Pace { alone: true, ..self.pace }, &mut |_| true)?;
        let mut votes = vec![0; 2 * k + 257];
        for (Vector { values, .. }, timed) in probes.iter().zip(&replies) {
            let digits = timed.reply.digits.values().next();
            let Some(found) = digits.and_then(|it| BigUint::parse_bytes(it.as_bytes(), 16)) else {
                continue;
            };
            let n = &values[&Field::Modulus];
            let (product, mut scaled) = (&values[&Field::A] * &values[&Field::B] % n, found % n);
            for votes in &mut votes {
                *votes += usize::from(scaled == product && product.bits() > 0);
                scaled = (scaled << 1u32) % n;
            }
        }
        // Modulo a special prime, several values of R are the same.
        let best = (0..votes.len())
            .max_by_key(|&r| (votes[r], r == self.parameters.r_bits, r >= k, Reverse(r)));
        // With a toy modulus, some R fits a few answers by chance.
        let needed = if k < 16 { probes.len() / 2 } else { 2 }.min(probes.len()).max(1);
        let fits = best.filter(|&r| votes[r] >= needed);
        Ok(fits
            .map_or(FoundRadix::None, |r_bits| FoundRadix::Fits { r_bits, answers: votes[r_bits] }))
    }

    /// A core that is given constants of R answers rightly only for its own.
    fn try_usual_radixes(&self, probes: &[Vector]) -> Result<FoundRadix> {
        let probes = &probes[..probes.len().min(if self.parameters.bits < 32 { 8 } else { 3 })];
        let needed = probes.len() - probes.len() / 3;
        for r_bits in usual_radixes(&self.parameters) {
            let trial = Self::new(
                self.simulation,
                &Parameters { r_bits, ..self.parameters.clone() },
                self.pace,
                0,
            )?;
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
        self.simulation.run(cases, &Pace { alone: true, ..self.pace }, &mut |so_far| {
            let new = cases.iter().zip(so_far).skip(failed.len());
            failed.extend(
                new.map(|(case, it)| !matches!(self.referee.judge(case, &it.reply), Ok(None))),
            );
            proceed(&failed)
        })?;
        Ok(failed)
    }
}

/// K with the spare bits and words that designers give it, the likeliest first.
fn usual_radixes(&Parameters { bits: k, word_bits, r_bits, .. }: &Parameters) -> Vec<usize> {
    let words = [word_bits, 32, 64, 16, 8, 17];
    let whole_words = words
        .into_iter()
        .flat_map(|word| [0, 1, 2, 3].map(|spare| (k + spare).next_multiple_of(word)));
    let extra_words = words.into_iter().map(|word| (k + 1).next_multiple_of(word) + word);
    let mut radixes = Vec::new();
    for r in
        [r_bits, k, k + 2, k + 1, k + 3, k + 4].into_iter().chain(whole_words).chain(extra_words)
    {
        radixes.extend((!radixes.contains(&r)).then_some(r));
    }
    radixes
}
