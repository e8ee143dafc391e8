//! Operands as JSON: objects with a key for each field, one after another or in an array.

use cryptosim_text::spelling::Radix;
use cryptosim_text::table::is_comment;
use cryptosim_text::{FileError, Members};
use serde_json::value::RawValue;

use super::radix;
use super::wanted::Collected;

const CURE: &str = r#"write an object for each case, as in {"a": 5, "b": "0x1f"}"#;

pub(super) fn read(text: &str, collected: &mut Collected<'_>) -> Result<(), FileError> {
    let lines = text.lines().map(|line| if is_comment(line) { "" } else { line });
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
    // Values stay as text, since a JSON number would be rounded.
    let Members::<&RawValue>(members) = serde_json::from_str(object)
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
    wanted.check(texts.iter().map(|it| it.0), line)?;
    collected.evidence.suspect("it is a JSON string");
    collected.add(line, &Vec::from_iter(texts.iter().map(|it| (it.0, it.1.as_str(), it.2))))
}
