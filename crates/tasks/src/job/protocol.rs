//! What the signature engine is to sign, verify or agree on.

use cryptosim_catalog::pka::{Loaded, Scheme};
use cryptosim_ops::scheme::Hash;
use cryptosim_ops::{Kind, Value, is_secret};
use cryptosim_reference::curve::Point;
use cryptosim_reference::key::EcKey;
use cryptosim_reference::signature::{bytes, ecdsa, ed25519};
use cryptosim_text::{refuse, require};
use num_bigint::BigUint;

use super::PointRequest;
use super::request::{JobRequest, only_for};
use crate::design::DesignRequest;
use crate::flags::hash;
use crate::{Observer, Result, input};

/// The operands that only a signature has. Byte strings are in hexadecimal, in wire order.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Job on the signature engine, or of an RSA verifier on a bus")]
pub struct SignatureRequest {
    /// The digest to sign or verify, in hexadecimal [default: from the seed]
    #[arg(long, value_name = "BYTES", conflicts_with_all = ["message", "hash"])]
    pub digest: Option<String>,
    /// Or a file that the host hashes
    #[arg(long, value_name = "FILE")]
    pub message: Option<std::path::PathBuf>,
    /// Its hash [default: the shortest that holds the curve's n]
    #[arg(long, ignore_case = true, value_parser = hash())]
    pub hash: Option<Hash>,
    /// The nonce of a signature [default: that of RFC 6979]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    pub nonce: Option<String>,
    /// The signature to verify: R,S; for Ed25519 its 64 bytes; for RSA a number [default: a valid job from the seed]
    #[arg(long, value_name = "R,S", allow_hyphen_values = true)]
    pub signature: Option<String>,
}

/// One job of the engine.
pub(crate) struct Protocol {
    pub(crate) loaded: Loaded,
    /// Whether the user gave a scalar or a nonce.
    pub(crate) is_given: bool,
    /// Whether that is a private key, or long enough for one.
    pub(crate) is_secret: bool,
    /// Whether the seed chose any input.
    pub(crate) is_seeded: bool,
}

/// The user's part of a job, with its files read.
struct Given<'a> {
    request: &'a SignatureRequest,
    scalar: Option<BigUint>,
    point: Option<&'a str>,
    key: Option<EcKey>,
    message: Option<Vec<u8>>,
    digest: Option<Vec<u8>>,
}

impl SignatureRequest {
    pub(crate) fn given(&self) -> [(&'static str, bool); 5] {
        [
            ("digest", self.digest.is_some()),
            ("message", self.message.is_some()),
            ("hash", self.hash.is_some()),
            ("nonce", self.nonce.is_some()),
            ("signature", self.signature.is_some()),
        ]
    }

    /// The digest that an RSA verifier is given, and its hash.
    pub(crate) fn rsa_digest(&self, seed: u64) -> Result<(Vec<u8>, Hash)> {
        let hash = self.hash.unwrap_or(Hash::Sha256);
        let digest = match (&self.digest, &self.message) {
            (Some(text), _) => byte_string("digest", text, 1..=64)?,
            (None, Some(path)) => hash.digest(&input::bytes(path)?),
            (None, None) => hash.digest(&seed.to_be_bytes()),
        };
        let hash = Hash::holding(8 * digest.len());
        require!(
            hash.bytes() == digest.len(),
            OutOfRange,
            "digest",
            "for RSA, ‹digest› has 32, 48 or 64 bytes"
        );
        Ok((digest, hash))
    }

    pub(crate) fn plan(
        &self,
        design: &DesignRequest,
        job: &JobRequest,
        point: &PointRequest,
        observer: &mut dyn Observer,
    ) -> Result<Protocol> {
        only_for("the RSA designs", job.given_for_rsa().into_iter().filter(|it| it.0 != "op"))?;
        require!(
            job.key.is_none() || !design.curve.as_deref().is_some_and(input::is_25519),
            Inapplicable,
            "key",
            "on 25519 no ‹key› file is read; give ‹point› or ‹scalar›. An Ed25519 key is the last 32 bytes of its public key in DER"
        );
        let given = Given {
            request: self,
            scalar: point.scalar.as_deref().map(|it| input::number("scalar", it)).transpose()?,
            point: point.point.as_deref(),
            key: job.key.as_deref().map(input::ec_key).transpose()?,
            message: self.message.as_deref().map(input::bytes).transpose()?,
            digest: self
                .digest
                .as_deref()
                .map(|it| byte_string("digest", it, 1..=64))
                .transpose()?,
        };
        let digest_bytes = given.digest.as_ref().map(Vec::len).or(self.hash.map(Hash::bytes));
        let scheme = design.scheme(job.op, given.key.as_ref(), digest_bytes)?;
        let taken = match scheme {
            Scheme::Sign(..) => "scalar digest message hash nonce",
            Scheme::Verify(..) => "point digest message hash signature",
            Scheme::Ecdh(_) | Scheme::X25519 => "scalar point",
            Scheme::Ed25519Verify => "point message signature",
        };
        let mut flags = self.given().into_iter().chain(point.given());
        if let Some((name, _)) = flags.find(|&(name, is_given)| is_given && !taken.contains(name)) {
            let op = scheme.name();
            return Err(refuse!(
                Inapplicable,
                name,
                "{op} takes no ‹{name}›; leave it out, or check ‹op›"
            )
            .into());
        }
        given.check_use(&scheme)?;
        let own = given.inputs(&scheme)?;
        let is_seeded =
            own.iter().enumerate().any(|(place, it)| it.is_none() && !is_nonce(&scheme, place));
        let seeded =
            if is_seeded { scheme.seeded(job.seed()) } else { vec![BigUint::ZERO; own.len()] };
        let mut inputs =
            Vec::from_iter(own.iter().zip(seeded).map(|(own, it)| own.clone().unwrap_or(it)));
        // A nonce from the seed would let anyone work the key out from the signature.
        if let (Scheme::Sign(curve, count), None) = (&scheme, &self.nonce) {
            inputs[1] = ecdsa::deterministic_nonce(curve, &inputs[0], &bytes(&inputs[2], *count));
        }
        let secrets = || own[..scheme.secrets()].iter().flatten();
        let (is_given, has_key) =
            (secrets().next().is_some(), given.scalar.is_none() && own[0].is_some());
        Ok(Protocol {
            is_given,
            is_secret: is_given && (has_key || secrets().any(is_secret)),
            is_seeded,
            loaded: design
                .required_choice(observer)?
                .build_pka(scheme, design.bits)?
                .load(inputs)?,
        })
    }
}

fn is_nonce(scheme: &Scheme, place: usize) -> bool {
    scheme.inputs()[place].0 == "nonce"
}

impl Given<'_> {
    /// Refuses a key that the flags leave no part, and a nonce that would show a secret or be shown.
    fn check_use(&self, scheme: &Scheme) -> Result<()> {
        let is_private = self.key.as_ref().is_some_and(|key| key.private.is_some());
        let [lends_scalar, lends_point] =
            [is_private && self.scalar.is_none(), self.point.is_none()];
        let is_used = match scheme {
            Scheme::Sign(..) => self.scalar.is_none(),
            Scheme::Verify(..) => lends_point,
            Scheme::Ecdh(_) | Scheme::X25519 | Scheme::Ed25519Verify => lends_scalar || lends_point,
        };
        require!(
            self.key.is_none() || is_used,
            Inapplicable,
            "key",
            "‹scalar› or ‹point› takes the place of ‹key›; leave one out"
        );
        let Some(nonce) = &self.request.nonce else { return Ok(()) };
        let has_secret = is_private || self.scalar.as_ref().is_some_and(is_secret);
        require!(
            is_secret(&input::number("nonce", nonce)?) == has_secret,
            Inapplicable,
            "nonce",
            "a signature gives its key away to whoever knows its nonce, and the reverse; with a secret of yours as one, give a secret as the other, or leave out ‹nonce›"
        );
        Ok(())
    }

    /// Each of the scheme's inputs that the user has given.
    fn inputs(&self, scheme: &Scheme) -> Result<Vec<Option<BigUint>>> {
        let private = self.key.as_ref().and_then(|key| key.private.clone());
        let scalar = self.scalar.clone().or(private.clone());
        let digest = scheme.digest_bytes().and_then(|count| {
            let hashed = self.message.as_ref().map(|it| Hash::holding(8 * count).digest(it));
            self.digest.clone().or(hashed).map(|it| BigUint::from_bytes_be(&it))
        });
        let number = |name, text: Option<&str>| text.map(|it| input::number(name, it)).transpose();
        Ok(match scheme {
            Scheme::Sign(..) => {
                let has_secret = self.key.is_none() || scalar.is_some();
                require!(has_secret, Unusable, "key", "‹key› is a public key, which cannot sign");
                vec![scalar, number("nonce", self.request.nonce.as_deref())?, digest]
            }
            Scheme::Verify(curve, _) => {
                let [x, y] = self.public(curve.generator(), true)?;
                let [r, s] = self.signature()?;
                all_or_none(vec![x, y, digest, r, s])?
            }
            Scheme::Ecdh(curve) => {
                // With a scalar of its own, a key lends its public point.
                let [x, y] =
                    self.public(curve.generator(), private.is_none() || self.scalar.is_some())?;
                vec![scalar, x, y]
            }
            Scheme::X25519 => vec![scalar, number("point", self.point)?],
            Scheme::Ed25519Verify => {
                let string = |name, text: Option<&str>, count| {
                    text.map(|it| byte_string(name, it, count..=count)).transpose()
                };
                let key = string("point", self.point, ed25519::BYTES)?;
                let signature =
                    string("signature", self.request.signature.as_deref(), 2 * ed25519::BYTES)?;
                match &all_or_none(vec![key, self.message.clone(), signature])?[..] {
                    [Some(key), Some(message), Some(signature)] => {
                        Scheme::ed25519_inputs(key, message, signature).map(Some).into()
                    }
                    _ => vec![None; 3],
                }
            }
        })
    }

    /// The x and y of ‹point›, or else of the key if that `lends` its point. The engine checks them.
    fn public(&self, generator: &Point, lends: bool) -> Result<[Option<BigUint>; 2]> {
        let own = self.point.map(|text| input::any_point(generator, text)).transpose()?;
        Ok(match own.or(self.key.as_ref().filter(|_| lends).map(|key| key.public.clone())) {
            Some(Point::Affine(x, y)) => [x, y].map(Some),
            Some(Point::Infinity) => [BigUint::ZERO; 2].map(Some),
            None => [None, None],
        })
    }

    fn signature(&self) -> Result<[Option<BigUint>; 2]> {
        let Some(text) = &self.request.signature else { return Ok([None, None]) };
        let no_pair = || refuse!(Unusable, "signature", "write ‹signature› as two numbers, R,S");
        let (r, s) = text.split_once(',').ok_or_else(no_pair)?;
        Ok([input::number("signature", r.trim())?, input::number("signature", s.trim())?].map(Some))
    }
}

/// A seeded signature fits no key or message of the user's.
fn all_or_none<T>(parts: Vec<Option<T>>) -> Result<Vec<Option<T>>> {
    require!(
        parts.iter().all(Option::is_some) || parts.iter().all(Option::is_none),
        Missing,
        "signature",
        "to verify, give a ‹signature›, its public key as ‹key› or ‹point›, and its ‹message› or ‹digest›"
    );
    Ok(parts)
}

fn byte_string(
    name: &'static str,
    text: &str,
    lengths: std::ops::RangeInclusive<usize>,
) -> Result<Vec<u8>> {
    match Value::from_hex(Kind::Bytes, &input::plain_digits(text)) {
        Some(Value::Bytes(bytes)) if lengths.contains(&bytes.len()) => Ok(bytes),
        _ => {
            let most = if lengths.start() < lengths.end() { "up to " } else { "" };
            let cure =
                format!("{most}{} bytes, with two hexadecimal digits for each", lengths.end());
            Err(refuse!(Unusable, name, "write ‹{name}› as {cure}").into())
        }
    }
}
