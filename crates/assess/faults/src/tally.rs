//! Counts of outcomes, and how far they can be trusted.

use cryptosim_plots::{Share, Shares};
use serde::Serialize;

use crate::Outcome;

/// The normal distribution has 95% within so many standard deviations.
const Z: f64 = 1.959964;

/// The first four add up to all flips. The other two are among the wrong ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[expect(missing_docs, reason = "each counts the outcome of its name")]
pub struct Tally {
    pub masked: u64,
    pub refused: u64,
    pub hung: u64,
    pub wrong: u64,
    pub reveal_key: u64,
    pub accept_forgery: u64,
}

impl Tally {
    /// Counts one more.
    pub fn add(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Masked => &mut self.masked,
            Outcome::Refused => &mut self.refused,
            Outcome::Hung => &mut self.hung,
            Outcome::Wrong | Outcome::RevealsKey | Outcome::AcceptsForgery => &mut self.wrong,
        } += 1;
        self.reveal_key += u64::from(outcome == Outcome::RevealsKey);
        self.accept_forgery += u64::from(outcome == Outcome::AcceptsForgery);
    }

    /// All its flips.
    pub fn total(&self) -> u64 {
        self.masked + self.refused + self.hung + self.wrong
    }
}

/// Wilson's 95% confidence interval of a share, if a sample of `total` has so many `hits`. Unlike the plain
/// one, it has a width when there are none.
pub fn interval(hits: u64, total: u64) -> [f64; 2] {
    let (hits, total) = (hits as f64, total as f64);
    let spread = Z * (hits * (total - hits) / total.max(1.0) + Z * Z / 4.0).sqrt();
    [-spread, spread].map(|it| ((hits + Z * Z / 2.0 + it) / (total + Z * Z)).clamp(0.0, 1.0))
}

/// A bar for each of these `rows`, which have a flip at least.
pub fn chart<'a>(title: &str, rows: impl Iterator<Item = (&'a str, Tally)>) -> Shares {
    let row = |(name, it): (&str, Tally)| Share {
        name: name.to_owned(),
        parts: [it.wrong, it.hung, it.refused, it.masked]
            .map(|count| 100.0 * count as f64 / it.total() as f64)
            .into(),
        interval: interval(it.wrong, it.total()).map(|share| 100.0 * share),
    };
    Shares {
        title: title.to_owned(),
        axis: "% of the flips, with the 95% confidence interval of the wrong ones",
        kinds: vec!["wrong", "hung", "refused", "masked"],
        rows: rows.map(row).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_ends_where_its_sample_would_be_rare() {
        for (hits, total) in [(0, 100), (1, 29), (81, 263), (10, 10)] {
            for share in
                interval(hits, total).into_iter().filter(|it| (1e-9..1.0 - 1e-9).contains(it))
            {
                let deviation = (total as f64 * share * (1.0 - share)).sqrt();
                assert!(((hits as f64 - total as f64 * share).abs() / deviation - Z).abs() < 1e-6);
            }
        }
        assert_eq!(interval(0, 100).map(|it| (it * 1e4).round()), [0.0, 370.0]);
    }
}
