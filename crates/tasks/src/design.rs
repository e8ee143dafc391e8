//! Which hardware to build.

use cryptosim_catalog::ecc::{Algorithm, Curve, Memory};
use cryptosim_catalog::spec::{Controller, Spec, USUAL_MULTIPLIERS, USUAL_WORD_BITS};
use cryptosim_catalog::{Design, host};
use cryptosim_reference::key::EcKey;
use cryptosim_text::{refuse, require};
use num_bigint::BigUint;

use crate::{Observer, Result, input};

/// K, unless the user or a modulus says otherwise.
pub const USUAL_BITS: usize = 1024;
/// The paper's prototype ran at 160 bits.
const USUAL_FIELD_BITS: usize = 160;

/// A design as the user names it.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct DesignRequest {
    pub arch: Option<String>,
    pub bits: Option<usize>,
    pub curve: Option<String>,
    pub s: Option<usize>,
    pub variant: Option<Controller>,
    pub radix: Option<usize>,
    pub window: Option<usize>,
    pub arrays: Option<usize>,
    pub multipliers: Option<usize>,
    pub memory: Option<Memory>,
    pub algorithm: Option<Algorithm>,
}

impl DesignRequest {
    /// K: what was asked for, or else what holds `modulus`.
    pub fn bits(&self, modulus: Option<&BigUint>) -> Result<usize> {
        modulus.map(host::check_modulus).transpose()?;
        Ok(self.bits.or(modulus.map(host::length)).unwrap_or(USUAL_BITS))
    }

    /// The design, if one was named. Of a system, its processor.
    pub fn spec(&self, observer: &mut dyn Observer) -> Result<Option<Spec>> {
        let Some(arch) = self.arch.as_deref() else { return Ok(None) };
        for (name, value) in
            [("radix", self.radix), ("window", self.window), ("arrays", self.arrays)]
        {
            require!(
                value.is_none() || arch == "systolic",
                Inapplicable,
                name,
                "‹{name}› is for ‹arch› systolic; use that, or leave the flag out"
            );
        }
        let spec = match arch {
            "carry-save" => Spec::CarrySave,
            "systolic" => Spec::Systolic {
                radix: self.radix.unwrap_or(2),
                window: self.window.unwrap_or(1),
                arrays: self.arrays.unwrap_or(1),
            },
            "ecc" => Spec::Ecc {
                multipliers: self.multipliers.unwrap_or(USUAL_MULTIPLIERS),
                memory: self.memory.unwrap_or_default(),
                algorithm: self.algorithm.unwrap_or_default(),
            },
            _ => Spec::Serial {
                variant: self.variant.unwrap_or(Controller::Saggese),
                s: self.s.unwrap_or(USUAL_WORD_BITS),
            },
        };
        if (self.s.is_some() || self.variant.is_some()) && !matches!(spec, Spec::Serial { .. }) {
            observer.note("‹s› and ‹variant› apply to the word-serial processor only");
        }
        if (self.multipliers.is_some() || self.algorithm.is_some() || self.memory.is_some())
            && !self.is_ecc()
        {
            observer.note("‹multipliers›, ‹algorithm› and ‹memory› apply to ‹arch› ecc only");
        }
        Ok(Some(spec))
    }

    /// Whether the design works on curves.
    pub fn is_ecc(&self) -> bool {
        self.arch.as_deref() == Some("ecc")
    }

    /// Whether [`Self::spec`] is only the processor inside a larger system.
    pub fn is_system(&self) -> bool {
        matches!(self.arch.as_deref(), Some("accelerator" | "engine"))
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
        let bits = self.bits.unwrap_or(USUAL_FIELD_BITS);
        let fitting = Curve::built_in().filter(|curve| curve.bits() <= bits);
        let usual = || fitting.min_by_key(|curve| bits - curve.bits()).cloned();
        let none = || {
            refuse!(
                Missing,
                "curve",
                "no built-in curve fits {bits} bits; give ‹curve› with a file"
            )
        };
        Ok(self.curve(key)?.or_else(usual).ok_or_else(none)?)
    }

    /// The exponentiator that holds `modulus`.
    pub fn build(&self, modulus: Option<&BigUint>, observer: &mut dyn Observer) -> Result<Design> {
        let spec = self
            .spec(observer)?
            .ok_or_else(|| refuse!(Missing, "arch", "choose a design with ‹arch›"))?;
        Ok(spec.build(self.bits(modulus)?)?)
    }
}
