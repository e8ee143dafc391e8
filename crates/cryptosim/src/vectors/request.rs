//! Asking for vectors.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use cryptosim_ops::scheme::{Hash, Nonce, Padding};
use cryptosim_ops::{Field, Op, Value, Values};
use cryptosim_tasks::input;
use cryptosim_tasks::montgomery::{Core, Pinned};
use cryptosim_tasks::vectors::{Plan, SetRequest};
use cryptosim_text::refuse;
use cryptosim_vectors::{Evaluator, Set, Sizes};
use num_bigint::BigUint;

use super::error::Error;
use super::vector::Vector;
use crate::ecc::Curve;

/// A core, its operation and the vectors that are wanted for it.
///
/// The methods mirror the flags of `cryptosim vectors`, and a request that names its
/// [generator](Self::with_generator) gives the same vectors in every release. Of a modulus, a key and
/// a curve, the last one given holds. Without any, each vector has a modulus or a key of its own.
#[derive(Clone)]
#[must_use]
pub struct Request {
    op: Op,
    core: Core,
    set: SetRequest,
}

impl Request {
    /// The vectors of `op`. An operation on points also needs [`Self::with_curve`].
    pub fn new(op: Op) -> Self {
        Self { op, core: Core::default(), set: SetRequest::default() }
    }

    /// K, the bits of the longest modulus. By default those of the given modulus, else 1024.
    pub fn with_bits(mut self, bits: usize) -> Self {
        self.core.bits = Some(bits);
        self
    }

    /// The width of the core's words, which the corners aim at. By default 32.
    pub fn with_word_bits(mut self, word_bits: usize) -> Self {
        self.core.word_bits = Some(word_bits);
        self
    }

    /// The Montgomery radix R is 2 to this power. By default K in whole words.
    pub fn with_r_bits(mut self, r_bits: usize) -> Self {
        self.core.r_bits = Some(r_bits);
        self
    }

    /// The bits of the longest exponent.
    pub fn with_exponent_bits(mut self, exponent_bits: usize) -> Self {
        self.set.exponent_bits = Some(exponent_bits);
        self
    }

    /// One modulus for every vector. It must be odd wherever Montgomery form is involved.
    pub fn with_modulus(mut self, modulus: BigUint) -> Self {
        self.core.pinned = Some(Pinned::Modulus(modulus));
        self
    }

    /// The RSA key in the file at `path`. [`Op::RsaCrt`] and [`Op::RsaVerify`] need a private one, and the other
    /// operations take its modulus.
    pub fn with_key(mut self, path: impl AsRef<Path>) -> Result<Self, Error> {
        self.core.pinned = Some(Pinned::Key(input::rsa_key(path.as_ref()).map_err(Error::new)?));
        Ok(self)
    }

    /// The curve of the points. An operation on numbers takes its p as the modulus.
    pub fn with_curve(mut self, curve: &Curve) -> Self {
        self.core.pinned = Some(Pinned::Curve(curve.clone()));
        self
    }

    /// The twisted Edwards curve of this `name`, such as `Ed25519`, or in the file of that name.
    pub fn with_edwards_curve(mut self, name: &str) -> Result<Self, Error> {
        let unknown = || Error::new(refuse!(Unusable, "curve", "{name:?} is no Edwards curve"));
        self.core.pinned =
            Some(Pinned::Edwards(input::edwards(name).map_err(Error::new)?.ok_or_else(unknown)?));
        Ok(self)
    }

    /// The operands are in two's complement of this width.
    pub fn with_signed_bits(mut self, signed_bits: usize) -> Self {
        self.set.signed_bits = Some(signed_bits);
        self
    }

    /// What made the digests. By default the shortest that holds the curve's order, and for RSA SHA-256.
    pub fn with_hash(mut self, hash: Hash) -> Self {
        self.set.hash = Some(hash);
        self
    }

    /// That of RSA signatures. By default PKCS #1 v1.5.
    pub fn with_padding(mut self, padding: Padding) -> Self {
        self.set.padding = Some(padding);
        self
    }

    /// Where the nonces of [`Op::EcdsaSign`] come from. By default each vector gives one.
    pub fn with_nonce(mut self, nonce: Nonce) -> Self {
        self.set.nonce = Some(nonce);
        self
    }

    /// The length of every message of Ed25519.
    pub fn with_message_bytes(mut self, message_bytes: usize) -> Self {
        self.set.message_bytes = Some(message_bytes);
        self
    }

    /// Names the default: the newest generator, which reaches the rare carries inside a multiplier.
    pub fn with_deep(mut self) -> Self {
        self.set.deep = true;
        self
    }

    /// Pins the generator: 1, 2 or 3. By default the newest, which a later release may change.
    pub fn with_generator(mut self, number: u32) -> Self {
        self.set.generator = Some(number);
        self
    }

    /// How many vectors. By default all the directed ones, or 256 from generator 1.
    pub fn with_count(mut self, count: u64) -> Self {
        self.set.count = Some(count);
        self
    }

    /// The seed of the moduli and operands. By default 1.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.set.seed = Some(seed);
        self
    }

    /// Keeps only vectors that have `tag`, or another tag that was given here.
    pub fn with_include(mut self, tag: &str) -> Self {
        self.set.include.push(tag.to_owned());
        self
    }

    /// Drops the vectors that have `tag`, such as `out-of-domain`.
    pub fn with_exclude(mut self, tag: &str) -> Self {
        self.set.exclude.push(tag.to_owned());
        self
    }

    /// Constructs the directed vectors, which aim at corners. Seeded random ones follow them.
    pub fn vectors(&self) -> Result<Vectors, Error> {
        let set = self.plan()?.construct(&mut ()).map_err(Error::new)?;
        Ok(Vectors { positions: 0..set.parameters().count, set })
    }

    /// Prepares for cases of your own. The count, the seed and the tags do not apply to them.
    pub fn oracle(&self) -> Result<Oracle, Error> {
        let Plan { generator, parameters, .. } = self.plan()?;
        let evaluator = Evaluator::new(generator, &parameters).map_err(Error::new)?;
        Ok(Oracle { evaluator, sizes: parameters.sizes() })
    }

    fn plan(&self) -> Result<Plan, Error> {
        let parameters = self.set.parameters(self.op, &self.core);
        parameters.and_then(|it| self.set.plan(it)).map_err(Error::new)
    }
}

/// Leaves out the key, which may be private.
impl fmt::Debug for Request {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Request").field("op", &self.op).finish_non_exhaustive()
    }
}

/// The vectors of a [`Request`], in order. Each random one is drawn when it is reached, so a set of
/// any length fits in memory, and [`Iterator::skip`] costs nothing.
pub struct Vectors {
    set: Set,
    positions: Range<u64>,
}

impl Iterator for Vectors {
    type Item = Result<Vector, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        let vector = self.set.get(self.positions.nth(skipped)?).map_err(Error::new);
        Some(vector.map(|vector| Vector::new(vector, self.set.parameters().sizes())))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }
}

impl fmt::Debug for Vectors {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Vectors").field("left", &self.positions).finish_non_exhaustive()
    }
}

/// Works out cases of your own, for the core of a [`Request`].
pub struct Oracle {
    evaluator: Evaluator,
    sizes: Sizes,
}

impl Oracle {
    /// The vector of these operands, with its answers and constants. It has no tags, and index 0.
    ///
    /// Each [`Op`] names its operands. Add [`Field::Modulus`] unless the request has a modulus, a
    /// key or a curve. A point at infinity is (0, 0) with [`Field::Infinity`] or
    /// [`Field::Infinity2`] set to 1. Operands out of range, or off the curve, are refused.
    pub fn evaluate(
        &self,
        operands: impl IntoIterator<Item = (Field, impl Into<BigUint>)>,
    ) -> Result<Vector, Error> {
        self.evaluate_with_bytes(operands, [])
    }

    /// The same, for an operation that also takes byte `strings`, such as a digest.
    pub fn evaluate_with_bytes<'a>(
        &self,
        numbers: impl IntoIterator<Item = (Field, impl Into<BigUint>)>,
        strings: impl IntoIterator<Item = (Field, &'a [u8])>,
    ) -> Result<Vector, Error> {
        let numbers = numbers.into_iter().map(|(field, it)| (field, Value::Number(it.into())));
        let mut values = Values::default();
        for (field, value) in
            numbers.chain(strings.into_iter().map(|(field, it)| (field, Value::Bytes(it.into()))))
        {
            if values.contains_key(&field) {
                return Err(Error::new(refuse!(Unusable, "operands", "{field} is given twice")));
            }
            values.set(field, value);
        }
        Ok(Vector::new(self.evaluator.evaluate(values).map_err(Error::new)?, self.sizes))
    }
}

impl fmt::Debug for Oracle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Oracle").field("sizes", &self.sizes).finish_non_exhaustive()
    }
}
