//! The slots that every program on points uses.

use crate::program::slots;

/// The host fills the first eleven.
pub(super) const VARIABLES: [&str; 16] = [
    "r2",
    "plain_one",
    "zero",
    "a",
    "b",
    "px",
    "py",
    "pz",
    "qx",
    "qy",
    "qz",
    "x",
    "y",
    "z",
    "one",
    "inverse",
];
pub(super) const R2: usize = slots::NAMES.len();
pub(super) const PLAIN_ONE: usize = R2 + 1;
pub(super) const ZERO: usize = R2 + 2;
pub(super) const A: usize = R2 + 3;
pub(super) const B: usize = R2 + 4;
pub(super) const P: [usize; 3] = point(R2 + 5);
pub(super) const Q: [usize; 3] = point(R2 + 8);
/// The running sum.
pub(super) const SUM: [usize; 3] = point(R2 + 11);
pub(super) const ONE: usize = R2 + 14;
pub(super) const INVERSE: usize = R2 + 15;

pub(super) const fn point(x: usize) -> [usize; 3] {
    [x, x + 1, x + 2]
}
