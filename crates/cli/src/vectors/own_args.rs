//! The user's own operands.

use std::path::PathBuf;

use clap::Args;
use cryptosim_tasks::vectors::OwnRequest;
use cryptosim_text::spelling::Radix;

use crate::check::radix;

#[derive(Args)]
#[command(next_help_heading = "Your own cases")]
pub(crate) struct OwnArgs {
    /// Work out these cases: CSV with field names as its header, JSON, or bare columns
    #[arg(long, value_name = "FILE")]
    operands: Option<PathBuf>,
    /// The radix of that file's bare digits [default: dec, unless the file may come from a set]
    #[arg(long, value_name = "RADIX", requires = "operands", ignore_case = true, value_parser = radix())]
    operands_radix: Option<Radix>,
    /// Work out this case, such as modulus=9,base=3,exponent=2; repeat the flag for more
    #[arg(long, value_name = "FIELD=VALUE,...", conflicts_with = "operands")]
    case: Vec<String>,
    /// The point of every vector: X,Y or `generator`; for x25519, u or `generator`
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    point: Option<String>,
    /// The exponent of every vector
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    exponent: Option<String>,
}

impl OwnArgs {
    pub(crate) fn request(&self) -> OwnRequest {
        OwnRequest {
            operands: self.operands.clone(),
            operands_radix: self.operands_radix,
            cases: self.case.clone(),
            point: self.point.clone(),
            exponent: self.exponent.clone(),
        }
    }
}
