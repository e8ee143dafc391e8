//! A shipped table as a file for the user to edit.

use cryptosim_catalog::{Arch, timing};
use cryptosim_data::CERTIFICATE_COSTS;
use serde::Serialize;

use crate::sheet::csv;
use crate::{Observer, Result};

/// Which file to start from.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The design whose blocks the timing table has; by default the word-serial processor.
    pub arch: Option<Arch>,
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
    let design = request.arch.unwrap_or(Arch::Serial).description();
    let (table, parts) = (timing::shipped(design.table), design.parts);
    let template = match request.format.unwrap_or_default() {
        Format::Toml => table.to_toml(parts),
        Format::Csv => csv(&table.to_cells(parts), b','),
    };
    Ok(Report { template })
}
