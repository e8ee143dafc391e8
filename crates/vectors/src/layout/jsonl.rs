//! JSON Lines: every field of every vector.

use serde_json::Value;

use crate::Field;
use crate::vector::Vector;

/// The file's name.
pub(crate) const NAME: &str = "vectors.jsonl";

pub(crate) fn line(vector: &Vector) -> String {
    let mut members = Vec::new();
    for (&field, value) in &vector.values {
        members.push(if field.is_count() {
            format!("\"{field}\":{value}")
        } else {
            format!("\"{field}\":\"{value:x}\"")
        });
        if field == Field::Index {
            members.push(format!("\"tags\":{}", Value::from(vector.tags.clone())));
        } else if field == Field::ResultInfinity {
            let [x, y] = [Field::ResultX, Field::ResultY].map(|field| &vector.values[&field]);
            let point = match value.bit(0) {
                true => "\"infinity\"".to_owned(),
                false => format!("{{\"x\":\"{x:x}\",\"y\":\"{y:x}\"}}"),
            };
            members.push(format!("\"result\":{point},\"raw\":{point}"));
        }
    }
    format!("{{{}}}\n", members.join(","))
}
