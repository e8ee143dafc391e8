//! How a design is named and what its paper says about it. Reports show this beside a run.

mod figures;

use cryptosim_kernel::Exponent;
pub use cryptosim_kernel::{Caption, Fact, Formula};

pub use self::figures::{Claim, Paper, Printed, Status, all, figure, find};
use crate::{Design, Job};

/// Describes `design`.
pub fn describe(design: &Design) -> Caption {
    design.hardware().caption()
}

/// The closed form for `job` on `design`.
pub fn formula(design: &Design, job: &Job) -> Formula {
    let ones = job.exponent().count_ones() as usize;
    design.hardware().formula(Exponent { bits: design.exponent_bits(job), ones })
}

/// The printed count for `design` with H = `exponent_bits`, if there is one.
pub fn published(design: &Design, exponent_bits: usize) -> Option<&'static Printed> {
    find(&design.hardware().published_id(exponent_bits)?)
}
