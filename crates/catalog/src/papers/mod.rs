//! How a design is named and what its paper says about it. Reports show this beside a run.

mod figures;

pub use cryptosim_kernel::{Caption, Formula};

pub use self::figures::{Paper, Printed, Status, all, figure, find};
use crate::Design;

/// Describes `design`.
pub fn describe(design: &Design) -> Caption {
    design.hardware().caption()
}

/// The paper's formula for `design` with H = `exponent_bits`.
pub fn formula(design: &Design, exponent_bits: usize) -> Formula {
    design.hardware().formula(exponent_bits)
}

/// The printed count for `design` with H = `exponent_bits`, if there is one.
pub fn published(design: &Design, exponent_bits: usize) -> Option<&'static Printed> {
    find(&design.hardware().published_id(exponent_bits)?)
}
