//! `cryptosim explore`.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use cryptosim::timing::Figure;
use cryptosim_explore::{Objective, Row, Study, Sweep, charts};
use cryptosim_plots::Format as Picture;
use serde_json::{Value, json};

use crate::console::Console;
use crate::layout::{duration, grouped, significant};
use crate::options::StudyArgs;
use crate::run::hardware::amount;
use crate::sheet::{Format, Sheet, csv};
use crate::staging::{StagedFolder, cannot_write};

/// Sweep designs and sizes, find the best one within your limits, and mark the Pareto front
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// How to print the points. CSV and JSON always have them all
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    /// List every point, not only the feasible ones on the front
    #[arg(long)]
    all: bool,
    /// Write the plots as SVG and PNG into this new or empty folder
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    study: StudyArgs,
}

const AFTER_HELP: &str = "\
A list has commas between its items, and may hold ranges such as 1..16.

Examples:
  cryptosim explore --bits 2048 --max-area 10000
  cryptosim explore --bits 1024 --max-latency 50ms --convert LUTs=0.5,LEs=0.5
  cryptosim explore --arch ecc --curve P-256,P-384 --multipliers 1..4 --format csv
  cryptosim explore study.toml --timing my-chip.csv --plots plots";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let folder = args.plots.as_deref().map(StagedFolder::create_empty).transpose()?;
    let (study, sweep) = args.study.sweep()?;
    if let Some((folder, path)) = folder.zip(args.plots.as_deref()) {
        for (name, plot) in charts::plots(&sweep.rows) {
            for (extension, picture) in [("svg", Picture::Svg), ("png", Picture::Png)] {
                let written = plot.render(picture).and_then(|bytes| {
                    fs::write(folder.path().join(format!("{name}.{extension}")), bytes)
                });
                written.map_err(|cause| cannot_write(path, &cause))?;
            }
        }
        folder.commit_all()?;
    }
    match if console.is_json() { Format::Json } else { args.format } {
        Format::Json => console.object(&json!({
            "best": sweep.answers.iter().map(|&index| object(&sweep.rows[index])).collect::<Value>(),
            "conversions": study.conversions.iter().map(|(unit, factor)| json!({ "from": unit, "to": study.area_unit, "factor": factor })).collect::<Value>(),
            "rows": sweep.rows.iter().map(object).collect::<Value>(),
        })),
        Format::Csv => console.line(flat(&sweep.rows)?),
        format => {
            let answers = sheet(sweep.answers.iter().map(|&index| &sweep.rows[index])).render(format)?;
            let answers = if sweep.answers.is_empty() { "No design meets these limits.".to_owned() } else { answers };
            let shown: Vec<_> = sweep.rows.iter().filter(|row| args.all || row.is_feasible && row.is_on_front).collect();
            let title = if args.all { "All points" } else { "Within the limits and on the front of area, latency and throughput" };
            let listing = (!shown.is_empty()).then(|| sheet(sorted(shown)).render(format)).transpose()?;
            let listing = listing.map(|table| format!("\n\n{title}:\n\n{table}")).unwrap_or_default();
            console.line(format_args!("{}\n\n{answers}{listing}\n\n{}", question(&study), remarks(&study, &sweep).join("\n")))
        }
    }
}

/// By task, unit and area.
pub(crate) fn sorted(mut rows: Vec<&Row>) -> Vec<&Row> {
    rows.sort_by(|a, b| {
        (a.choice.bits, &a.task, &a.ranked)
            .partial_cmp(&(b.choice.bits, &b.task, &b.ranked))
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    rows
}

pub(crate) fn question(study: &Study) -> String {
    let goal = match study.objective() {
        Objective::Throughput => "The most operations a second",
        Objective::Area => "The least area",
        Objective::Latency => "The least latency",
    };
    let limits = [
        study.max_area.map(|area| format!(" within {} {}", amount(area), study.area_unit)),
        study.max_latency_ms.map(|ms| format!(" under {}", duration(ms * 1e6))),
        study.min_throughput.map(|rate| format!(" at {rate} a second or more")),
    ];
    format!("{goal}{}:", limits.into_iter().flatten().collect::<String>())
}

pub(crate) fn remarks(study: &Study, sweep: &Sweep) -> Vec<String> {
    let mut remarks = vec![format!("{} points.", grouped(sweep.rows.len() as u64))];
    remarks.extend(study.conversions.iter().map(|(unit, factor)| {
        format!("Converted as you asked: 1 of {unit} counts as {factor} {}.", study.area_unit)
    }));
    let mut units: Vec<&str> =
        sweep.rows.iter().filter_map(|row| Some(row.ranked.as_ref()?.0.as_str())).collect();
    units.sort_unstable();
    units.dedup();
    if study.max_area.is_some() {
        units.retain(|&unit| unit != study.area_unit);
        remarks.extend((!units.is_empty()).then(|| {
            format!(
                "Areas in {} cannot be held to a limit in {}; --convert takes them in.",
                units.join(" and "),
                study.area_unit
            )
        }));
    } else if units.len() > 1 {
        remarks
            .push(format!("Areas in {} are ranked apart; --convert joins them.", units.join(", ")));
    }
    if study.max_area.is_none() {
        remarks.push("Without --max-area, a point need not fit its device.".to_owned());
    }
    if !sweep.unpriced.is_empty() {
        remarks.push(format!(
            "Your table has no rows for {}, so that hardware costs nothing here.",
            sweep.unpriced.join(", ")
        ));
    }
    remarks.extend(
        (sweep.untimed > 0)
            .then(|| format!("The table gives no clock for {} more.", sweep.untimed)),
    );
    remarks
}

pub(crate) fn sheet<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Sheet {
    let line = |row: &Row| {
        let area = match (&row.area, &row.ranked) {
            (Some(own), Some((unit, area))) if *unit != row.area_unit => {
                format!("{} {} = {} {unit}", amount(own.value), row.area_unit, amount(*area))
            }
            (Some(own), _) => format!("{} {}", amount(own.value), row.area_unit),
            (None, _) => "unknown".to_owned(),
        };
        let basis = format!(
            "{}, {}, {}",
            row.method,
            row.clock.basis,
            row.area.as_ref().map_or("-".to_owned(), |it| it.basis.to_string())
        );
        let (front, device) =
            (if row.is_on_front { "yes" } else { "" }, row.device.clone().unwrap_or_default());
        vec![
            row.task.clone(),
            row.choice.describe(true, true),
            area,
            duration(row.latency_ms * 1e6),
            significant(row.throughput),
            front.to_owned(),
            basis,
            device,
        ]
    };
    let columns = [
        "<task",
        "<design",
        ">area",
        ">latency",
        ">a second",
        "<front",
        "<basis of cycles, clock, area",
        "<device",
    ];
    Sheet::new(&columns, rows.into_iter().map(line))
}

fn object(row: &Row) -> Value {
    let (choice, spec) = (&row.choice, json!(row.choice.spec));
    let option = |name: &str, plain: usize| {
        (choice.arch == "systolic").then(|| spec.get(name).cloned().unwrap_or(plain.into()))
    };
    let basis = |figure: &Figure| figure.basis.to_string();
    json!({
        "task": row.task,
        "arch": choice.arch,
        "bits": choice.bits,
        "s": spec["s"],
        "variant": spec["variant"],
        "crt": choice.crt,
        "cores": choice.cores,
        "radix": option("radix", 2),
        "window": option("window", 1),
        "arrays": option("arrays", 1),
        "multipliers": spec["multipliers"],
        "algorithm": spec["algorithm"],
        "cycles": row.cycles,
        "mode": row.method,
        "period_ns": row.clock.value,
        "clock_basis": basis(&row.clock),
        "clock_source": row.clock.source,
        "latency_ms": row.latency_ms,
        "ops_per_second": row.throughput,
        "area": row.area.as_ref().map(|area| area.value),
        "area_unit": row.area_unit,
        "area_basis": row.area.as_ref().map(basis),
        "area_source": row.area.as_ref().map(|area| &area.source),
        "device": row.device,
        "ranked_area": row.ranked.as_ref().map(|it| it.1),
        "ranked_unit": row.ranked.as_ref().map(|it| &it.0),
        "feasible": row.is_feasible,
        "pareto": row.is_on_front,
    })
}

/// The JSON's fields as columns.
fn flat(rows: &[Row]) -> Result<String> {
    let objects: Vec<Value> = rows.iter().map(object).collect();
    let fields = || objects.iter().filter_map(Value::as_object);
    let cell = |value: &Value| {
        if value.is_null() {
            String::new()
        } else {
            value.as_str().map_or(value.to_string(), str::to_owned)
        }
    };
    let header = fields().take(1).map(|first| first.keys().cloned().collect());
    csv(&header.chain(fields().map(|row| row.values().map(cell).collect())).collect::<Vec<_>>())
}
