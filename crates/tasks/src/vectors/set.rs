//! Which vectors to make.

use std::collections::BTreeMap;

use clap::builder::{PossibleValue as Word, TypedValueParser};
use cryptosim_catalog::Mode;
use cryptosim_ops::scheme::{Hash, Nonce, Padding};
use cryptosim_ops::{Op, Steps, Structure, Width, describe};
use cryptosim_reference::x25519;
use cryptosim_text::{refuse, require};
use cryptosim_vectors::{Extent, Generator, Hex, Key, Parameters, Progress, Set};

use crate::flags::{choice, count, hash, mode};
use crate::montgomery::{Core, Pinned};
use crate::{Observer, Result};

/// It holds all of generator 1's directed vectors, except on a toy curve.
const USUAL_COUNT: u64 = 256;

/// The shortest RSA key that is still in use for signatures.
const USUAL_KEY_BITS: usize = 2048;

/// Which of an operation's vectors the user wants.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Set")]
pub struct SetRequest {
    /// Use the newest generator, which reaches the rare carries inside a multiplier. It is the default
    #[arg(long)]
    pub deep: bool,
    /// Pin the generator, for the same bytes in every release [default: the newest]
    #[arg(long, value_name = "1|2|3", value_parser = count::<u32>)]
    pub generator: Option<u32>,
    /// How many vectors [default: all the directed ones; 256 from generator 1]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    pub count: Option<u64>,
    /// The first index; disjoint ranges make disjoint shards [default: 0]
    #[arg(long, value_name = "INDEX", value_parser = count::<u64>)]
    pub start: Option<u64>,
    /// The seed [default: 1]
    #[arg(long, value_parser = count::<u64>)]
    pub seed: Option<u64>,
    /// Keep only vectors with one of these tags
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    pub include: Vec<String>,
    /// Drop vectors with any of these tags, such as out-of-domain
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    pub exclude: Vec<String>,
    /// The longest exponent, and the H of every vector [default: each exponent's own]
    #[arg(long, value_name = "H", value_parser = count::<usize>)]
    pub exponent_bits: Option<usize>,
    /// The operands are numbers in two's complement of this width
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub signed_bits: Option<usize>,
    /// What made the digests [default: the shortest that holds the curve's order]
    #[arg(long, ignore_case = true, value_parser = hash())]
    pub hash: Option<Hash>,
    /// That of RSA signatures [default: pkcs1]
    #[arg(long, ignore_case = true, value_parser = padding())]
    pub padding: Option<Padding>,
    /// Where the nonces of ecdsa-sign come from [default: given]
    #[arg(long, value_name = "SOURCE", ignore_case = true, value_parser = nonce())]
    pub nonce: Option<Nonce>,
    /// Every message of Ed25519 has this length [default: 0 to 192]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub message_bytes: Option<usize>,
    /// Also write the value after every product, or after every loop iteration too
    #[arg(long, value_name = "PER", ignore_case = true, value_parser = steps())]
    pub steps: Option<Steps>,
    /// How to run the design [default: fast]
    #[arg(long, ignore_case = true, value_parser = mode())]
    pub mode: Option<Mode>,
}

fn padding() -> impl TypedValueParser<Value = Padding> {
    choice([
        (Padding::Pkcs1, Word::new("pkcs1").alias("pkcs1v1.5")),
        (Padding::Pss, Word::new("pss")),
    ])
}

fn nonce() -> impl TypedValueParser<Value = Nonce> {
    choice([
        (Nonce::Given, Word::new("given").help("Each vector has one")),
        (
            Nonce::Own,
            Word::new("own").help("The core draws them, and any valid signature is right"),
        ),
        (Nonce::Rfc6979, Word::new("rfc6979").help("They follow from the key and the digest")),
    ])
}

fn steps() -> impl TypedValueParser<Value = Steps> {
    choice([
        (Steps::Product, Word::new("product").alias("products")),
        (Steps::Iteration, Word::new("iteration").alias("iterations")),
    ])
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
    /// Whether the user has left its end open, so that drawn vectors may follow the directed ones.
    pub(crate) fn is_open(&self) -> bool {
        self.extent == Extent::Directed
            && self.parameters.cases.is_none()
            && self.parameters.include.is_empty()
    }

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
        let bits =
            core.bits.or((op == Op::RsaVerify && core.pinned.is_none()).then_some(USUAL_KEY_BITS));
        let core = &Core { pinned: core.pinned.clone().or(implied), bits, ..core.clone() };
        let sizes = core.sizes()?;
        // A manifest holds a private key only if its vectors do.
        let (key, curve) = match (&core.pinned, describe(op).structure) {
            (Some(Pinned::Key(key)), Structure::PrivateKey) => (Key::of(key), None),
            (Some(Pinned::Key(key)), _) if op == Op::RsaVerify => (Key::of(key), None),
            (Some(Pinned::Curve(curve)), Structure::Curve) => (None, Some(curve.into())),
            (Some(Pinned::Edwards(curve)), Structure::Curve) => (None, Some(curve.into())),
            _ => (None, None),
        };
        let tags = |tags: &[String]| {
            tags.iter().map(|tag| tag.trim().to_lowercase().replace('_', "-")).collect()
        };
        let mut parameters = Parameters {
            op,
            bits: sizes.bits,
            r_bits: sizes.r_bits,
            word_bits: sizes.word_bits,
            exponent_bits: self.exponent_bits,
            signed_bits: self.signed_bits,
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
            hash: self.hash,
            padding: self.padding,
            nonce: self.nonce,
            message_bytes: self.message_bytes,
        };
        parameters.hash =
            self.hash.or(describe(op).has_width(Width::Digest).then(|| parameters.hash()));
        Ok(parameters)
    }
}
