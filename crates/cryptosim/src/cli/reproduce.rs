//! `cryptosim reproduce`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cryptosim_catalog::papers::{self, Paper};
use cryptosim_explore::ledger::{self, MISMATCH, Row};
use serde_json::{Value, json};

use crate::console::Console;
use crate::sheet::{Format, Sheet};
use crate::{Mismatch, input};

/// Set every figure of the five papers beside the one that our models give
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// Only this one: saggese, cilardo, groen, basile or laue
    paper: Option<String>,
    /// How to print the ledger
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    /// Run the paper's experiments on this table in place of its own
    #[arg(long, value_name = "FILE", requires = "paper")]
    timing: Option<PathBuf>,
}

const AFTER_HELP: &str = "\
It exits 1 if any row is a mismatch.

Examples:
  cryptosim reproduce
  cryptosim reproduce laue --format markdown";

/// A paper also goes by its design.
const ALIASES: [(&str, &str); 6] = [
    ("serial", "saggese"),
    ("accelerator", "saggese"),
    ("carry-save", "cilardo"),
    ("systolic", "groen"),
    ("engine", "basile"),
    ("ecc", "laue"),
];

const STATUSES: [&str; 8] =
    ["exact", "rounding", "calibrated", "estimate", "better", "erratum", "input", MISMATCH];

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let mut chosen: Vec<&Paper> = papers::all().iter().collect();
    if let Some(name) = args.paper.as_deref().map(str::to_lowercase) {
        let name =
            ALIASES.iter().find(|alias| alias.0 == name).map_or(name.as_str(), |alias| alias.1);
        let paper = chosen.iter().find(|paper| paper.name == name);
        chosen = vec![paper.context("the papers are saggese, cilardo, groen, basile and laue")?];
    }
    let table = args.timing.as_deref().map(input::timing_table).transpose()?;
    let rows = ledger::reproduce(&chosen, table.as_ref())?;
    match if console.is_json() { Format::Json } else { args.format } {
        Format::Json => {
            let omitted: Value = chosen
                .iter()
                .flat_map(|paper| {
                    paper.not_modelled.iter().map(|it| json!({ "paper": paper.name, "what": it }))
                })
                .collect();
            console.object(&json!({ "rows": rows.iter().map(object).collect::<Value>(), "not_modelled": omitted }))?;
        }
        Format::Csv => console.line(sheet(&rows, None).render(Format::Csv)?)?,
        format => {
            for paper in chosen {
                let (mark, table) = (
                    if format == Format::Markdown { "## " } else { "" },
                    sheet(&rows, Some(paper)).render(format)?,
                );
                console.line(format_args!(
                    "{mark}{}\n\n{table}\n\n{}\n",
                    paper.title,
                    not_modelled(paper)
                ))?;
            }
            console.line(summary(&rows))?;
        }
    }
    ensure!(
        rows.iter().all(|row| row.status != MISMATCH),
        Mismatch("some of our figures do not match the papers'".into())
    );
    Ok(())
}

pub(crate) fn not_modelled(paper: &Paper) -> String {
    format!("Not modelled: {}.", paper.not_modelled.join(". "))
}

pub(crate) fn summary(rows: &[Row]) -> String {
    let counts = STATUSES.map(|status| {
        format!("{} {status}", rows.iter().filter(|row| row.status == status).count())
    });
    format!("{} figures: {}.", rows.len(), counts.join(", "))
}

fn difference(row: &Row) -> Option<f64> {
    row.ours.map(|ours| ours - row.printed.number())
}

/// The rows of one paper, or of all.
pub(crate) fn sheet(rows: &[Row], paper: Option<&Paper>) -> Sheet {
    let line = |row: &Row| {
        let printed = row.printed;
        // Two digits more than the paper shows, unless they are zeros.
        let decimals = printed.value.split_once('.').map_or(0, |it| it.1.len()) + 2;
        let plain = |value: f64| {
            format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').replace(
                "-0",
                if value.abs() < 0.5 * 0.1f64.powi(decimals as i32) { "0" } else { "-0" },
            )
        };
        let source = if paper.is_some() {
            printed.source.rsplit(", ").next().unwrap_or("")
        } else {
            &printed.source
        };
        let [ours, difference] =
            [row.ours, difference(row)].map(|value| value.map(plain).unwrap_or_default());
        let mode = row.mode.map(|mode| mode.to_string()).unwrap_or_default();
        [
            source,
            &printed.figure,
            &printed.value,
            &ours,
            &difference,
            &printed.unit,
            &mode,
            row.status,
            row.reason.unwrap_or(""),
        ]
        .map(str::to_owned)
        .to_vec()
    };
    let columns = [
        "<source",
        "<figure",
        ">published",
        ">ours",
        ">difference",
        "<unit",
        "<mode",
        "<status",
        "<reason",
    ];
    Sheet::new(
        &columns,
        rows.iter().filter(|row| paper.is_none_or(|paper| paper.name == row.paper)).map(line),
    )
}

fn object(row: &Row) -> Value {
    let number =
        |value: f64| if value.fract() == 0.0 { Value::from(value as i64) } else { value.into() };
    json!({
        "paper": row.paper,
        "source": row.printed.source,
        "figure": row.printed.figure,
        "published": number(row.printed.number()),
        "ours": row.ours.map(number),
        "difference": difference(row).map(number),
        "unit": row.printed.unit,
        "mode": row.mode.map(|mode| mode.to_string()),
        "status": row.status,
        "reason": row.reason,
    })
}
