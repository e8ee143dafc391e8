//! A shipped table as a file for the user to edit.

use cryptosim_data::{
    CERTIFICATE_COSTS, CILARDO_TIMING, GROEN_TIMING, LAUE_TIMING, SAGGESE_TIMING,
};
use cryptosim_text::refuse;
use cryptosim_timing::Table;
use serde::Serialize;

use crate::sheet::csv;
use crate::{Observer, Result};

/// Each design's shipped table, and the values of its `arch` column that the design consists of.
const TABLES: [(&str, &str, &[&str]); 6] = [
    ("serial", SAGGESE_TIMING, &["serial"]),
    ("accelerator", SAGGESE_TIMING, &["serial", "accelerator"]),
    ("engine", SAGGESE_TIMING, &["serial", "accelerator", "engine"]),
    ("carry-save", CILARDO_TIMING, &["carry-save"]),
    (
        "systolic",
        GROEN_TIMING,
        &["systolic", "systolic-faster", "systolic-radix", "systolic-window"],
    ),
    ("ecc", LAUE_TIMING, &["ecc", "ecc-central"]),
];

/// Which file to start from.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The design whose blocks the timing table has; by default the word-serial processor.
    pub arch: Option<String>,
    /// How that table is written; by default as TOML.
    pub format: Option<Format>,
    /// Whether the certificate service's costs are wanted in place of a timing table.
    pub costs: bool,
}

/// The forms in which a timing table is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// A section for each block.
    #[default]
    Toml,
    /// A row for each block and size, for a spreadsheet.
    Csv,
}

/// A file that cryptosim reads back as it stands.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// Its text.
    pub template: String,
}

/// Gives the file's text, and writes nothing.
pub fn execute(request: &Request, _: &mut dyn Observer) -> Result<Report> {
    if request.costs {
        return Ok(Report { template: CERTIFICATE_COSTS.trim_end().to_owned() });
    }
    let arch = request.arch.as_deref().unwrap_or("serial");
    let found = TABLES.into_iter().find(|&(name, ..)| name == arch);
    let (_, table, parts) =
        found.ok_or_else(|| refuse!(OutOfRange, "arch", "no design is called {arch:?}"))?;
    let template = match request.format.unwrap_or_default() {
        Format::Toml => Table::published(table).to_toml(parts),
        Format::Csv => csv(&Table::published(table).to_cells(parts)),
    };
    Ok(Report { template })
}
