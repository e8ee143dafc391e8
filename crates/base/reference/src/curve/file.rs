//! A user's curve in TOML.

use num_bigint::BigUint;

use super::validate::Fault;
use super::{Curve, CurveError};
use crate::number::{Entry, NumberFile};

pub(super) const PARAMETERS: [&str; 7] = ["p", "a", "b", "gx", "gy", "n", "h"];

impl Curve {
    /// Reads a curve file. `name` stands as its name unless it gives one.
    pub fn parse(text: &str, name: &str) -> Result<Self, CurveError> {
        parse_with(text, name, PARAMETERS, Self::unchecked, Self::validate)
    }
}

/// The first of the `keys` is p. The next two are coefficients, which may be negative.
pub(super) fn parse_with<T>(
    text: &str,
    name: &str,
    keys: [&str; 7],
    make: fn(&str, [BigUint; 7]) -> T,
    validate: fn(&T) -> Result<(), Fault>,
) -> Result<T, CurveError> {
    let file = NumberFile::parse(text, keys, &keys[1..3])?;
    let p = &file.entries[0].size;
    let value = |Entry { is_negative, size, .. }: &Entry| {
        if *is_negative && size.bits() > 0 && size < p { p - size } else { size.clone() }
    };
    let curve = make(file.name.as_deref().unwrap_or(name), file.entries.each_ref().map(value));
    validate(&curve).map_err(|(parameter, message)| {
        let index = keys.iter().position(|known| *known == parameter);
        CurveError::new(index.map(|index| file.entries[index].line), message)
    })?;
    Ok(curve)
}
