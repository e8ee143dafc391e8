//! A job of the signature engine, for people.

use cryptosim_ops::Value;
use cryptosim_tasks::run::pka::Report;

use super::power;
use crate::hardware;
use crate::layout::{counted, full, row, table};

pub(super) fn text(report: &Report) -> String {
    let Report { curve, mode, hardware, runs: [run], config, seed, .. } = report;
    let (digits, word_bits) = (config.digits(), config.word_bits());
    let heading = format!(
        "Signature engine\n\
         {} on {curve}, {} x {word_bits} bits; {} of {digits} x {digits} DSP blocks; {mode} mode{}\n\
         a multiplier is busy for {:.0}% of the cycles",
        run.op,
        config.words(),
        counted(config.lanes(), "multiplier"),
        seed.map(|seed| format!("; inputs from seed {seed}")).unwrap_or_default(),
        100.0 * report.multiplier_usage,
    );
    let inputs = run.inputs.0.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
    let all = inputs.chain(run.outputs.0.iter().map(|(name, value)| (name, value)));
    let mut values = Vec::from_iter(all.map(|(name, value)| row(name, spelled(value))));
    if let Some([.., last]) = values.last_mut().map(Vec::as_mut_slice) {
        last.push_str("  agrees with num-bigint");
    }

    let mut cycles = hardware::phase_rows(hardware, &run.phases, run.cycles);
    if let Some(toggles) = &run.toggles {
        cycles.push(Vec::new());
        cycles.extend(power::lines(toggles));
    }
    [heading, table("<<", &values), table("<>><", &cycles), table("<<", &hardware::rows(hardware))]
        .join("\n\n")
}

fn spelled(value: &Value) -> String {
    match value {
        Value::Number(number) => full(number),
        Value::Bytes(_) => value.to_string(),
        Value::Flag(flag) => flag.to_string(),
    }
}
