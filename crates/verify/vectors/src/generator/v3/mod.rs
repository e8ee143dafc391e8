//! Generator 3: generator 2's vectors wherever that has any, and families of its own for the rest.
//!
//! ```text
//! Parameters ─┬─► generator 2's directed vectors ─► further ones ─► its drawn ones
//!             └─► a Family's stages ─► Catalogue: directed vectors, then drawn ones
//! ```
//!
//! Nothing in this module may change what it draws. The manifests in
//! `crates/cryptosim/tests/manifests` pin the bytes.

mod borrowed;
mod catalogue;
mod edwards;
mod ends;
mod extended;
mod family;
mod reduction;
mod signatures;
mod signed;

use std::sync::Arc;

use cryptosim_ops::{Op, Target};

pub(super) use self::catalogue::{Catalogue, Marker};
pub(super) use self::extended::extended;
use self::family::Family;
use super::{V2Op, v2};
use crate::{Error, Parameters};

/// What draws the cases of `parameters`, unless generator 2 does.
fn family(parameters: &Parameters, target: &Arc<Target>) -> Result<Option<Box<dyn Family>>, Error> {
    Ok(Some(if let Some(family) = signatures::family(parameters, target)? {
        family
    } else if parameters.signed_bits.is_some() {
        Box::new(signed::Signed::new(parameters, target.clone())?)
    } else if parameters.is_on_edwards() {
        Box::new(edwards::Points::new(parameters, target))
    } else if parameters.op == Op::Montred {
        Box::new(reduction::Reduction::new(parameters)?)
    } else {
        return Ok(None);
    }))
}

/// Whether it draws cases of `op`.
pub(super) fn takes(op: Op) -> bool {
    V2Op::of(op).is_some() || op == Op::Montred || !signatures::tags(op).is_empty()
}

/// Every tag that a vector of `op` can have, on any curve and with or without signs.
pub(super) fn tags(op: Op) -> Vec<&'static str> {
    let mut tags = V2Op::of(op).map_or_else(family::origins, v2::tags);
    let own = [family::names(reduction::CORNERS, op), family::names(edwards::CORNERS, op)];
    for tag in own
        .into_iter()
        .flatten()
        .chain(family::names(signed::CORNERS, op))
        .chain(signatures::tags(op))
    {
        tags.extend((!tags.contains(&tag)).then_some(tag));
    }
    tags
}
