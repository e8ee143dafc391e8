//! A written set as a template's `vectors`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use cryptosim_ops::Field;
use minijinja::{Error, ErrorKind, Value};
use num_bigint::BigUint;

use super::numbers;

/// The `count` vectors of the JSON Lines at `path`. Each loop over them reads the file anew.
pub(super) fn stored(path: &Path, count: u64) -> Value {
    let path = path.to_owned();
    Value::make_iterable(move || {
        let mut reader = File::open(&path).map(BufReader::new);
        // A range knows its length, which gives a loop its `loop.last`.
        (0..count as usize).map(move |_| {
            let reader = reader.as_mut().map_err(|cause| io::Error::from(cause.kind()));
            reader.and_then(next_vector).unwrap_or_else(|cause| {
                Error::from(ErrorKind::InvalidOperation).with_source(cause).into()
            })
        })
    })
}

fn next_vector(reader: &mut BufReader<File>) -> io::Result<Value> {
    let mut line = String::new();
    reader.read_line(&mut line)?;
    let members: BTreeMap<Field, serde_json::Value> = serde_json::from_str(&line)?;
    let field = |(field, member): (Field, _)| Some((field.to_string(), value(&member)?));
    Ok(Value::from_pairs(members.into_iter().filter_map(field)))
}

/// A flag or a byte string is the number that a pin carries. `None` for a point's `result` and
/// `raw`, which only repeat its three fields.
fn value(member: &serde_json::Value) -> Option<Value> {
    if let Some(tags) = member.as_array() {
        return Some(tags.iter().filter_map(serde_json::Value::as_str).collect());
    }
    let number = |digits| BigUint::parse_bytes(format!("0{digits}").as_bytes(), 16);
    let big = || member.as_str().and_then(number).map(numbers::value);
    member.as_u64().or(member.as_bool().map(u64::from)).map(Value::from).or_else(big)
}
