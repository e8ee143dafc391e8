//! Which hardware to build.

use cryptosim_catalog::ecc::Curve;
use cryptosim_catalog::pka::{self, Purpose, Scheme};
use cryptosim_catalog::{Arch, Choice, Design, Operation, Parsed, host};
use cryptosim_ops::scheme::Hash;
use cryptosim_reference::key::EcKey;
use cryptosim_text::{refuse, require};
use num_bigint::BigUint;

use crate::flags::{Settings, arch, count};
use crate::job::KeyOp;
use crate::{Observer, Result, input};

/// K, unless the user or a modulus says otherwise.
pub const USUAL_BITS: usize = 1024;

const NO_DESIGN: &str = "choose a design with ‹arch›";

/// A design as the user names it.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Design")]
pub struct DesignRequest {
    /// The architecture
    #[arg(long, value_parser = arch())]
    pub arch: Option<Arch>,
    /// Modulus capacity K [default: the modulus's length, else 1024]
    #[arg(long, value_name = "K", value_parser = count::<usize>)]
    pub bits: Option<usize>,
    /// A built-in curve such as P-256, or a TOML file with p, a, b, gx, gy, n and h; as a modulus, 25519 too
    /// [default: the longest built-in one within --bits, else secp160r1; for pka, P-256]
    #[arg(long, value_name = "NAME|FILE")]
    pub curve: Option<String>,
    /// The design's own parameters.
    #[command(flatten)]
    pub parameters: Settings,
}

impl DesignRequest {
    /// K: what was asked for, or else what holds `modulus`.
    pub fn bits(&self, modulus: Option<&BigUint>) -> Result<usize> {
        modulus.map(host::check_modulus).transpose()?;
        Ok(self.bits.or(modulus.map(host::length)).unwrap_or(USUAL_BITS))
    }

    /// The same for a job with no secret exponent, where the user has left the choice open.
    pub fn for_public_exponents(&self) -> Self {
        let quicker = self.arch.iter().flat_map(|arch| arch.description().for_public_exponents);
        let mut request = self.clone();
        for setting in quicker {
            if self.parameters.0.iter().all(|(name, _)| *name != setting.parameter.name) {
                request.parameters.0.push((setting.parameter.name, setting.to_string()));
            }
        }
        request
    }

    /// The design, if one was named.
    pub fn choice(&self, observer: &mut dyn Observer) -> Result<Option<Choice>> {
        let Some(arch) = self.arch else {
            require!(self.parameters.0.is_empty(), Missing, "arch", "{NO_DESIGN}");
            return Ok(None);
        };
        let Parsed { choice, notes } = Choice::parse(arch, self.parameters.0.iter().cloned())?;
        notes.iter().for_each(|note| observer.note(note));
        Ok(Some(choice))
    }

    /// As [`Self::choice`], where a design is needed.
    pub fn required_choice(&self, observer: &mut dyn Observer) -> Result<Choice> {
        Ok(self.choice(observer)?.ok_or_else(|| refuse!(Missing, "arch", "{NO_DESIGN}"))?)
    }

    /// Whether the design works on curves.
    pub fn is_ecc(&self) -> bool {
        self.arch.is_some_and(|arch| arch.does(Operation::Points))
    }

    /// Whether it runs whole protocols on them.
    pub fn is_pka(&self) -> bool {
        self.arch.is_some_and(|arch| arch.does(Operation::Protocols))
    }

    /// What the signature engine is to do. A digest has these bytes, or else is the shortest that holds n.
    pub fn scheme(
        &self,
        op: Option<KeyOp>,
        key: Option<&EcKey>,
        digest_bytes: Option<usize>,
    ) -> Result<Scheme> {
        let name = self.curve.as_deref().filter(|name| key.is_none() && input::is_25519(name));
        let names_25519 = matches!(op, Some(KeyOp::X25519 | KeyOp::Ed25519Verify));
        require!(
            !names_25519 || name.is_some() || self.curve.is_none() && key.is_none(),
            Inapplicable,
            "op",
            "this ‹op› is on 25519; leave out ‹curve› and ‹key›, or use ‹op› ecdh or verify"
        );
        let curve =
            (name.is_none() && !names_25519).then(|| self.curve_or_usual(key)).transpose()?;
        let usual = match name.map(str::to_lowercase) {
            Some(name) if name.starts_with("ed") => KeyOp::Verify,
            Some(_) => KeyOp::Ecdh,
            None => KeyOp::Sign,
        };
        let purpose = match op.unwrap_or(usual) {
            KeyOp::Sign => Purpose::Sign,
            KeyOp::Verify | KeyOp::Ed25519Verify => Purpose::Verify,
            KeyOp::Ecdh | KeyOp::X25519 => Purpose::Agree,
            KeyOp::Encrypt | KeyOp::Decrypt => {
                let cure = "the signature engine takes ‹op› sign, verify or ecdh";
                return Err(refuse!(Inapplicable, "op", "{cure}").into());
            }
        };
        Ok(Scheme::new(purpose, curve, digest_bytes)?)
    }

    /// The signature engine of `choice` that does `op` on digests of `hash`.
    pub(crate) fn engine(
        &self,
        choice: Choice,
        op: Option<KeyOp>,
        hash: Option<Hash>,
    ) -> Result<pka::Design> {
        let scheme = self.scheme(op, None, hash.map(Hash::bytes))?;
        let takes_hash = hash.is_none() || scheme.digest_bytes().is_some();
        require!(
            takes_hash,
            Inapplicable,
            "hash",
            "{} takes no digest; leave out ‹hash›",
            scheme.name()
        );
        Ok(choice.build_pka(scheme, self.bits)?)
    }

    /// Whether the design is built around processors of another.
    pub fn is_system(&self) -> bool {
        self.arch.is_some_and(Arch::is_system)
    }

    /// The curve that was named, or else the `key`'s.
    pub fn curve(&self, key: Option<&EcKey>) -> Result<Option<Curve>> {
        let named = self.curve.as_deref().map(input::curve).transpose()?;
        if let (Some(named), Some(key)) = (&named, key) {
            require!(
                named.parameters() == key.curve.parameters(),
                Inapplicable,
                "curve",
                "the key is on {}, not on {}; leave out ‹curve›",
                key.curve.name(),
                named.name()
            );
        }
        Ok(named.or(key.map(|key| key.curve.clone())))
    }

    /// As [`Self::curve`], or else the longest built-in curve within the capacity asked for.
    pub fn curve_or_usual(&self, key: Option<&EcKey>) -> Result<Curve> {
        Ok(self
            .curve(key)?
            .map_or_else(|| self.arch.unwrap_or(Arch::Ecc).usual_curve(self.bits), Ok)?)
    }

    /// The exponentiator that holds `modulus`.
    pub fn build(&self, modulus: Option<&BigUint>, observer: &mut dyn Observer) -> Result<Design> {
        Ok(self.required_choice(observer)?.build(self.bits(modulus)?)?)
    }
}
