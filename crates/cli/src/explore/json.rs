//! A sweep for scripts and spreadsheets.

use cryptosim_catalog::spec::Spec;
use cryptosim_explore::sweep::{Row, Study, Sweep};
use serde_json::{Value, json};

pub(super) fn render(study: &Study, sweep: &Sweep) -> Value {
    let conversion = |(unit, factor): &(&str, f64)| {
        json!({
            "from": unit,
            "to": study.area_unit,
            "factor": factor,
        })
    };
    json!({
        "best": sweep.answers().map(object).collect::<Value>(),
        "conversions": study.conversions.iter().map(conversion).collect::<Value>(),
        "rows": sweep.rows.iter().map(object).collect::<Value>(),
    })
}

/// The fields of a row as columns, under a header.
pub(super) fn cells(rows: &[Row]) -> Vec<Vec<String>> {
    let objects: Vec<Value> = rows.iter().map(object).collect();
    let fields = || objects.iter().filter_map(Value::as_object);
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let header = fields().take(1).map(|first| first.keys().cloned().collect());
    header.chain(fields().map(|row| row.values().map(cell).collect())).collect()
}

fn object(row: &Row) -> Value {
    let (point, spec) = (&row.point, json!(row.point.spec));
    let [radix, window, arrays] = match point.spec {
        Spec::Systolic { radix, window, arrays } => [radix, window, arrays].map(Some),
        _ => [None; 3],
    };
    json!({
        "task": row.task,
        "arch": point.arch.name(),
        "bits": point.bits,
        "s": spec["s"],
        "variant": spec["variant"],
        "crt": point.crt,
        "cores": point.cores,
        "radix": radix,
        "window": window,
        "arrays": arrays,
        "multipliers": spec["multipliers"],
        "algorithm": spec["algorithm"],
        "cycles": row.cycles,
        "mode": row.method,
        "period_ns": row.clock.value,
        "clock_basis": row.clock.basis.to_string(),
        "clock_source": row.clock.source,
        "latency_ms": row.latency_ms,
        "ops_per_second": row.throughput,
        "area": row.area.as_ref().map(|area| area.value),
        "area_unit": row.area_unit,
        "area_basis": row.area.as_ref().map(|area| area.basis.to_string()),
        "area_source": row.area.as_ref().map(|area| &area.source),
        "device": row.device,
        "ranked_area": row.ranked.as_ref().map(|area| area.value),
        "ranked_unit": row.unit(),
        "feasible": row.is_feasible,
        "pareto": row.is_on_front,
    })
}
