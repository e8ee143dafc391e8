//! The twins that exponentiate. They share one host port, and so one bench.

use cryptosim_catalog::{Choice, host};
use cryptosim_kernel::Setting;
use cryptosim_twins::MODEXP_BENCH;
use cryptosim_vectors::Op;

use super::twin::{CORE_FILE, SizedTwin, files, sources, spliced, untwinned, with_defaults};
use crate::Result;
use crate::vectors::SetRequest;

/// The length of 65537.
const USUAL_EXPONENT_BITS: usize = 17;

impl SizedTwin {
    /// With K = `bits`, and vectors of that H.
    pub(crate) fn exponentiator(
        choice: Choice,
        bits: usize,
        exponent_bits: Option<usize>,
    ) -> Result<Self> {
        let files = files(choice)?;
        let hardware = host::hardware(&choice.build(bits)?);
        let exponent_bits = exponent_bits.unwrap_or(USUAL_EXPONENT_BITS.min(bits));
        let own = hardware.twin_parameters().ok_or_else(|| untwinned(choice, |_| true))?;
        let sizes = [("K", bits), ("E_BITS", bits.max(exponent_bits))];
        let spelled = |more: Vec<(&'static str, usize)>| -> Vec<_> {
            sizes.into_iter().chain(more).map(|(name, value)| (name, value.to_string())).collect()
        };
        let sources = sources(files, &spelled(own));

        let port = vec![("S", hardware.word_bits().unwrap_or(1))];
        let instance = format!("  {} twin (.*);", files.top);
        let bench = spliced(MODEXP_BENCH.text, ["  // All three twins", "endgenerate"], &instance);
        let bench = spliced(&bench, ["  parameter TWIN", "\n"], "");
        let bench = spliced(&bench, ["//   cryptosim vectors", "//\n"], "");
        let bench = spliced(&bench, ["  // holds the longest", "\n"], "\n");

        let setting = |it: Setting| match it.word() {
            Some(word) => format!(", {} = {word:?}", it.parameter.name),
            None => format!(", {} = {it}", it.parameter.name),
        };
        let settings: String =
            choice.settings().iter().filter(|it| !it.is_unstated()).map(setting).collect();
        let domain = format!("domain = {{ design = {{ arch = \"{}\"{settings} }},", choice.arch());
        let core_file = files.core_file.unwrap_or_default().replacen("domain = {", &domain, 1);
        let command = format!("# cryptosim test --core {CORE_FILE}\n");
        Ok(Self {
            files,
            sources,
            op: Op::Modexp,
            vectors: SetRequest { exponent_bits: Some(exponent_bits), ..SetRequest::default() },
            bench_name: MODEXP_BENCH.name,
            bench: with_defaults(&bench, &spelled(port)),
            for_test: vec![(CORE_FILE, spliced(&core_file, ["# ", "\n"], &command))],
        })
    }
}
