//! Which hardware to build.

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use cryptosim_catalog::Design;
use cryptosim_catalog::ecc::{Algorithm, Curve, Memory};
use cryptosim_catalog::host;
use cryptosim_catalog::spec::{Controller, Spec, USUAL_MULTIPLIERS, USUAL_WORD_BITS};
use cryptosim_reference::key::EcKey;
use cryptosim_tasks::design::DesignRequest;
use num_bigint::BigUint;

use crate::console::note;
use crate::values::count;
use cryptosim_tasks::input;

pub(crate) const USUAL_BITS: usize = 1024;
/// The paper's prototype ran at 160 bits.
const USUAL_FIELD_BITS: usize = 160;

#[derive(Args)]
#[command(next_help_heading = "Design")]
pub(crate) struct DesignArgs {
    /// The architecture
    #[arg(long, ignore_case = true)]
    pub(crate) arch: Option<Arch>,
    /// Word size S of the word-serial processor, 4 to 1024 [default: 64]
    #[arg(long, value_name = "S", requires = "arch", value_parser = count::<usize>)]
    s: Option<usize>,
    /// Whose controller and clock table the word-serial processor uses [default: saggese]
    #[arg(long, requires = "arch", ignore_case = true)]
    variant: Option<VariantArg>,
    /// Modulus capacity K [default: the modulus's length, else 1024]
    #[arg(long, value_name = "K", value_parser = count::<usize>)]
    bits: Option<usize>,
    /// The systolic array's radix: 2, 4 or 16 [default: 2]
    #[arg(long, requires = "arch", value_parser = count::<usize>)]
    radix: Option<usize>,
    /// Its exponent bits for each multiplication, 1 to 6 [default: 1]
    #[arg(long, value_name = "BITS", requires = "arch", value_parser = count::<usize>)]
    window: Option<usize>,
    /// 2 for squaring and multiplying side by side [default: 1]
    #[arg(long, value_name = "N", requires = "arch", value_parser = count::<usize>)]
    arrays: Option<usize>,
    /// A built-in curve such as P-256, or a TOML file with p, a, b, gx, gy, n and h
    /// [default: the longest built-in one within --bits, else secp160r1]
    #[arg(long, value_name = "NAME|FILE")]
    curve: Option<String>,
    /// Multipliers of the elliptic-curve processor, 1 to 16 [default: 2]
    #[arg(long, value_name = "N", requires = "arch", value_parser = count::<usize>)]
    multipliers: Option<usize>,
    /// How it multiplies a point [default: lim-lee]
    #[arg(long, requires = "arch", ignore_case = true)]
    algorithm: Option<AlgorithmArg>,
    /// Where its operands live [default: distributed]
    #[arg(long, requires = "arch", ignore_case = true)]
    memory: Option<MemoryArg>,
}

#[derive(Clone, Copy, ValueEnum)]
enum AlgorithmArg {
    /// A comb with eight precomputed points
    #[value(aliases = ["limlee", "lim_lee", "comb"])]
    LimLee,
    /// The Montgomery ladder
    Ladder,
}

#[derive(Clone, Copy, ValueEnum)]
enum MemoryArg {
    /// A dual-port memory for each multiplier
    Distributed,
    /// One memory, and operand registers in each multiplier
    Central,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Arch {
    /// Word-serial RSA processor
    Serial,
    /// Carry-save bit-slice RSA processor
    CarrySave,
    /// Systolic RSA array
    Systolic,
    /// Elliptic-curve processor
    Ecc,
    /// Word-serial processor with key store, buffers and two clocks
    Accelerator,
    /// Many word-serial processors behind one controller
    Engine,
}

#[derive(Clone, Copy, ValueEnum)]
enum VariantArg {
    Saggese,
    Cilardo,
}

impl DesignArgs {
    pub(crate) fn request(&self) -> DesignRequest {
        DesignRequest {
            arch: self
                .arch
                .map(|arch| arch.to_possible_value().unwrap_or_default().get_name().to_owned()),
            bits: self.bits,
            curve: self.curve.clone(),
            s: self.s,
            variant: self.variant.map(|it| {
                if matches!(it, VariantArg::Cilardo) {
                    Controller::Cilardo
                } else {
                    Controller::Saggese
                }
            }),
            radix: self.radix,
            window: self.window,
            arrays: self.arrays,
            multipliers: self.multipliers,
            memory: self.memory.map(|it| {
                if matches!(it, MemoryArg::Central) { Memory::Central } else { Memory::Distributed }
            }),
            algorithm: self.algorithm.map(|it| {
                if matches!(it, AlgorithmArg::Ladder) {
                    Algorithm::Ladder
                } else {
                    Algorithm::LimLee
                }
            }),
        }
    }
}

impl DesignArgs {
    /// K: what was asked for, or else what holds `modulus`.
    pub(crate) fn bits(&self, modulus: Option<&BigUint>) -> Result<usize> {
        modulus.map(host::check_modulus).transpose()?;
        Ok(self.bits.or(modulus.map(host::length)).unwrap_or(USUAL_BITS))
    }

    pub(crate) fn spec(&self) -> Result<Option<Spec>> {
        let Some(arch) = self.arch else { return Ok(None) };
        let of_array =
            [("--radix", self.radix), ("--window", self.window), ("--arrays", self.arrays)];
        super::refuse(
            of_array.map(|(flag, value)| (flag, value.is_some() && arch != Arch::Systolic)),
            "--arch systolic; use that, or leave the flag out",
        )?;
        let variant = match self.variant {
            Some(VariantArg::Saggese) | None => Controller::Saggese,
            Some(VariantArg::Cilardo) => Controller::Cilardo,
        };
        let spec = match arch {
            Arch::Serial | Arch::Accelerator | Arch::Engine => {
                Spec::Serial { variant, s: self.s.unwrap_or(USUAL_WORD_BITS) }
            }
            Arch::CarrySave => Spec::CarrySave,
            Arch::Systolic => Spec::Systolic {
                radix: self.radix.unwrap_or(2),
                window: self.window.unwrap_or(1),
                arrays: self.arrays.unwrap_or(1),
            },
            Arch::Ecc => Spec::Ecc {
                multipliers: self.multipliers.unwrap_or(USUAL_MULTIPLIERS),
                memory: match self.memory {
                    Some(MemoryArg::Distributed) | None => Memory::Distributed,
                    Some(MemoryArg::Central) => Memory::Central,
                },
                algorithm: match self.algorithm {
                    Some(AlgorithmArg::LimLee) | None => Algorithm::LimLee,
                    Some(AlgorithmArg::Ladder) => Algorithm::Ladder,
                },
            },
        };
        if (self.s.is_some() || self.variant.is_some()) && !matches!(spec, Spec::Serial { .. }) {
            note("--s and --variant apply to the word-serial processor only");
        }
        if (self.multipliers.is_some() || self.algorithm.is_some() || self.memory.is_some())
            && !self.is_ecc()
        {
            note("--multipliers, --algorithm and --memory apply to --arch ecc only");
        }
        Ok(Some(spec))
    }

    pub(crate) fn is_ecc(&self) -> bool {
        matches!(self.arch, Some(Arch::Ecc))
    }

    /// Whether [`Self::spec`] is only the processor inside a larger system.
    pub(crate) fn is_system(&self) -> bool {
        matches!(self.arch, Some(Arch::Accelerator | Arch::Engine))
    }

    pub(crate) fn has_curve(&self) -> bool {
        self.curve.is_some()
    }

    /// The curve that was named, or else the `key`'s.
    pub(crate) fn curve(&self, key: Option<&EcKey>) -> Result<Option<Curve>> {
        let named = self.curve.as_deref().map(input::curve).transpose()?;
        if let (Some(named), Some(key)) = (&named, key) {
            ensure!(
                named.parameters() == key.curve.parameters(),
                "the key is on {}, not on {}; leave out --curve",
                key.curve.name(),
                named.name()
            );
        }
        Ok(named.or(key.map(|key| key.curve.clone())))
    }

    /// As [`Self::curve`], or else the longest built-in curve within `--bits`.
    pub(crate) fn curve_or_usual(&self, key: Option<&EcKey>) -> Result<Curve> {
        let bits = self.bits.unwrap_or(USUAL_FIELD_BITS);
        let fitting = Curve::built_in().filter(|curve| curve.bits() <= bits);
        let usual = || fitting.min_by_key(|curve| bits - curve.bits()).cloned();
        self.curve(key)?.or_else(usual).with_context(|| {
            format!("no built-in curve fits {bits} bits; give --curve with a file")
        })
    }

    pub(crate) fn build(&self, modulus: Option<&BigUint>) -> Result<Design> {
        Ok(self.spec()?.context("choose a design with --arch")?.build(self.bits(modulus)?)?)
    }
}
