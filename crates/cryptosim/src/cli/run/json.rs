//! The report for scripts.

use cryptosim::BigUint;
use cryptosim::timing::Figure;
use cryptosim_catalog::spec::Spec;
use serde_json::{Map, Value, json};

use super::{Run, Summary};
use crate::options::Op;

pub(super) fn render(summary: &Summary<'_>) -> Value {
    let Summary { plan, timing, .. } = summary;
    let spec = json!(Spec::of(&plan.design));
    let mut object = json!({
        "arch": plan.design.name(),
        "variant": spec["variant"],
        "bits": plan.design.bits(),
        "s": spec["s"],
        "r_bits": plan.design.r_bits(),
        "mode": summary.mode.to_string(),
        "device": timing.device,
        "clock": timing.clock().map(|(block, period)| {
            figure(period, json!({ "period_ns": period.value, "limited_by": block }))
        }),
        "area": timing.area().map(|area| {
            figure(&area, json!({ "value": area.value, "unit": timing.area_unit }))
        }),
        "modulus": hex(plan.tasks[0].job.modulus()),
        "runs": summary.runs.iter().map(|each| run(each, summary.show_private)).collect::<Value>(),
    });
    let private = summary.private_parts();
    if !private.is_empty() {
        object["private_key"] = private.into_iter().map(|(name, part)| (name, hex(part))).collect();
    }
    object
}

fn run(run: &Run<'_>, show_private: bool) -> Value {
    let Run { task, outcome, .. } = run;
    let phases =
        outcome.phases.iter().map(|(phase, cycles)| (phase.name.to_owned(), json!(cycles)));
    let inferred = outcome.phases.iter().filter(|(phase, _)| phase.inferred);
    json!({
        "op": task.op.name(),
        "base": hex(task.job.base()),
        // An exponent given as a number may well be a private one.
        "exponent": (show_private || task.op == Op::Encrypt).then(|| hex(task.job.exponent())),
        "exponent_bits": outcome.exponent_bits,
        "result": hex(&outcome.result),
        "raw": hex(&outcome.raw),
        "cycles": outcome.cycles,
        "formula_cycles": run.formula.cycles,
        "published_cycles": run.published.map(|count| count.cycles),
        "time_ns": run.time_ns,
        "phases": phases.collect::<Map<_, _>>(),
        "inferred_phases": inferred.map(|(phase, _)| phase.name).collect::<Value>(),
    })
}

fn figure(figure: &Figure, mut fields: Value) -> Value {
    fields["basis"] = figure.basis.to_string().into();
    fields["source"] = figure.source.as_str().into();
    fields
}

fn hex(value: &BigUint) -> String {
    format!("{value:x}")
}
