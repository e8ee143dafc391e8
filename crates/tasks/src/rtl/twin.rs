//! A twin, made into one design.

use cryptosim_catalog::ecc::Curve;
use cryptosim_catalog::{Arch, Choice};
use cryptosim_ops::Op;
use cryptosim_ops::scheme::Hash;
use cryptosim_synth::Subject;
use cryptosim_text::{Refusal, refuse, require};
use cryptosim_twins::Twin;
use cryptosim_vectors::layout::Column;
use num_bigint::BigUint;

use crate::Result;
use crate::design::DesignRequest;
use crate::job::KeyOp;
use crate::vectors::SetRequest;

pub(crate) const CORE_FILE: &str = "core.toml";

/// A user's curve, for the core file to name.
const CURVE_FILE: &str = "curve.toml";

/// A twin whose defaults are one design, with what tests it.
pub(crate) struct SizedTwin {
    pub(crate) files: &'static Twin,
    /// Each file's name and text, the top's first.
    pub(crate) sources: Vec<(&'static str, String)>,
    pub(crate) op: Op,
    /// The vectors that its bench takes.
    pub(super) vectors: SetRequest,
    /// The fields that it reads of each, unless they are the usual ones.
    pub(super) fields: Vec<Column>,
    pub(super) bench_name: &'static str,
    pub(super) bench: String,
    /// The core file, and any file that it names beside the sources.
    pub(crate) for_test: Vec<(&'static str, String)>,
}

impl SizedTwin {
    /// That of the `choice` which was made from `design`, with room for `exponent_bits`. A signature engine does `op` on digests of `hash`.
    pub(crate) fn of(
        design: &DesignRequest,
        choice: Choice,
        op: Option<KeyOp>,
        hash: Option<Hash>,
        exponent_bits: Option<usize>,
    ) -> Result<Self> {
        if !design.is_ecc() && !design.is_pka() {
            require!(design.curve.is_none(), Inapplicable, "curve", "‹curve› is for ‹arch› ecc");
            return Self::exponentiator(choice, design.bits(None)?, exponent_bits);
        }
        require!(
            exponent_bits.is_none(),
            Inapplicable,
            "exponent_bits",
            "‹exponent_bits› is for the RSA designs"
        );
        if design.is_pka() {
            return Self::of_engine(&design.engine(choice, op, hash)?);
        }
        let curve = design.curve_or_usual(None)?;
        Self::on_curve(choice, design.bits(Some(curve.p()))?, &curve)
    }

    pub(crate) fn subject(&self) -> Subject<'static> {
        let sources = self.sources.iter().map(|(name, _)| *name).collect();
        Subject { top: self.files.top, clock: "clk", sources, blocks: self.files.blocks }
    }
}

/// What a core file calls `curve`, and the file of that name unless the curve is built in.
pub(super) fn curve_for_test(curve: &Curve) -> (&str, Option<(&'static str, String)>) {
    if Curve::named(curve.name()).as_ref() == Some(curve) {
        return (curve.name(), None);
    }
    let line = |(key, value): (&str, BigUint)| format!("{key} = \"{value:#x}\"\n");
    let keys = ["p", "a", "b", "gx", "gy", "n", "h"].into_iter();
    (CURVE_FILE, Some((CURVE_FILE, keys.zip(curve.parameters()).map(line).collect())))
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
