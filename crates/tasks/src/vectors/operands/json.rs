//! Operands as JSON: objects with a key for each field, one after another or in an array.

use std::fmt;

use cryptosim_check::Radix;
use cryptosim_text::FileError;
use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use super::radix;
use super::wanted::{Collected, is_comment};

const CURE: &str = r#"write an object for each case, as in {"a": 5, "b": "0x1f"}"#;

pub(super) fn read(text: &str, collected: &mut Collected<'_>) -> Result<(), FileError> {
    let lines = text.lines().map(|line| if is_comment(line.trim_start()) { "" } else { line });
    let text = lines.collect::<Vec<_>>().join("\n");
    // The line on which a part of `text` starts. Parts come in order.
    let (mut counted, mut line) = (0, 1);
    let mut line_of = |part: &str| {
        let offset = part.as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..offset].matches('\n').count();
        counted = offset;
        line
    };
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>();
    while let Some(value) = values.next() {
        let cases = value.and_then(|value| match value.get().starts_with('[') {
            true => serde_json::from_str(value.get()),
            false => Ok(vec![value]),
        });
        let cases = cases.map_err(|cause| {
            let line = line_of(text[values.byte_offset()..].trim_start());
            FileError::new(Some(line), format!("{cause}; {CURE}"))
        })?;
        for case in cases {
            read_case(case.get(), line_of(case.get()), collected)?;
        }
    }
    Ok(())
}

fn read_case(object: &str, line: usize, collected: &mut Collected<'_>) -> Result<(), FileError> {
    let members = members(object)
        .map_err(|_| FileError::new(Some(line), format!("it is no object; {CURE}")))?;
    let get = |key: &str| members.iter().find(|it| it.0 == key).map(|it| it.1.get());
    // A whole line of `vectors.jsonl`, whose strings are hexadecimal.
    let is_vector = get("index").and(get("r_bits")).and(get("tags")).is_some_and(radix::is_tags);
    let wanted = collected.wanted;
    let mut texts = Vec::new();
    for (key, value) in &members {
        match (wanted.field(key), serde_json::from_str::<String>(value.get())) {
            (Some(field), Ok(text)) => {
                texts.push((field, text, wanted.radix.or(is_vector.then_some(Radix::Hex))));
            }
            (Some(field), Err(_)) => texts.push((field, value.get().to_owned(), Some(Radix::Dec))),
            (None, _) if is_vector => {}
            (None, _) => collected.ignore(format!("key {key:.40?}")),
        }
    }
    wanted.check(&texts.iter().map(|it| it.0).collect::<Vec<_>>(), line)?;
    collected.evidence.suspect("it is a JSON string");
    collected.add(line, &Vec::from_iter(texts.iter().map(|it| (it.0, it.1.as_str(), it.2))))
}

/// Each key with the text of its value. A map would hide a key that comes twice, and a JSON number
/// would be rounded.
fn members(object: &str) -> serde_json::Result<Vec<(String, &RawValue)>> {
    struct Members;

    impl<'de> Visitor<'de> for Members {
        type Value = Vec<(String, &'de RawValue)>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut members = Vec::new();
            while let Some(member) = map.next_entry()? {
                members.push(member);
            }
            Ok(members)
        }
    }

    serde_json::Deserializer::from_str(object).deserialize_map(Members)
}
