//! Which hardware to build.

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use cryptosim::{BigUint, Design};
use cryptosim_catalog::host;
use cryptosim_catalog::spec::{Controller, Spec};

use crate::console::note;
use crate::input::count;

const USUAL_BITS: usize = 1024;
const USUAL_WORD_BITS: usize = 64;

#[derive(Args)]
#[command(next_help_heading = "Design")]
pub(crate) struct DesignArgs {
    /// The architecture
    #[arg(long, ignore_case = true)]
    arch: Option<Arch>,
    /// Word size S of the word-serial processor, 4 to 1024 [default: 64]
    #[arg(long, value_name = "S", requires = "arch", value_parser = count::<usize>)]
    s: Option<usize>,
    /// Whose controller and clock table the word-serial processor uses [default: saggese]
    #[arg(long, requires = "arch", ignore_case = true)]
    variant: Option<VariantArg>,
    /// Modulus capacity K [default: the modulus's length, else 1024]
    #[arg(long, value_name = "K", value_parser = count::<usize>)]
    bits: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Arch {
    /// Word-serial RSA processor
    Serial,
    /// Carry-save bit-slice RSA processor
    CarrySave,
    /// Systolic RSA array
    Systolic,
}

#[derive(Clone, Copy, ValueEnum)]
enum VariantArg {
    Saggese,
    Cilardo,
}

impl DesignArgs {
    /// K: what was asked for, or else what holds `modulus`.
    pub(crate) fn bits(&self, modulus: Option<&BigUint>) -> Result<usize> {
        modulus.map(host::check_modulus).transpose()?;
        Ok(self.bits.or(modulus.map(host::length)).unwrap_or(USUAL_BITS))
    }

    pub(crate) fn spec(&self) -> Option<Spec> {
        let variant = match self.variant {
            Some(VariantArg::Saggese) | None => Controller::Saggese,
            Some(VariantArg::Cilardo) => Controller::Cilardo,
        };
        let spec = match self.arch? {
            Arch::Serial => {
                return Some(Spec::Serial { variant, s: self.s.unwrap_or(USUAL_WORD_BITS) });
            }
            Arch::CarrySave => Spec::CarrySave,
            Arch::Systolic => Spec::Systolic,
        };
        if self.s.is_some() || self.variant.is_some() {
            note("--s and --variant apply to the word-serial processor only");
        }
        Some(spec)
    }

    pub(crate) fn build(&self, modulus: Option<&BigUint>) -> Result<Design> {
        Ok(self.spec().context("choose a design with --arch")?.build(self.bits(modulus)?)?)
    }
}
