//! The curves that ship with cryptosim.

use std::sync::LazyLock;

use num_bigint::BigUint;

use super::file::PARAMETERS;
use super::{Curve, Edwards, edwards};

struct Named<T> {
    /// Its name, its aliases and its object identifier, each as [`plain`] leaves it.
    keys: Vec<String>,
    has_identifier: bool,
    curve: T,
}

static CURVES: LazyLock<Vec<Named<Curve>>> =
    LazyLock::new(|| shipped("curve", PARAMETERS, Curve::unchecked));

static EDWARDS: LazyLock<Vec<Named<Edwards>>> =
    LazyLock::new(|| shipped("edwards", edwards::PARAMETERS, Edwards::unchecked));

/// What may follow a curve's name to mean its order, as [`plain`] leaves it.
const OF_ORDER: [&str; 5] = ["n", "r", "fr", "order", "scalar"];

fn shipped<T>(table: &str, keys: [&str; 7], make: fn(&str, [BigUint; 7]) -> T) -> Vec<Named<T>> {
    let read = |entry: &toml::Value| {
        let identifier = entry.get("oid");
        let aliases = entry["aliases"].as_array()?.iter().chain([&entry["name"]]).chain(identifier);
        let number =
            |key| entry[key].as_str().and_then(|hex| BigUint::parse_bytes(hex.as_bytes(), 16));
        let parameters: Vec<BigUint> = keys.into_iter().map(number).collect::<Option<_>>()?;
        Some(Named {
            keys: aliases.filter_map(toml::Value::as_str).map(plain).collect(),
            has_identifier: identifier.is_some(),
            curve: make(entry["name"].as_str()?, parameters.try_into().ok()?),
        })
    };
    let file = cryptosim_data::CURVES.parse::<toml::Table>().ok();
    let curves = file.and_then(|file| file[table].as_array()?.iter().map(read).collect());
    curves.expect("tests check every shipped curve")
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '.', "")
}

fn find<T: Clone>(curves: &[Named<T>], name: &str) -> Option<T> {
    let name = plain(name);
    curves.iter().find(|named| named.keys.contains(&name)).map(|named| named.curve.clone())
}

impl Curve {
    /// A built-in curve by its name, an alias or its object identifier. Letter case, spaces, `-`
    /// and `_` do not matter.
    pub fn named(name: &str) -> Option<Self> {
        find(&CURVES, name)
    }

    /// Every built-in curve.
    pub fn built_in() -> impl Iterator<Item = &'static Self> {
        CURVES.iter().map(|named| &named.curve)
    }
}

impl Edwards {
    /// A built-in one, as [`Curve::named`] finds it.
    pub fn named(name: &str) -> Option<Self> {
        find(&EDWARDS, name)
    }

    /// Every built-in one.
    pub fn built_in() -> impl Iterator<Item = &'static Self> {
        EDWARDS.iter().map(|named| &named.curve)
    }
}

/// The built-in curves that standards give for keys, which leaves out those of pairings.
pub fn for_keys() -> impl Iterator<Item = &'static Curve> {
    CURVES.iter().filter(|named| named.has_identifier).map(|named| &named.curve)
}

/// The p of the curve that has this name, or its order if the name goes on as in `bn254-r`.
pub fn named_prime(name: &str) -> Option<BigUint> {
    let parameters = |name: &str| {
        let of_edwards = || Edwards::named(name).map(|it| it.parameters());
        Curve::named(name).map(|it| it.parameters()).or_else(of_edwards)
    };
    let name = plain(name);
    let of_order = || OF_ORDER.iter().find_map(|mark| parameters(name.strip_suffix(mark)?));
    parameters(&name).map(|[p, ..]| p).or_else(|| of_order().map(|[.., n, _]| n))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shipped_curve_is_valid_and_has_its_aliases() {
        assert_eq!(Curve::built_in().filter(|curve| curve.validate().is_ok()).count(), 14);
        assert_eq!(Edwards::built_in().filter(|curve| curve.validate().is_ok()).count(), 2);
        for alias in ["p256", "NIST P-256", "SECP256R1", "prime256v1", "1.2.840.10045.3.1.7"] {
            assert_eq!(Curve::named(alias).unwrap().name(), "P-256");
        }
    }

    #[test]
    fn a_curve_names_two_primes() {
        let low_word = |name| named_prime(name).map(|it| it.iter_u32_digits().next().unwrap());
        let names = ["BN254", "bn254-r", "bls12_381", "BLS12-381 Fr", "ed25519-order", "p-256-x"];
        let due = [0xd87c_fd47, 0xf000_0001, 0xffff_aaab, 1, 0x5cf5_d3ed].map(Some);
        assert_eq!(names.map(low_word)[..], [&due[..], &[None]].concat());
    }
}
