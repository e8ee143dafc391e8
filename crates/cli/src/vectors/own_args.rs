//! The user's own operands.

use std::path::PathBuf;

use clap::Args;
use cryptosim_tasks::vectors::OwnRequest;

#[derive(Args)]
#[command(next_help_heading = "Your own cases")]
pub(super) struct OwnArgs {
    /// Work out these cases: CSV with field names as its header, JSON Lines, or bare columns
    #[arg(long, value_name = "FILE")]
    operands: Option<PathBuf>,
    /// The point of every vector: X,Y or `generator`; for x25519, u or `generator`
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    point: Option<String>,
    /// The exponent of every vector
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    exponent: Option<String>,
}

impl OwnArgs {
    pub(super) fn request(&self) -> OwnRequest {
        let Self { operands, point, exponent } = self;
        OwnRequest { operands: operands.clone(), point: point.clone(), exponent: exponent.clone() }
    }
}
