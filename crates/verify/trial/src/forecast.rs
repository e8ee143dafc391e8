//! How long a set will take.

use std::time::{Duration, Instant};

use cryptosim_ops::{Field, Width};
use cryptosim_vectors::Set;

use crate::{Result, Trial};

/// The vectors whose exponents stand for a set's.
const SAMPLES: u64 = 256;

impl Trial<'_> {
    /// The time of a mean vector of `set`, if one with a full exponent takes `full`. Most deep
    /// exponents are short, so the core is timed on the shortest too, to see whether it stops early.
    pub fn mean_time(&self, set: &Set, full: Duration) -> Result<Duration> {
        let is_exponent = |&field: &Field| self.operation.spec(field).width == Width::Exponent;
        let Some(exponent) = self.operation.cost_driver.filter(is_exponent) else {
            return Ok(full);
        };
        let (count, mut lengths, mut shortest) = (set.parameters().count, Vec::new(), None);
        for position in (0..count).step_by(count.div_ceil(SAMPLES) as usize) {
            let Some(vector) = self.vector(set, position)? else { continue };
            let length = vector.values[&exponent].bits();
            if length > 0 && shortest.as_ref().is_none_or(|&(least, _)| length < least) {
                shortest = Some((length, vector));
            }
            lengths.push(length);
        }
        let longest = self.parameters.exponent_bits.unwrap_or(self.parameters.bits) as u64;
        let Some((least, vector)) = shortest.filter(|&(least, _)| 2 * least < longest) else {
            return Ok(full);
        };
        let began = Instant::now();
        self.simulate(&[vector], &self.pace, &mut |_| true)?;
        let short = began.elapsed().min(full);
        let excess: u64 = lengths.iter().map(|length| length.saturating_sub(least)).sum();
        Ok(short
            + (full - short)
                .mul_f64(excess as f64 / (lengths.len() as u64 * (longest - least)) as f64))
    }
}
