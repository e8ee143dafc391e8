//! A sweep's rows for scripts and spreadsheets.

use cryptosim_explore::sweep::Row;
use serde::Serialize;
use serde_json::Value;

use crate::settings::Settings;

/// A row as one flat object, which is also a line of CSV.
#[derive(Debug, Serialize)]
pub(super) struct Fields {
    task: String,
    arch: &'static str,
    bits: usize,
    s: Value,
    variant: Value,
    crt: bool,
    cores: usize,
    radix: Value,
    window: Value,
    arrays: Value,
    multipliers: Value,
    algorithm: Value,
    cycles: u64,
    mode: &'static str,
    period_ns: f64,
    clock_basis: String,
    clock_source: String,
    latency_ms: f64,
    ops_per_second: f64,
    area: Option<f64>,
    area_unit: String,
    area_basis: Option<String>,
    area_source: Option<String>,
    device: Option<String>,
    ranked_area: Option<f64>,
    ranked_unit: Option<String>,
    feasible: bool,
    pareto: bool,
}

impl From<&Row> for Fields {
    fn from(row: &Row) -> Self {
        let (point, area) = (&row.point, row.area.as_ref());
        let mut settings = Settings::of(point.spec);
        Self {
            task: row.task.clone(),
            arch: point.arch.name(),
            bits: point.bits,
            s: settings.take("s"),
            variant: settings.take("variant"),
            crt: point.crt,
            cores: point.cores,
            radix: settings.take("radix"),
            window: settings.take("window"),
            arrays: settings.take("arrays"),
            multipliers: settings.take("multipliers"),
            algorithm: settings.take("algorithm"),
            cycles: row.cycles,
            mode: row.method,
            period_ns: row.clock.value,
            clock_basis: row.clock.basis.to_string(),
            clock_source: row.clock.source.clone(),
            latency_ms: row.latency_ms,
            ops_per_second: row.throughput,
            area: area.map(|area| area.value),
            area_unit: row.area_unit.clone(),
            area_basis: area.map(|area| area.basis.to_string()),
            area_source: area.map(|area| area.source.clone()),
            device: row.device.clone(),
            ranked_area: row.ranked.as_ref().map(|area| area.value),
            ranked_unit: row.unit().map(str::to_owned),
            feasible: row.is_feasible,
            pareto: row.is_on_front,
        }
    }
}

/// The fields as columns, under a header.
pub(super) fn cells(rows: &[Fields]) -> Vec<Vec<String>> {
    let objects = || {
        rows.iter().map(|row| match serde_json::to_value(row) {
            Ok(Value::Object(fields)) => fields,
            _ => unreachable!("a struct of plain values is an object"),
        })
    };
    let cell = |value: Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    };
    let header = objects().take(1).map(|first| first.keys().cloned().collect());
    header.chain(objects().map(|row| row.into_values().map(cell).collect())).collect()
}
