//! Generator 2: generator 1's corners, and the rare carries inside word-level arithmetic.
//!
//! ```text
//! Scope ─► head ─► corners ─► search ─► those that were held back ─► patterned, uniform, ...
//!          └───────── stages ───────┘                                └──────── fill ───────┘
//! ```
//!
//! A stage is constructed only if the set reaches it. Its vectors that add a tag or an event go out
//! at once, and the others are held back until after the last stage.
//!
//! Nothing in this module may change what it draws. The manifests in
//! `crates/cryptosim/tests/manifests` pin the bytes.

pub(super) mod batches;
mod corners;
mod drawing;
mod fill;
mod garner;
mod marker;
mod recipes;
mod scope;
mod staged;
mod tags;

pub(super) use self::corners::is_near_power;
pub(super) use self::drawing::Style;
use self::drawing::{Draft, Drawing};
pub(super) use self::marker::Marker;
pub(super) use self::recipes::window_breakers;
use self::scope::Scope;
pub(super) use self::staged::Staged;
pub(crate) use self::tags::PATTERNED;
pub(super) use self::tags::{UNIFORM, names as tags};
use super::v1::recipes::ATTEMPTS;
