//! The report for scripts.

use cryptosim_catalog::spec::Spec;
use serde_json::{Value, json};

use super::{ACCELERATOR, Run, Summary};
use crate::hardware::add_phases;
use crate::layout::hex;
use crate::options::Op;

pub(super) fn render(summary: &Summary<'_>) -> Value {
    let Summary { plan, runs, .. } = summary;
    let (spec, last) = (json!(Spec::of(&plan.design)), &runs[runs.len() - 1]);
    let mut object = json!({
        "arch": if summary.is_accelerator() { ACCELERATOR } else { plan.design.name() },
        "variant": spec["variant"],
        "bits": plan.design.bits(),
        "s": spec["s"],
        "r_bits": plan.design.r_bits(),
        "mode": summary.mode.to_string(),
        "device": last.hardware.timing.device,
        "clock": last.hardware.clock_json(),
        "area": last.hardware.area_json(),
        "modulus": hex(last.task.job.modulus()),
        "runs": runs.iter().map(|each| run(each, summary.show_private)).collect::<Value>(),
    });
    if let Spec::Systolic { radix, window, arrays } = Spec::of(&plan.design) {
        (object["radix"], object["window"], object["arrays"]) =
            (radix.into(), window.into(), arrays.into());
    }
    let private = summary.private_parts();
    if !private.is_empty() {
        object["private_key"] = private.into_iter().map(|(name, part)| (name, hex(part))).collect();
    }
    object
}

fn run(run: &Run<'_>, show_private: bool) -> Value {
    let task = run.task;
    // A half's result is left out: beside the whole result, it gives a prime away.
    let crt = task.crt.as_ref().map(|crt| {
        json!({
            "bits": task.design.bits(),
            "processors": crt.processors,
            "half_cycles": run.outcomes.iter().map(|outcome| outcome.cycles).collect::<Value>(),
            "recombined_by": "host",
        })
    });
    let mut object = json!({
        "op": task.op.name(),
        "base": hex(task.job.base()),
        // An exponent given as a number may well be a private one.
        "exponent": (show_private || task.op == Op::Encrypt).then(|| hex(task.job.exponent())),
        "exponent_bits": run.exponent_bits(),
        "result": hex(&run.result),
        "raw": hex(run.raw()),
        "cycles": run.cycles(),
        "processor_cycles": run.processor_cycles(),
        "formula_cycles": run.formula().cycles,
        "published_cycles": run.published().map(|(cycles, _)| cycles),
        "time_ns": run.time_ns(),
        "clock": run.hardware.clock_json(),
        "area": run.hardware.area_json(),
        "crt": crt,
    });
    add_phases(&mut object, &run.phases());
    object
}
