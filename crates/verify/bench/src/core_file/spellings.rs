//! The keys that may be written in more than one way.

use std::collections::BTreeMap;

use cryptosim_text::one_or_many;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A pin, or a table of its `pin` and its `period`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "ClockKeys", into = "ClockKeys")]
pub(crate) struct Clock {
    pub(crate) pin: String,
    /// In nanoseconds.
    pub(crate) period: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a pin, or { pin = \"clk\", period = \"2.5ns\" }"
)]
enum ClockKeys {
    Pin(String),
    Timed { pin: String, period: toml::Value },
}

/// A file that lists sources.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a file, or { file = \"sim/files.f\", from = \".\" }"
)]
pub enum FileList {
    /// Its paths start from its own folder.
    Beside(String),
    /// They start from another.
    From {
        /// The list.
        file: String,
        /// That folder.
        from: String,
    },
}

/// A time or a frequency, in nanoseconds. A bare number is those.
fn period(text: &str) -> Option<f64> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let number: f64 = number.trim().parse().ok()?;
    let period = match unit {
        "" | "ns" => number,
        "ps" => number / 1e3,
        "us" => number * 1e3,
        "khz" => 1e6 / number,
        "mhz" => 1e3 / number,
        "ghz" => 1.0 / number,
        _ => return None,
    };
    (period.is_normal() && period > 0.0).then_some(period)
}

impl TryFrom<ClockKeys> for Clock {
    type Error = &'static str;

    fn try_from(keys: ClockKeys) -> Result<Self, Self::Error> {
        Ok(match keys {
            ClockKeys::Pin(pin) => Self { pin, period: None },
            ClockKeys::Timed { pin, period: stated } => {
                let text = stated.as_str().map_or_else(|| stated.to_string(), str::to_owned);
                let wrong = "a clock's `period` must be a time such as \"2.5ns\", or a rate such as \"400MHz\"";
                Self { pin, period: Some(period(&text).ok_or(wrong)?) }
            }
        })
    }
}

impl From<Clock> for ClockKeys {
    fn from(Clock { pin, period }: Clock) -> Self {
        match period {
            None => Self::Pin(pin),
            Some(period) => Self::Timed { pin, period: period.into() },
        }
    }
}

pub(super) fn some_list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    source: D,
) -> Result<Option<Vec<T>>, D::Error> {
    one_or_many(source).map(Some)
}

pub(super) fn one_or_list<S: Serializer, T: Serialize>(
    list: &Option<Vec<T>>,
    out: S,
) -> Result<S::Ok, S::Error> {
    match list.as_deref() {
        Some([only]) => only.serialize(out),
        other => other.serialize(out),
    }
}

/// A table whose keys may have dots with no quotes around them, which TOML takes for tables within it.
pub(super) fn dotted<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    source: D,
) -> Result<BTreeMap<String, T>, D::Error> {
    let (mut open, mut flat) = (Vec::from_iter(toml::Table::deserialize(source)?), BTreeMap::new());
    while let Some((key, value)) = open.pop() {
        if let toml::Value::Table(inner) = value {
            open.extend(inner.into_iter().map(|(own, value)| (format!("{key}.{own}"), value)));
            continue;
        }
        let value = value
            .try_into()
            .map_err(|it: toml::de::Error| D::Error::custom(format!("{key}: {}", it.message())))?;
        if flat.insert(key.clone(), value).is_some() {
            return Err(D::Error::custom(format!("{key} is given twice")));
        }
    }
    Ok(flat)
}
