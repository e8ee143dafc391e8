//! Which vectors to make.

use std::collections::BTreeMap;

use cryptosim_catalog::Mode;
use cryptosim_ops::{Op, Steps, Structure, describe};
use cryptosim_reference::x25519;
use cryptosim_text::{refuse, require};
use cryptosim_vectors::{Extent, Generator, Hex, Key, Parameters, Progress, Set};

use crate::montgomery::{Core, Pinned};
use crate::{Observer, Result};

/// It holds all of generator 1's directed vectors, except on a toy curve.
const USUAL_COUNT: u64 = 256;

/// Which of an operation's vectors the user wants.
#[derive(Clone, Debug, Default)]
pub struct SetRequest {
    /// Whether the user asked for the newest generator by name, which rules out generator 1.
    pub deep: bool,
    /// The number of the generator. By default the newest.
    pub generator: Option<u32>,
    /// How many. By default all the directed ones, or 256 from generator 1.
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

/// A set that is yet to be constructed.
#[derive(Clone, Debug)]
pub struct Plan {
    /// What makes the vectors.
    pub generator: Generator,
    /// What they depend on.
    pub parameters: Parameters,
    /// Where they end.
    pub extent: Extent,
}

impl Plan {
    /// Constructs the directed vectors.
    pub fn construct(self, observer: &mut dyn Observer) -> Result<Set> {
        let mut show = |Progress { label, done, total }| match done {
            0 => observer.begin(label, total),
            _ => observer.advance(done),
        };
        let set = Set::new(self.generator, self.parameters, self.extent, &mut show);
        observer.end();
        Ok(set?)
    }
}

impl SetRequest {
    /// The generator and the extent that this request means for `parameters`.
    pub fn plan(&self, parameters: Parameters) -> Result<Plan> {
        let newest = Generator::NEWEST as u32;
        let numbered = |number| {
            let unknown = || {
                refuse!(
                    OutOfRange,
                    "generator",
                    "there is no generator {number}; choose ‹generator› from 1 to {newest}"
                )
            };
            Generator::numbered(number).ok_or_else(unknown)
        };
        let pinned = self.generator.map(numbered).transpose()?;
        require!(
            !self.deep || pinned != Some(Generator::V1),
            Inapplicable,
            "generator",
            "generator 1 has no deep vectors; leave out ‹deep› or ‹generator›"
        );
        let generator = pinned.unwrap_or(Generator::NEWEST);
        let is_counted = self.count.is_some() || generator == Generator::V1;
        Ok(Plan {
            generator,
            parameters,
            extent: if is_counted { Extent::Count } else { Extent::Directed },
        })
    }

    /// The parameters of these vectors of `op` for `core`.
    pub fn parameters(&self, op: Op, core: &Core) -> Result<Parameters> {
        let is_25519 = describe(op).structure == Structure::Curve25519;
        let implied = is_25519.then(|| Pinned::Modulus(x25519::prime()));
        let core = &Core { pinned: core.pinned.clone().or(implied), ..core.clone() };
        let sizes = core.sizes()?;
        // A manifest holds a private key only if its vectors do.
        let (key, curve) = match (&core.pinned, describe(op).structure) {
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
