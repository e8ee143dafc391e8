//! A sweep's rows for scripts and spreadsheets.

use cryptosim_catalog::Value;
use cryptosim_explore::sweep::Row;
use serde::Serialize;

use crate::fields::{Named, parameter};

/// The parameters that every sweep has a column for.
const FIXED: [&str; 7] = ["s", "variant", "radix", "window", "arrays", "multipliers", "algorithm"];

/// A row as one flat object, which is also a line of CSV.
#[derive(Debug, Serialize)]
pub(super) struct Fields {
    task: String,
    arch: &'static str,
    bits: usize,
    s: Option<Value>,
    variant: Option<Value>,
    crt: bool,
    cores: usize,
    radix: Option<Value>,
    window: Option<Value>,
    arrays: Option<Value>,
    multipliers: Option<Value>,
    algorithm: Option<Value>,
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
    /// The other parameters that vary in the sweep. They come last, so that no column moves.
    #[serde(flatten)]
    others: Named<Option<Value>>,
}

impl Fields {
    /// Some `rows`, with the columns of `all`.
    pub(super) fn of<'a>(rows: impl IntoIterator<Item = &'a Row>, all: &[Row]) -> Vec<Self> {
        let mut others = Vec::new();
        for setting in all.iter().flat_map(|row| row.point.choice.settings().iter()) {
            let name = setting.parameter.name;
            let varies = !setting.is_default() || setting.parameter.swept.len() > 1;
            if varies && !FIXED.contains(&name) && !others.contains(&name) {
                others.push(name);
            }
        }
        rows.into_iter().map(|row| Self::new(row, &others)).collect()
    }

    fn new(row: &Row, others: &[&'static str]) -> Self {
        let (point, area) = (&row.point, row.area.as_ref());
        let value = |name| parameter(point.choice, name);
        let [s, variant, radix, window, arrays, multipliers, algorithm] = FIXED.map(value);
        Self {
            task: row.task.clone(),
            arch: point.choice.arch().name(),
            bits: point.bits,
            s,
            variant,
            crt: point.crt,
            cores: point.cores,
            radix,
            window,
            arrays,
            multipliers,
            algorithm,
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
            others: others.iter().map(|&name| (name, value(name))).collect(),
        }
    }
}

/// The fields as columns, under a header.
pub(super) fn cells(rows: &[Fields]) -> Vec<Vec<String>> {
    use serde_json::Value;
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
