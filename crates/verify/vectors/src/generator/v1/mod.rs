//! Generator 1. It is released, so nothing in this module may change what it draws.
//!
//! ```text
//! Aim ─► recipes ─► Sketch ─► the operation's answer ─► Vector
//!        uniform ───┘  └► corners ─► tags ──────────────┘
//! ```
//!
//! Each recipe is seeded by its position in the list, so even adding one would move all that follow.
//! The manifests in `crates/cryptosim/tests/manifests` pin the bytes.
//!
//! Generator 2 builds on these recipes and corners. It alone asks for R = 1, with which a
//! Montgomery product is the plain one.

mod aim;
pub(super) mod corners;
mod drawn;
mod group;
mod modulus;
pub(super) mod recipes;
mod sketch;

use cryptosim_catalog::ecc::Scheduler;

pub(super) use self::aim::Aim;
pub(super) use self::drawn::Drawn;
use self::group::{Comb, Group};
pub(super) use self::modulus::Modulus;
use self::sketch::{Halves, Operands, Trace};
pub(super) use self::sketch::{Sketch, rippling_borrows, rippling_carries};

pub(super) const SCHEDULER: Scheduler = Scheduler::V1;
