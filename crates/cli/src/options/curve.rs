//! What to compute on a curve.

use clap::Args;
use cryptosim_tasks::job::PointRequest;

#[derive(Args)]
#[command(next_help_heading = "Job on a curve")]
pub(crate) struct PointArgs {
    /// The scalar k [default: the key's, else from the seed]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    scalar: Option<String>,
    /// The point P, or `infinity` [default: a public key's, else the curve's base point]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    point: Option<String>,
}

impl PointArgs {
    pub(crate) fn request(&self) -> PointRequest {
        PointRequest { scalar: self.scalar.clone(), point: self.point.clone() }
    }
}
