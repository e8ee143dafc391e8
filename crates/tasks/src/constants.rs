//! `constants`: the Montgomery constants of a modulus.

use std::collections::BTreeMap;

use cryptosim_catalog::host::check_modulus;
use cryptosim_ops::{Field, constants};
use cryptosim_reference::montgomery::Constants;
use cryptosim_text::refuse;
use cryptosim_vectors::{Hex, Sizes};
use serde::Serialize;

pub use crate::montgomery::CoreRequest as Request;
use crate::{Observer, Result};

/// What a core needs beside its operands.
#[derive(Debug, Serialize)]
pub struct Report {
    /// What the constants were worked out for.
    #[serde(flatten)]
    pub sizes: Sizes,
    /// The modulus, then each constant under its name in a vector.
    #[serde(flatten)]
    pub values: BTreeMap<Field, Hex>,
}

/// Works the constants out.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let core = request.read(false, observer)?;
    let sizes = core.sizes()?;
    let missing =
        || refuse!(Missing, "modulus", "give the modulus with ‹modulus›, ‹key› or ‹curve›");
    let modulus = core.modulus().ok_or_else(missing)?.clone();
    check_modulus(&modulus)?;
    let values = constants(&Constants::new(modulus, sizes.r_bits), sizes.word_bits);
    Ok(Report {
        sizes,
        values: values.iter().map(|(&field, value)| (field, Hex(value.clone()))).collect(),
    })
}
