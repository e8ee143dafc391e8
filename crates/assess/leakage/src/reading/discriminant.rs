//! Telling digits apart by normal distributions that share one covariance (Choudary and Kuhn,
//! "Efficient template attacks").

use std::collections::BTreeMap;

use super::LEAST_VARIANCE;
use super::algebra::{cholesky, dot, solve};

/// For each digit, the weights and the offset of its log-likelihood, which is linear in the features.
pub(super) struct Discriminant(Vec<(usize, Vec<f64>, f64)>);

impl Discriminant {
    /// From one or more `examples`, each a digit with its features.
    pub(super) fn learn(examples: &[(usize, Vec<f64>)]) -> Self {
        let size = examples[0].1.len();
        let mut classes = BTreeMap::<usize, (f64, Vec<f64>)>::new();
        for (digit, features) in examples {
            let (count, means) = classes.entry(*digit).or_insert_with(|| (0.0, vec![0.0; size]));
            *count += 1.0;
            means.iter_mut().zip(features).for_each(|(mean, it)| *mean += (it - *mean) / *count);
        }
        let freedom = (examples.len() - classes.len()).max(1) as f64;
        let mut covariance = Vec::from_iter((1..=size).map(|length| vec![0.0; length]));
        for (digit, features) in examples {
            let own = Vec::from_iter(features.iter().zip(&classes[digit].1).map(|(a, b)| a - b));
            for (row, factor) in covariance.iter_mut().zip(own.iter().map(|it| it / freedom)) {
                row.iter_mut().zip(&own).for_each(|(sum, it)| *sum += factor * it);
            }
        }
        // With few examples for each feature, chance correlations would pass for real ones.
        for (index, row) in covariance.iter_mut().enumerate() {
            row[index] = row[index] * (1.0 + size as f64 / freedom) + LEAST_VARIANCE;
        }
        let factor = cholesky(covariance);
        let class = |(digit, (_, means)): (usize, (f64, Vec<f64>))| {
            let weights = solve(&factor, &means);
            let offset = -dot(&weights, &means) / 2.0;
            (digit, weights, offset)
        };
        Self(classes.into_iter().map(class).collect())
    }

    /// The likeliest digit.
    pub(super) fn digit(&self, features: &[f64]) -> usize {
        let scores =
            self.0.iter().map(|(digit, weights, at)| (*digit, dot(weights, features) + at));
        scores.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(digit, _)| digit)
    }
}

#[cfg(test)]
mod tests {
    use cryptosim_reference::random::Random;

    use super::*;

    #[test]
    fn it_cancels_noise_that_two_features_share() {
        let mut random = Random::new(1, "examples", 0);
        let examples = Vec::from_iter((0..3000).map(|index| {
            let (digit, noise) = (index % 3, random.index(50) as f64);
            (digit, vec![noise + 5.0 * digit as f64, noise])
        }));
        let discriminant = Discriminant::learn(&examples[100..]);
        assert!(examples[..100].iter().all(|(digit, it)| discriminant.digit(it) == *digit));
    }
}
