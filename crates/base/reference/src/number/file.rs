//! TOML files of big numbers by name, as for a curve or a group.

use cryptosim_text::{FileError, Toml};
use num_bigint::BigUint;
use toml::de::{DeTable, DeValue};

/// One number of a file.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Where it stands, counted from 1, for a refusal to point at.
    pub line: usize,
    pub(crate) is_negative: bool,
    /// Its value without the sign.
    pub size: BigUint,
}

/// A file that has each of `N` keys once, in any letter case.
pub struct NumberFile<const N: usize> {
    /// What it calls itself.
    pub name: Option<String>,
    /// In the order of the keys.
    pub entries: [Entry; N],
}

impl<const N: usize> NumberFile<N> {
    /// Reads `keys`, of which only those in `signed` may be negative.
    pub fn parse(text: &str, keys: [&str; N], signed: &[&str]) -> Result<Self, FileError> {
        let (file, all, first) = (Toml::new(text), keys.join(", "), keys[0]);
        let table = DeTable::parse(file.text()).map_err(|cause| {
            let advice = format!("write lines like {first} = 23 or {first} = \"0x17\"");
            file.error(
                cause.span().map(|span| span.start),
                format!("{}; {advice}", cause.message()),
            )
        })?;
        // First, so that a newer file is not blamed for its new keys.
        if let Some((_, format)) = table.get_ref().iter().find(|(key, _)| key.get_ref() == "format")
        {
            file.check_format(&file.text()[format.span()])?;
        }
        let (mut name, mut found) = (None, [const { None }; N]);
        for (key, value) in table.get_ref() {
            let (line, key) = (file.line(key.span().start), key.get_ref().to_lowercase());
            let refuse = |why: String| FileError::new(Some(line), why);
            match (keys.iter().position(|known| *known == key), key.as_str(), value.get_ref()) {
                (Some(index), ..) if found[index].is_some() => {
                    Err(refuse(format!("{key} is given twice")))?
                }
                (Some(index), _, value) => {
                    let (is_negative, size) =
                        read(value).map_err(|why| refuse(format!("{key}: {why}")))?;
                    if is_negative && !signed.contains(&key.as_str()) {
                        return Err(refuse(format!("{key} is negative, which it may not be")));
                    }
                    found[index] = Some(Entry { line, is_negative, size });
                }
                (_, "name", DeValue::String(given)) => {
                    name = Some(given.trim().to_owned()).filter(|name| !name.is_empty());
                }
                (_, "format", DeValue::Integer(_)) => {}
                _ => Err(refuse(format!(
                    "{key:?} is unknown; the keys are {all}, and a name in quotes"
                )))?,
            }
        }
        match found.iter().position(Option::is_none) {
            Some(index) => {
                Err(file.error(None, format!("it has no {}; it needs {all}", keys[index])))
            }
            None => Ok(Self { name, entries: found.map(Option::unwrap_or_default) }),
        }
    }
}

/// Whether a value is negative, and its size. An integer may be longer than TOML's 64 bits.
fn read(value: &DeValue<'_>) -> Result<(bool, BigUint), String> {
    let text = match value {
        DeValue::String(text) => text.trim().replace('−', "-"),
        DeValue::Integer(integer) => {
            let prefix = match integer.radix() {
                2 => "'b",
                8 => "'o",
                16 => "0x",
                _ => "",
            };
            format!("{prefix}{}", integer.as_str().trim_start_matches('+'))
        }
        _ => return Err("write an integer, or a number in quotes".into()),
    };
    let size = super::parse(text.strip_prefix('-').unwrap_or(&text));
    Ok((text.starts_with('-'), size.map_err(|cause| cause.to_string())?))
}
