//! What a signature engine can be built to do, and the right answers.

use cryptosim_pka::program::{Coefficient, Protocol, Weierstrass};
use cryptosim_reference::curve::{Curve, Point};
use cryptosim_reference::prime::is_prime;
use cryptosim_reference::random::Random;
use cryptosim_reference::signature::{Hash, bytes, ecdsa, ed25519};
use cryptosim_reference::x25519::{self, ENCODED_BITS};
use cryptosim_text::{Refusal, refuse};
use num_bigint::BigUint;

use crate::Error;
use crate::number::length;

const VALID: &str = "valid";

/// What a key is used for, whatever its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To make a signature.
    Sign,
    /// To check one.
    Verify,
    /// To agree on a shared secret.
    Agree,
}

/// An operation on one curve.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// ECDSA's signature of a digest of this many bytes.
    Sign(Curve, usize),
    /// Its verification.
    Verify(Curve, usize),
    /// The x that a private key shares with a public one.
    Ecdh(Curve),
    /// The same by RFC 7748.
    X25519,
    /// The verification of RFC 8032.
    Ed25519Verify,
}

/// A number for each of [`Scheme::outputs`]. `valid` is 0 or 1, and after a refusal all are 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer(pub Vec<(&'static str, BigUint)>);

impl Answer {
    /// Whether the inputs passed every check; `None` if the scheme has none.
    pub fn is_valid(&self) -> Option<bool> {
        self.0.iter().find(|(name, _)| *name == VALID).map(|(_, valid)| valid.bit(0))
    }

    /// The other outputs.
    pub fn numbers(&self) -> impl Iterator<Item = &(&'static str, BigUint)> {
        self.0.iter().filter(|(name, _)| *name != VALID)
    }
}

impl Scheme {
    /// On `curve`, or else on Curve25519. A digest has these bytes, or else is the shortest that holds n.
    pub fn new(
        purpose: Purpose,
        curve: Option<Curve>,
        digest_bytes: Option<usize>,
    ) -> Result<Self, Refusal> {
        let usual = curve.as_ref().map_or(0, |it| Hash::holding(length(it.order())).bytes());
        Ok(match (purpose, curve) {
            (Purpose::Sign, Some(curve)) => Self::Sign(curve, digest_bytes.unwrap_or(usual)),
            (Purpose::Verify, Some(curve)) => Self::Verify(curve, digest_bytes.unwrap_or(usual)),
            (Purpose::Agree, Some(curve)) => Self::Ecdh(curve),
            (Purpose::Agree, None) => Self::X25519,
            (Purpose::Verify, None) => Self::Ed25519Verify,
            (Purpose::Sign, None) => {
                let cure =
                    "on 25519 the signature engine takes ‹op› verify or ecdh, and does not sign";
                return Err(refuse!(Inapplicable, "op", "{cure}"));
            }
        })
    }

    /// Its operation, as sets of vectors name it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Sign(..) => "ecdsa-sign",
            Self::Verify(..) => "ecdsa-verify",
            Self::Ecdh(_) => "ecdh",
            Self::X25519 => "x25519",
            Self::Ed25519Verify => "ed25519-verify",
        }
    }

    /// What its key is for.
    pub fn purpose(&self) -> Purpose {
        match self {
            Self::Sign(..) => Purpose::Sign,
            Self::Verify(..) | Self::Ed25519Verify => Purpose::Verify,
            Self::Ecdh(_) | Self::X25519 => Purpose::Agree,
        }
    }

    /// Its curve, unless that is over 2^255 − 19.
    pub fn curve(&self) -> Option<&Curve> {
        match self {
            Self::Sign(curve, _) | Self::Verify(curve, _) | Self::Ecdh(curve) => Some(curve),
            Self::X25519 | Self::Ed25519Verify => None,
        }
    }

    /// That of any curve.
    pub fn curve_name(&self) -> &str {
        let other = if *self == Self::X25519 { "Curve25519" } else { "Ed25519" };
        self.curve().map_or(other, Curve::name)
    }

    /// The field's prime.
    pub fn p(&self) -> &BigUint {
        self.curve().map_or(&ed25519::CURVE.p, Curve::p)
    }

    /// The numbers that the host writes. A byte string has its bits; the engine checks the others' range.
    pub fn inputs(&self) -> Vec<(&'static str, Option<usize>)> {
        let [scalar, nonce, x, y, r, s] =
            ["scalar", "nonce", "x", "y", "r", "s"].map(|it| (it, None));
        let encoded = |name| (name, Some(ENCODED_BITS));
        match *self {
            Self::Sign(_, bytes) => vec![scalar, nonce, ("digest", Some(8 * bytes))],
            Self::Verify(_, bytes) => vec![x, y, ("digest", Some(8 * bytes)), r, s],
            Self::Ecdh(_) => vec![scalar, x, y],
            Self::X25519 => vec![encoded("scalar"), encoded("u")],
            Self::Ed25519Verify => {
                let long = |name| (name, Some(2 * ENCODED_BITS));
                vec![encoded("public_key"), long("signature"), long("challenge")]
            }
        }
    }

    /// How many of those are secret. They come first.
    pub fn secrets(&self) -> usize {
        self.inputs().iter().filter(|(name, _)| ["scalar", "nonce"].contains(name)).count()
    }

    /// The length of its digests, if it takes any.
    pub fn digest_bytes(&self) -> Option<usize> {
        match *self {
            Self::Sign(_, bytes) | Self::Verify(_, bytes) => Some(bytes),
            Self::Ecdh(_) | Self::X25519 | Self::Ed25519Verify => None,
        }
    }

    /// The numbers that the host reads.
    pub fn outputs(&self) -> &'static [&'static str] {
        match self {
            Self::Sign(..) => &[VALID, "r", "s"],
            Self::Verify(..) | Self::Ed25519Verify => &[VALID],
            Self::Ecdh(_) => &[VALID, "result_x"],
            Self::X25519 => &["result"],
        }
    }

    /// The inputs of an Ed25519 verification. This hash is all that a host works out.
    pub fn ed25519_inputs(key: &[u8], message: &[u8], signature: &[u8]) -> [BigUint; 3] {
        let challenge = ed25519::challenge(key, message, signature);
        [key, signature, &challenge].map(BigUint::from_bytes_le)
    }

    /// The inputs of a valid job. A toy curve may have no signature, and its job is then refused.
    pub fn seeded(&self, seed: u64) -> Vec<BigUint> {
        let mut random = Random::new(seed, "protocol", 0);
        let mut scalar = |curve: &Curve| random.below(&(curve.order() - 1u32)) + 1u32;
        let public = |curve: &Curve, scalar: &BigUint| {
            Vec::from(coordinates(&curve.multiply(scalar, curve.generator())))
        };
        let drawn = |purpose, bits| Random::new(seed, purpose, 0).bits(bits);
        match self {
            Self::Sign(curve, count) | Self::Verify(curve, count) => {
                let (key, digest) = (scalar(curve), drawn("digest", 8 * count));
                let string = bytes(&digest, *count);
                let nonce = ecdsa::deterministic_nonce(curve, &key, &string);
                if let Self::Sign(..) = self {
                    return vec![key, nonce, digest];
                }
                let signature = ecdsa::sign(curve, [&key, &nonce], &string).unwrap_or_default();
                [public(curve, &key), vec![digest], signature.into()].concat()
            }
            Self::Ecdh(curve) => [vec![scalar(curve)], public(curve, &scalar(curve))].concat(),
            Self::X25519 => {
                let peer = x25519::x25519(&drawn("peer", ENCODED_BITS), &x25519::BASE_POINT.into());
                vec![drawn("scalar", ENCODED_BITS), peer]
            }
            Self::Ed25519Verify => {
                let [key, message] = ["key", "message"]
                    .map(|purpose| bytes(&drawn(purpose, ENCODED_BITS), ed25519::BYTES));
                let [key, signature] = ed25519::sign(&key, &message);
                Self::ed25519_inputs(&key, &message, &signature).into()
            }
        }
    }

    /// What `inputs` come to in num-bigint.
    pub fn expected(&self, inputs: &[BigUint]) -> Answer {
        let at = |place: usize| &inputs[place];
        let numbers = match self {
            Self::Sign(curve, count) => {
                ecdsa::sign(curve, [at(0), at(1)], &bytes(at(2), *count)).ok().map(Vec::from)
            }
            Self::Verify(curve, count) => {
                let work =
                    ecdsa::recompute(curve, [at(0), at(1)], &bytes(at(2), *count), [at(3), at(4)]);
                work.is_ok_and(|it| it.flaw(curve, at(3)).is_none()).then(Vec::new)
            }
            Self::Ecdh(curve) => ecdsa::checked_pair(curve, at(0), [at(1), at(2)])
                .ok()
                .map(|key| coordinates(&curve.multiply(at(0), &key))[..1].to_vec()),
            Self::X25519 => return Answer(vec![("result", x25519::x25519(at(0), at(1)))]),
            Self::Ed25519Verify => {
                let parts = [at(0), at(1), &(at(1) >> ENCODED_BITS)];
                let [key, r, s] = parts.map(ed25519::encode_number);
                let verdict = ed25519::verify_hashed(&key, at(2).clone(), &[r, s].concat());
                verdict.flaws.is_empty().then(Vec::new)
            }
        };
        let valid = BigUint::from(numbers.is_some());
        let numbers = numbers.into_iter().flatten().chain(std::iter::repeat(BigUint::ZERO));
        Answer(self.outputs().iter().copied().zip([valid].into_iter().chain(numbers)).collect())
    }

    pub(super) fn protocol(&self) -> Result<Protocol, Error> {
        Ok(match self {
            Self::Sign(curve, bytes) => Protocol::Sign(traits(curve)?, 8 * bytes),
            Self::Verify(curve, bytes) => Protocol::Verify(traits(curve)?, 8 * bytes),
            Self::Ecdh(curve) => Protocol::Ecdh(traits(curve)?),
            Self::X25519 => Protocol::X25519,
            Self::Ed25519Verify => Protocol::Ed25519Verify,
        })
    }
}

/// Infinity is (0, 0).
fn coordinates(point: &Point) -> [BigUint; 2] {
    point.coordinates().map(|(x, y)| [x.clone(), y.clone()]).unwrap_or_default()
}

fn traits(curve: &Curve) -> Result<Weierstrass, Error> {
    let (p, n) = (curve.p(), curve.order());
    if !n.bit(0) || !is_prime(n) {
        return Err(Error::Order);
    }
    let a = match curve.a() {
        a if a + 3u32 == *p => Coefficient::MinusThree,
        a if a.bits() == 0 => Coefficient::Zero,
        _ => Coefficient::General,
    };
    Ok(Weierstrass {
        field_bits: curve.bits(),
        order_bits: length(n),
        a,
        has_cofactor: curve.cofactor().bits() > 1,
        is_order_large: *p <= n * 2u32,
    })
}
