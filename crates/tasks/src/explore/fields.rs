//! A sweep's rows for scripts and spreadsheets.

use cryptosim_catalog::Value;
use cryptosim_explore::sweep::Row;
use cryptosim_kernel::Parameter;
use cryptosim_timing::{Resource, Resources};
use serde::{Serialize, Serializer};

use crate::fields::{Named, parameter};
use crate::hardware::is_unknown;

/// The parameters that every sweep has a column for.
const FIXED: [&str; 7] = ["s", "variant", "radix", "window", "arrays", "multipliers", "algorithm"];

/// A row as one flat object, which is also a line of CSV.
#[derive(Debug, Serialize)]
struct Fields {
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
    /// The other parameters that vary in the sweep. Older columns come first, so that none moves.
    #[serde(flatten)]
    others: Named<Option<Value>>,
    precompute_cycles: Option<u64>,
    average: bool,
    fits_device: bool,
    stopped_by: Option<String>,
    #[serde(skip_serializing_if = "is_unknown")]
    resources: Resources,
    chips: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bus: Option<&'static str>,
}

/// Some rows of a sweep. Each is spelled out only as it is written.
pub(super) struct Listing<'a> {
    pub(super) rows: Vec<&'a Row>,
    pub(super) others: &'a [&'static str],
}

/// The parameters that need a column, beside those that always have one.
pub(super) fn other_columns(rows: &[Row]) -> Vec<&'static str> {
    let mut others = Vec::new();
    for setting in rows.iter().flat_map(|row| row.point.choice.settings().iter()) {
        let Parameter { name, swept, is_extension, is_tolerated, .. } = *setting.parameter;
        // Sweeps that had no column for a parameter at its default still have none.
        let is_optional =
            setting.is_default() && swept.len() == 1 && (is_extension || is_tolerated);
        if !is_optional && !FIXED.contains(&name) && !others.contains(&name) {
            others.push(name);
        }
    }
    others
}

impl Serialize for Listing<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows.iter().map(|row| Fields::new(row, self.others)))
    }
}

impl<'a> Listing<'a> {
    /// The fields as columns, under a header. Each resource has a column if any row counts them.
    pub(super) fn cells(self) -> impl Iterator<Item = Vec<String>> + 'a {
        use serde_json::Value;
        let is_counted = self.rows.iter().any(|row| !is_unknown(&row.usage.resources));
        let columns = move |row: &Row| {
            let fields =
                Fields { resources: Resources::default(), ..Fields::new(row, self.others) };
            let Ok(Value::Object(mut fields)) = serde_json::to_value(fields) else {
                unreachable!("a struct of plain values is an object")
            };
            let chips = fields.shift_remove_entry("chips");
            for kind in Resource::ALL.into_iter().filter(|_| is_counted) {
                fields.insert(
                    format!("resources_{}", kind.key()),
                    kind.of(row.usage.resources).into(),
                );
            }
            fields.extend(chips);
            fields
        };
        let cell = |value: Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            other => other.to_string(),
        };
        let header = self.rows.first().map(|row| columns(row).keys().cloned().collect());
        let lines =
            self.rows.into_iter().map(move |row| columns(row).into_values().map(cell).collect());
        header.into_iter().chain(lines)
    }
}

/// What keeps `row` from being an answer, in words.
pub(super) fn stopped_by(row: &Row) -> Option<String> {
    let obstacles: Vec<String> = row.obstacles.iter().map(ToString::to_string).collect();
    (!obstacles.is_empty()).then(|| obstacles.join("; "))
}

impl Fields {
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
            cycles: row.work.cycles,
            mode: row.work.method,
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
            feasible: row.is_feasible(),
            pareto: row.is_on_front,
            others: others.iter().map(|&name| (name, value(name))).collect(),
            precompute_cycles: row.work.precompute_cycles,
            average: row.work.is_average(),
            fits_device: row.fits_chip(),
            stopped_by: stopped_by(row),
            resources: row.usage.resources,
            chips: row.chips(),
            bus: point.block.map(|(bus, _)| bus.name()),
        }
    }
}
