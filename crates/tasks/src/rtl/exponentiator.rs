//! The twins that exponentiate. They share one host port, and so one bench.

use cryptosim_catalog::{Choice, host};
use cryptosim_kernel::Setting;
use cryptosim_ops::Op;
use cryptosim_twins::MODEXP_BENCH;
use minijinja::context;

use super::twin::{CORE_FILE, SizedTwin, files, untwinned};
use super::verilog::{rendered, sources};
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
        let port = vec![("S", hardware.method().word_bits.unwrap_or(1))];
        let context = context! { top => files.top };
        Ok(Self {
            files,
            sources: sources(files, &context, &spelled(own)),
            op: Op::Modexp,
            vectors: SetRequest { exponent_bits: Some(exponent_bits), ..SetRequest::default() },
            fields: Vec::new(),
            bench_name: MODEXP_BENCH.name,
            bench: rendered(MODEXP_BENCH, &context, &spelled(port)),
            for_test: vec![(CORE_FILE, core_file(files.core_file.unwrap_or_default(), choice))],
        })
    }
}

/// The twin's `shipped` core file with the design in its domain, so that `test` needs no flags.
fn core_file(shipped: &str, choice: Choice) -> String {
    let setting = |it: Setting| match it.word() {
        Some(word) => format!(", {} = {word:?}", it.parameter.name),
        None => format!(", {} = {it}", it.parameter.name),
    };
    let settings: String =
        choice.settings().iter().filter(|it| !it.is_unstated()).map(setting).collect();
    let domain = format!("domain = {{ design = {{ arch = \"{}\"{settings} }},", choice.arch());
    let keys: String = shipped.split_inclusive('\n').filter(|it| !it.starts_with('#')).collect();
    format!("# cryptosim test --core {CORE_FILE}\n{}", keys.replacen("domain = {", &domain, 1))
}
