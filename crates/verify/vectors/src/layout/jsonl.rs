//! JSON Lines: every field of every vector.

use std::fmt::{self, Write};

use serde_json::Value;

use crate::Field;
use crate::vector::Vector;

/// The file's name.
pub const NAME: &str = "vectors.jsonl";

pub(crate) fn line(vector: &Vector) -> String {
    format!("{{{}}}\n", fmt::from_fn(|out| write_members(out, vector)))
}

fn write_members(out: &mut impl Write, vector: &Vector) -> fmt::Result {
    for (place, (&field, value)) in vector.values.iter().enumerate() {
        let comma = if place == 0 { "" } else { "," };
        if field.is_count() {
            write!(out, "{comma}\"{field}\":{value}")?;
        } else {
            write!(out, "{comma}\"{field}\":\"{value:x}\"")?;
        }
        if field == Field::Index {
            write!(out, ",\"tags\":{}", Value::from(vector.tags.clone()))?;
        } else if field == Field::ResultInfinity {
            let [x, y] = [Field::ResultX, Field::ResultY].map(|field| &vector.values[&field]);
            let point = match value.bit(0) {
                true => "\"infinity\"".to_owned(),
                false => format!("{{\"x\":\"{x:x}\",\"y\":\"{y:x}\"}}"),
            };
            write!(out, ",\"result\":{point},\"raw\":{point}")?;
        }
    }
    Ok(())
}
