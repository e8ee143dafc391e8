//! How badly a guess explains a trace.

use statrs::statistics::Statistics;

use super::LEAST_VARIANCE;
use super::algebra::{cholesky, dot, solve};

/// The samples before it that a sample is predicted from.
const ORDER: usize = 24;

/// The samples that the prediction is fitted to.
const FITTED: usize = 1 << 16;

/// About how many samples [`Misfit`] remembers.
const MEMORY: f64 = 64.0;

/// Of its Student's distribution. The heavy tails forgive the few toggles that depend on bits not
/// yet guessed, such as those of a shifting exponent.
const FREEDOM: f64 = 8.0;

/// A guess is hopeless when the best is e to this power times as likely, and fits to within a toggle.
const CLEAN_MARGIN: f64 = 40.0;

/// The same if even the best leaves more. Another processor's pause may then favour a wrong guess
/// for a while, and the right one, once dropped, never comes back.
const NOISY_MARGIN: f64 = 400.0;

/// How unlikely a trace is under a guess. What the guess leaves unexplained is noise or other
/// processors' power, of a mean and a variance that are learnt on the way.
#[derive(Clone)]
pub(super) struct Misfit {
    /// Minus the log-likelihood, but for a constant.
    pub(super) total: f64,
    /// What was left of the last samples, the newest first, and how they predict the next.
    past: [f64; ORDER],
    weights: [f64; ORDER],
    count: f64,
    mean: f64,
    variance: f64,
}

impl Misfit {
    /// Other processors' power repeats with their loops. The part that the samples before predict
    /// is taken off, by a filter that is fitted to the `trace` (Yule and Walker's equations).
    pub(super) fn new(trace: &[f32]) -> Self {
        let trace = Vec::from_iter(trace.iter().take(FITTED).map(|&it| f64::from(it)));
        let mean = (&trace).mean();
        let trace = Vec::from_iter(trace.iter().map(|it| it - mean));
        let covariance = |lag| dot(&trace, trace.get(lag..).unwrap_or(&[])) / trace.len() as f64;
        let mut lags = Vec::from_iter((0..=ORDER).map(covariance));
        lags[0] += LEAST_VARIANCE;
        let rows = (0..ORDER).map(|row| lags[..=row].iter().rev().copied().collect());
        let weights = solve(&cholesky(rows.collect()), &lags[1..]);
        let weights = weights.try_into().expect("one for each lag");
        Self { total: 0.0, past: [0.0; ORDER], weights, count: 0.0, mean: 0.0, variance: 0.0 }
    }

    /// If this is the best guess, the total beyond which another has no chance.
    pub(super) fn hopeless(&self) -> f64 {
        self.total + if self.variance < 1.0 { CLEAN_MARGIN } else { NOISY_MARGIN }
    }

    /// Takes the next sample, less the guess's toggles.
    pub(super) fn add(&mut self, left: f64) {
        if self.count == 0.0 {
            self.past.fill(left);
        }
        let unexplained = left - dot(&self.past, &self.weights);
        let (error, variance) = (unexplained - self.mean, self.variance + LEAST_VARIANCE);
        let excess = 1.0 + error * error / (FREEDOM * variance);
        self.count += 1.0;
        // Until the noise is known, an error counts in full towards it and not against the guess.
        let weight = if self.count <= FREEDOM {
            1.0
        } else {
            self.total += ((FREEDOM + 1.0) * excess.ln() + variance.ln()) / 2.0;
            (1.0 + 1.0 / FREEDOM) / excess
        };
        // An outlier is kept out of the next predictions, or it would count once in each.
        self.past.copy_within(..ORDER - 1, 1);
        self.past[0] = left - (1.0 - weight).max(0.0) * error;
        let share = 1.0 / self.count.min(MEMORY);
        self.mean += share * weight * error;
        if self.count > 1.0 {
            self.variance += share * (weight * error * error - self.variance);
        }
    }
}
