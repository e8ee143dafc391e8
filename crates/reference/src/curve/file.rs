//! A user's curve in TOML.

use cryptosim_text::Toml;
use num_bigint::BigUint;
use toml::de::{DeTable, DeValue};

use super::{Curve, CurveError};
use crate::number;

pub(super) const PARAMETERS: [&str; 7] = ["p", "a", "b", "gx", "gy", "n", "h"];

impl Curve {
    /// Reads a curve file. `name` stands as its name unless it gives one.
    pub fn parse(text: &str, name: &str) -> Result<Self, CurveError> {
        let file = Toml::new(text);
        let error = |offset, message: String| file.error(offset, message);
        let table = DeTable::parse(file.text()).map_err(|cause| {
            let advice = "write lines like p = 23 or p = \"0x17\"";
            error(cause.span().map(|span| span.start), format!("{}; {advice}", cause.message()))
        })?;
        let mut name = name.to_owned();
        let mut found: [Option<(usize, bool, BigUint)>; 7] = Default::default();
        for (key, value) in table.get_ref() {
            let (offset, key) = (key.span().start, key.get_ref().to_lowercase());
            let refuse = |message: String| error(Some(offset), message);
            match (PARAMETERS.iter().position(|known| *known == key), value.get_ref()) {
                (Some(index), _) if found[index].is_some() => {
                    return Err(refuse(format!("{key} is given twice")));
                }
                (Some(index), value) => {
                    let (is_negative, size) =
                        number::from_toml(value).map_err(|why| refuse(format!("{key}: {why}")))?;
                    if is_negative && !["a", "b"].contains(&key.as_str()) {
                        return Err(refuse(format!("{key} is negative; only a and b may be")));
                    }
                    found[index] = Some((offset, is_negative, size));
                }
                (None, DeValue::String(given)) if key == "name" => {
                    name =
                        Some(given.trim()).filter(|it| !it.is_empty()).map_or(name, str::to_owned);
                }
                (None, _) => {
                    let known = PARAMETERS.join(", ");
                    return Err(refuse(format!(
                        "{key:?} is unknown; the keys are {known}, and a name in quotes"
                    )));
                }
            }
        }

        let mut parameters: [BigUint; 7] = Default::default();
        for (index, entry) in found.iter().enumerate() {
            let missing = || {
                error(
                    None,
                    format!(
                        "it has no {}; a curve needs {}",
                        PARAMETERS[index],
                        PARAMETERS.join(", ")
                    ),
                )
            };
            let (_, is_negative, size) = entry.as_ref().ok_or_else(missing)?;
            let p = &parameters[0];
            parameters[index] =
                if *is_negative && size.bits() > 0 && size < p { p - size } else { size.clone() };
        }
        let curve = Self::unchecked(&name, parameters);
        curve.validate().map_err(|(parameter, message)| {
            let entry = PARAMETERS.iter().zip(&found).find(|(known, _)| **known == parameter);
            error(entry.and_then(|(_, entry)| Some(entry.as_ref()?.0)), message)
        })?;
        Ok(curve)
    }
}
