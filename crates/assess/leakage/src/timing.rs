//! Whether the cycles depend on the secret.

use cryptosim_catalog::host::length;
use cryptosim_reference::montgomery::ones;
use rayon::prelude::*;

use crate::assessment::Input;
use crate::{Assessment, Error};

/// Beside the key's own, the sparsest and the densest.
const RANDOM_SECRETS: u64 = 29;

/// The cycles of one job under many secrets of one size.
#[derive(Clone, Debug)]
pub struct Timing {
    /// For each secret, how many of its bits are ones, and its cycles.
    pub runs: Vec<(u64, u64)>,
}

impl Timing {
    /// The fewest cycles and the most.
    pub fn range(&self) -> [u64; 2] {
        let cycles = || self.runs.iter().map(|&(_, cycles)| cycles);
        [cycles().min(), cycles().max()].map(Option::unwrap_or_default)
    }

    /// Whether all took the same.
    pub fn is_constant(&self) -> bool {
        self.range()[0] == self.range()[1]
    }
}

impl Assessment {
    /// Only the secret varies. The input, the blinding's random numbers and any other processors' work do not.
    pub fn timing(&self) -> Result<Timing, Error> {
        let drawn =
            (0..RANDOM_SECRETS).map(|index| self.random("secret", index).below(&self.order));
        let chosen = [self.secret.clone(), ones(1), ones(length(&self.order) - 1)];
        let run = |secret: &num_bigint::BigUint| {
            let trial = self.trial(secret, Input::Fixed, self.random("timing", 0))?;
            Ok((secret.count_ones(), trial.run().fast_output()?.cycles.total()))
        };
        let secrets = Vec::from_iter(chosen.into_iter().chain(drawn));
        Ok(Timing { runs: secrets.par_iter().map(run).collect::<Result<_, Error>>()? })
    }
}
