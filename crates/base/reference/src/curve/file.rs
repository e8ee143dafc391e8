//! A user's curve in TOML.

use super::{Curve, CurveError};
use crate::number::{Entry, NumberFile};

pub(super) const PARAMETERS: [&str; 7] = ["p", "a", "b", "gx", "gy", "n", "h"];

impl Curve {
    /// Reads a curve file. `name` stands as its name unless it gives one.
    pub fn parse(text: &str, name: &str) -> Result<Self, CurveError> {
        let file = NumberFile::parse(text, PARAMETERS, &["a", "b"])?;
        let p = &file.entries[0].size;
        let value = |Entry { is_negative, size, .. }: &Entry| {
            if *is_negative && size.bits() > 0 && size < p { p - size } else { size.clone() }
        };
        let curve = Self::unchecked(
            file.name.as_deref().unwrap_or(name),
            file.entries.each_ref().map(value),
        );
        curve.validate().map_err(|(parameter, message)| {
            let index = PARAMETERS.iter().position(|known| *known == parameter);
            CurveError::new(index.map(|index| file.entries[index].line), message)
        })?;
        Ok(curve)
    }
}
