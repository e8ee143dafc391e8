//! Which vectors to make.

use std::collections::BTreeMap;

use cryptosim_catalog::Mode;
use cryptosim_reference::x25519;
use cryptosim_vectors::op::{self, Structure};
use cryptosim_vectors::{Hex, Key, Op, Parameters, Steps};

use crate::Result;
use crate::montgomery::{Core, Pinned};

/// It holds all the directed vectors, except on a toy curve.
const USUAL_COUNT: u64 = 256;

/// Which of an operation's vectors the user wants.
#[derive(Clone, Debug, Default)]
pub struct SetRequest {
    /// How many. By default 256.
    pub count: Option<u64>,
    /// The first index. By default 0.
    pub start: Option<u64>,
    /// By default 1.
    pub seed: Option<u64>,
    /// If there are any, a vector needs one of these tags.
    pub include: Vec<String>,
    /// A vector has none of these tags.
    pub exclude: Vec<String>,
    /// The longest exponent, and the H of every vector.
    pub exponent_bits: Option<usize>,
    /// Intermediate values to write.
    pub steps: Option<Steps>,
    /// How to run the design. By default `fast`.
    pub mode: Option<Mode>,
}

impl SetRequest {
    /// The parameters of these vectors of `op` for `core`.
    pub fn parameters(&self, op: Op, core: &Core) -> Result<Parameters> {
        let is_25519 = op::describe(op).structure == Structure::Curve25519;
        let implied = is_25519.then(|| Pinned::Modulus(x25519::prime()));
        let core = &Core { pinned: core.pinned.clone().or(implied), ..core.clone() };
        let sizes = core.sizes()?;
        // A manifest holds a private key only if its vectors do.
        let (key, curve) = match (&core.pinned, op::describe(op).structure) {
            (Some(Pinned::Key(key)), Structure::PrivateKey) => (Key::of(key), None),
            (Some(Pinned::Curve(curve)), Structure::Curve) => (None, Some(curve.into())),
            _ => (None, None),
        };
        let tags = |tags: &[String]| {
            tags.iter().map(|tag| tag.trim().to_lowercase().replace('_', "-")).collect()
        };
        Ok(Parameters {
            op,
            bits: sizes.bits,
            r_bits: sizes.r_bits,
            word_bits: sizes.word_bits,
            exponent_bits: self.exponent_bits,
            design: core.design,
            stepped: self.mode == Some(Mode::Step),
            modulus: core.modulus().cloned().map(Hex),
            key,
            curve,
            given: Vec::new(),
            cases: None,
            pinned: BTreeMap::new(),
            seed: self.seed.unwrap_or(1),
            start: self.start.unwrap_or(0),
            count: self.count.unwrap_or(USUAL_COUNT),
            include: tags(&self.include),
            exclude: tags(&self.exclude),
            steps: self.steps,
        })
    }
}
