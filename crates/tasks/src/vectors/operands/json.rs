//! Operands as JSON Lines: an object on each line, with a key for each field.

use std::fmt;

use cryptosim_reference::number::{self, NumberError};
use cryptosim_text::FileError;
use num_bigint::BigUint;
use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use super::wanted::{Collected, is_comment, spelled};

/// Only a line of `vectors.jsonl` has all these keys. Its numbers are bare hexadecimal.
const KEYS_OF_A_VECTOR: [&str; 3] = ["index", "tags", "r_bits"];

pub(super) fn read(text: &str, collected: &mut Collected<'_>) -> Result<(), FileError> {
    let lines = (1..).zip(text.lines().map(str::trim));
    for (line, text) in lines.filter(|(_, text)| !text.is_empty() && !is_comment(text)) {
        let members = members(text).map_err(|cause| {
            let cause = cause.to_string().replace("at line 1 column", "at column");
            let cure = r#"write one object on each line, as in {"a": 5, "b": "0x1f"}"#;
            FileError::new(Some(line), format!("{cause}; {cure}"))
        })?;
        let is_vector = KEYS_OF_A_VECTOR.iter().all(|key| members.iter().any(|it| it.0 == *key));
        let mut texts = Vec::new();
        for (key, value) in &members {
            match collected.wanted.field(key) {
                Some(field) => texts.push((field, value.as_str())),
                None if is_vector => {}
                None => collected.ignore(format!("key {key:.40?}")),
            }
        }
        collected.wanted.check(&texts.iter().map(|it| it.0).collect::<Vec<_>>(), line)?;
        collected.add(line, &texts, if is_vector { hexadecimal } else { spelled })?;
    }
    Ok(())
}

fn hexadecimal(text: &str) -> Result<BigUint, NumberError> {
    number::parse(&format!("0x{}", text.trim_start_matches("0x")))
}

/// Each key with the text of its value. A map would hide a key that comes twice, and a JSON number
/// would be rounded.
fn members(line: &str) -> serde_json::Result<Vec<(String, String)>> {
    struct Members;

    impl<'de> Visitor<'de> for Members {
        type Value = Vec<(String, String)>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut members = Vec::new();
            while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
                let string = serde_json::from_str(value.get());
                members.push((key, string.unwrap_or_else(|_| value.get().to_owned())));
            }
            Ok(members)
        }
    }

    let mut deserializer = serde_json::Deserializer::from_str(line);
    let members = deserializer.deserialize_map(Members)?;
    deserializer.end().map(|()| members)
}
