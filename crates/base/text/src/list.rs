//! Lists in TOML files, where a single value reads as a list of one.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// The items of `key = [1, 2]`, or the one of `key = 1`. An item cannot be `Spanned`, but the list can.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct List<T>(pub Vec<T>);

/// Reads a `Vec` as a [`List`], for `#[serde(deserialize_with = "one_or_many")]`.
pub fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    deserializer.deserialize_any(Items(PhantomData))
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        one_or_many(deserializer).map(Self)
    }
}

/// An untagged enum would read the same, and lose the cause and the line of a bad item.
struct Items<T>(PhantomData<T>);

fn one<'de, D: Deserializer<'de>, T: Deserialize<'de>>(item: D) -> Result<Vec<T>, D::Error> {
    Ok(vec![T::deserialize(item)?])
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value or a list of values")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Vec<T>, A::Error> {
        one(MapAccessDeserializer::new(table))
    }

    fn visit_str<E: Error>(self, item: &str) -> Result<Vec<T>, E> {
        one(item.into_deserializer())
    }

    fn visit_i64<E: Error>(self, item: i64) -> Result<Vec<T>, E> {
        one(item.into_deserializer())
    }

    fn visit_u64<E: Error>(self, item: u64) -> Result<Vec<T>, E> {
        one(item.into_deserializer())
    }

    fn visit_f64<E: Error>(self, item: f64) -> Result<Vec<T>, E> {
        one(item.into_deserializer())
    }

    fn visit_bool<E: Error>(self, item: bool) -> Result<Vec<T>, E> {
        one(item.into_deserializer())
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use toml::Spanned;

    use super::*;
    use crate::Toml;

    #[derive(Debug, Deserialize)]
    struct File {
        #[serde(default, deserialize_with = "one_or_many")]
        sources: Vec<PathBuf>,
        ratios: Option<Spanned<List<f64>>>,
    }

    #[test]
    fn a_single_value_is_a_list_of_one() {
        for (text, sources, ratios) in [
            ("sources = 'a.v'\nratios = 2", &["a.v"][..], &[2.0][..]),
            ("sources = ['a.v', 'b.v']\nratios = [1.5, 2]", &["a.v", "b.v"], &[1.5, 2.0]),
        ] {
            let file: File = Toml::new(text).parse().unwrap();
            assert_eq!(file.sources, Vec::from_iter(sources.iter().map(PathBuf::from)));
            assert_eq!(file.ratios.unwrap().into_inner().0, ratios);
        }
    }

    #[test]
    fn a_bad_item_keeps_its_line_and_cause() {
        for text in ["\nratios = 'x'", "ratios = [1,\n'x']"] {
            let error = Toml::new(text).parse::<File>().unwrap_err().to_string();
            assert_eq!(error, "line 2: invalid type: string \"x\", expected f64");
        }
    }
}
