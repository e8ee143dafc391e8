//! A shipped table as a file for the user to edit.

use clap::builder::PossibleValue;
use cryptosim_catalog::{Arch, timing};
use cryptosim_data::CERTIFICATE_COSTS;
use serde::Serialize;

use crate::flags::{arch, choice};
use crate::sheet::csv;
use crate::{Observer, Result};

/// Which file to start from.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Request {
    /// The design whose blocks it has [default: serial]
    #[arg(long, value_parser = arch())]
    pub arch: Option<Arch>,
    /// The file format [default: toml]
    #[arg(long, ignore_case = true, value_parser = choice([
        (Format::Toml, PossibleValue::new("toml")),
        (Format::Csv, PossibleValue::new("csv")),
    ]))]
    pub format: Option<Format>,
    /// The host and network costs of the certificate service
    #[arg(long, conflicts_with_all = ["arch", "format"])]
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
