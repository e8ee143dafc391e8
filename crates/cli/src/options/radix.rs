//! The modulus, word and R of a Montgomery core: ours or anyone's.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use cryptosim_catalog::ecc::Curve;
use cryptosim_catalog::spec::Spec;
use cryptosim_reference::rsa::RsaKey;
use num_bigint::BigUint;

use super::DesignArgs;
use crate::values::count;
use cryptosim_tasks::input;

const USUAL_WORD_BITS: usize = 32;

#[derive(Args)]
#[command(next_help_heading = "Core")]
pub(crate) struct RadixArgs {
    /// Use this odd modulus
    #[arg(long, value_name = "N", conflicts_with_all = ["key", "curve"], allow_negative_numbers = true)]
    modulus: Option<String>,
    /// Use this RSA key's modulus, or for points this key's curve
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The core's word width [default: the design's, else 32]
    #[arg(long, value_name = "W", value_parser = count::<usize>)]
    word_bits: Option<usize>,
    /// R is 2 to this power [default: the design's, else K in whole words]
    #[arg(long, value_name = "BITS", value_parser = count::<usize>)]
    r_bits: Option<usize>,
    #[command(flatten)]
    design: DesignArgs,
}

/// The flags with their defaults filled in, and checked against each other.
pub(crate) struct Radix {
    pub(crate) modulus: Option<BigUint>,
    pub(crate) key: Option<RsaKey>,
    pub(crate) curve: Option<Curve>,
    pub(crate) spec: Option<Spec>,
    pub(crate) bits: usize,
    pub(crate) word_bits: usize,
    pub(crate) r_bits: usize,
}

impl RadixArgs {
    /// Without `has_points`, a curve lends only its p.
    pub(crate) fn resolve(&self, has_points: bool) -> Result<Radix> {
        ensure!(
            !self.design.is_system(),
            "a system adds only transfers to its processor; use --arch serial"
        );
        let (key, curve) = if has_points || self.design.has_curve() {
            ensure!(
                self.modulus.is_none(),
                "points need a whole curve; give --curve in place of --modulus"
            );
            let key = self.key.as_deref().map(input::ec_key).transpose()?;
            (None, Some(self.design.curve_or_usual(key.as_ref())?))
        } else {
            (self.key.as_deref().map(input::rsa_key).transpose()?, None)
        };
        let modulus =
            self.modulus.as_deref().map(|text| input::number("modulus", text)).transpose()?;
        let modulus = modulus
            .or(key.as_ref().map(|key| key.modulus.clone()))
            .or(curve.as_ref().map(|curve| curve.p().clone()));
        let (spec, bits) = (self.design.spec()?, self.design.bits(modulus.as_ref())?);
        let word_bits =
            self.word_bits.or(spec.and_then(Spec::word_bits)).unwrap_or(USUAL_WORD_BITS);
        let own = spec.map(|spec| spec.r_bits(bits)).transpose()?;
        let whole_words = bits.checked_next_multiple_of(word_bits).unwrap_or(bits);
        let r_bits = own.or(self.r_bits).unwrap_or(whole_words);
        ensure!(
            self.r_bits.is_none_or(|given| given == r_bits),
            "this design has R = 2^{r_bits}; leave out --r-bits, or --arch"
        );
        cryptosim_vectors::check_sizes(bits, r_bits, word_bits, modulus.as_ref())?;
        Ok(Radix { modulus, key, curve, spec, bits, word_bits, r_bits })
    }
}
