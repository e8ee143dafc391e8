//! JSON Lines: every field of every vector.

use std::fmt::{self, Write};

use cryptosim_ops::{Field, Kind, Operation};
use serde_json::Value;

use crate::Vector;

/// The file's name.
pub const NAME: &str = "vectors.jsonl";

pub(crate) fn line(operation: &Operation, vector: &Vector) -> String {
    format!("{{{}}}\n", fmt::from_fn(|out| write_members(out, operation, vector)))
}

fn write_members(out: &mut impl Write, operation: &Operation, vector: &Vector) -> fmt::Result {
    for (place, (&field, value)) in vector.values.iter().enumerate() {
        let comma = if place == 0 { "" } else { "," };
        write!(out, "{comma}\"{field}\":")?;
        match (operation.kind(field), field) {
            (Kind::Flag, Field::Named(_)) => write!(out, "{}", value.bit(0))?,
            // Stored sets have the marks of infinity as 0 and 1.
            (Kind::Flag | Kind::Count, _) => write!(out, "{value}")?,
            (Kind::Number, _) => write!(out, "\"{value:x}\"")?,
            (Kind::Bytes, _) => write!(out, "\"{}\"", vector.values.value(field))?,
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
