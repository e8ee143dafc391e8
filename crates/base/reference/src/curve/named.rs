//! The curves that ship with cryptosim.

use std::sync::LazyLock;

use num_bigint::BigUint;

use super::Curve;
use super::file::PARAMETERS;

struct Named {
    /// Its name, its aliases and its object identifier, each as [`plain`] leaves it.
    keys: Vec<String>,
    curve: Curve,
}

static CURVES: LazyLock<Vec<Named>> = LazyLock::new(|| {
    let read = |entry: &toml::Value| {
        let aliases = entry["aliases"].as_array()?.iter().chain([&entry["name"], &entry["oid"]]);
        let number =
            |key| entry[key].as_str().and_then(|hex| BigUint::parse_bytes(hex.as_bytes(), 16));
        let parameters: Vec<BigUint> = PARAMETERS.into_iter().map(number).collect::<Option<_>>()?;
        Some(Named {
            keys: aliases.filter_map(toml::Value::as_str).map(plain).collect(),
            curve: Curve::unchecked(entry["name"].as_str()?, parameters.try_into().ok()?),
        })
    };
    let file = cryptosim_data::CURVES.parse::<toml::Table>().ok();
    let curves = file.and_then(|file| file["curve"].as_array()?.iter().map(read).collect());
    curves.expect("tests check every shipped curve")
});

fn plain(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '.', "")
}

impl Curve {
    /// A built-in curve by its name, an alias or its object identifier. Letter case, spaces, `-`
    /// and `_` do not matter.
    pub fn named(name: &str) -> Option<Self> {
        let name = plain(name);
        CURVES.iter().find(|named| named.keys.contains(&name)).map(|named| named.curve.clone())
    }

    /// Every built-in curve.
    pub fn built_in() -> impl Iterator<Item = &'static Self> {
        CURVES.iter().map(|named| &named.curve)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shipped_curve_is_valid_and_has_its_aliases() {
        assert_eq!(Curve::built_in().filter(|curve| curve.validate().is_ok()).count(), 12);
        for alias in ["p256", "NIST P-256", "SECP256R1", "prime256v1", "1.2.840.10045.3.1.7"] {
            assert_eq!(Curve::named(alias).unwrap().name(), "P-256");
        }
    }
}
