//! Which hardware to build.

use anyhow::Result;
use clap::{Args, ValueEnum};
use cryptosim::{Design, Variant};

use crate::input::count;

#[derive(Args)]
#[command(next_help_heading = "Design")]
pub(crate) struct DesignArgs {
    /// The architecture
    #[arg(long, ignore_case = true)]
    arch: Arch,
    /// Word size S of the word-serial processor, 4 to 1024
    #[arg(long, value_name = "S", default_value = "64", value_parser = count::<usize>)]
    s: usize,
    /// Whose controller and clock table the word-serial processor uses
    #[arg(long, default_value = "saggese", ignore_case = true)]
    variant: VariantArg,
    /// Modulus capacity K [default: the modulus's length, or 1024 for a seeded key]
    #[arg(long, value_name = "K", value_parser = count::<usize>)]
    bits: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Arch {
    /// Word-serial RSA processor
    Serial,
}

#[derive(Clone, Copy, ValueEnum)]
enum VariantArg {
    Saggese,
    Cilardo,
}

impl DesignArgs {
    /// The design, with K = `default_bits` unless `--bits` was given.
    pub(crate) fn build(&self, default_bits: usize) -> Result<Design> {
        let bits = self.bits.unwrap_or(default_bits);
        let variant = match self.variant {
            VariantArg::Saggese => Variant::Saggese,
            VariantArg::Cilardo => Variant::Cilardo,
        };
        Ok(match self.arch {
            Arch::Serial => Design::serial(bits, self.s, variant)?,
        })
    }
}
