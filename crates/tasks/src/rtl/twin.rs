//! A twin, made into one design.

use cryptosim_catalog::{Arch, Choice};
use cryptosim_ops::Op;
use cryptosim_text::{Refusal, refuse, require};
use cryptosim_twins::Twin;

use crate::Result;
use crate::design::DesignRequest;
use crate::vectors::SetRequest;

pub(crate) const CORE_FILE: &str = "core.toml";

/// A twin whose defaults are one design, with what tests it.
pub(crate) struct SizedTwin {
    pub(crate) files: &'static Twin,
    /// Each file's name and text, the top's first.
    pub(crate) sources: Vec<(&'static str, String)>,
    pub(super) op: Op,
    /// The vectors that its bench takes.
    pub(super) vectors: SetRequest,
    pub(super) bench_name: &'static str,
    pub(super) bench: String,
    /// The core file, and any file that it names beside the sources.
    pub(crate) for_test: Vec<(&'static str, String)>,
}

impl SizedTwin {
    /// That of the `choice` which was made from `design`. Its vectors have exponents of these bits.
    pub(crate) fn of(
        design: &DesignRequest,
        choice: Choice,
        exponent_bits: Option<usize>,
    ) -> Result<Self> {
        if !design.is_ecc() {
            require!(design.curve.is_none(), Inapplicable, "curve", "‹curve› is for ‹arch› ecc");
            return Self::exponentiator(choice, design.bits(None)?, exponent_bits);
        }
        require!(
            exponent_bits.is_none(),
            Inapplicable,
            "exponent_bits",
            "‹exponent_bits› is for the RSA designs"
        );
        let curve = design.curve_or_usual(None)?;
        Self::on_curve(choice, design.bits(Some(curve.p()))?, &curve)
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.sources.iter().map(|(name, _)| *name).collect()
    }
}

/// The twin of the architecture of `choice`.
pub(super) fn files(choice: Choice) -> Result<&'static Twin, Refusal> {
    let top = choice.arch().description().twin;
    cryptosim_twins::ALL.iter().find(|twin| Some(twin.top) == top).ok_or_else(|| {
        let twinned = Arch::ALL.iter().filter(|arch| arch.description().twin.is_some());
        let names: Vec<_> = twinned.map(|arch| arch.name()).collect();
        let (noun, names) = (choice.arch().description().noun, names.join(", "));
        refuse!(Inapplicable, "arch", "the {noun} has no Verilog twin; choose ‹arch› from {names}")
    })
}

/// The refusal of a form of a design that its twin cannot take. The twin has the `fixed` parameters' defaults.
pub(super) fn untwinned(choice: Choice, fixed: impl Fn(&str) -> bool) -> Refusal {
    let changed =
        choice.settings().iter().filter(|it| !it.is_default() && fixed(it.parameter.name));
    let flags: Vec<_> = changed.map(|it| format!("‹{}› {it}", it.parameter.name)).collect();
    let noun = choice.arch().description().noun;
    refuse!(Inapplicable, "arch", "the {noun} has no Verilog twin with {}", flags.join(" and "))
}
