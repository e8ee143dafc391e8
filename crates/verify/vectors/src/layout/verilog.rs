//! An include file: a `localparam` for each value, and a function for each field that looks it up.

use super::options::Column;
use super::sheet::{Sheet, hex, pieces};
use crate::Vector;

pub(super) fn head(sheet: &Sheet) -> String {
    let width = |Column { name, bits, .. }: &Column| {
        format!("localparam {}_BITS = {bits};\n", constant("VECTOR", name))
    };
    format!("localparam VECTOR_COUNT = {};\n", sheet.parameters.count)
        + &sheet.layout.fields.iter().map(width).collect::<String>()
}

pub(super) fn entry(sheet: &Sheet, vector: &Vector, position: u64) -> String {
    let parameter = |Column { name, field, bits, .. }: &Column| {
        let literals = pieces(&vector.values[field], *bits)
            .map(|(piece, bits)| format!("{bits}'h{}", hex(&piece, bits)));
        let value = match &literals.collect::<Vec<_>>()[..] {
            [whole] => whole.clone(),
            parts => format!("{{\n  {}}}", parts.join(",\n  ")),
        };
        let name = constant(&format!("V{position}"), name);
        format!("localparam [{}:0] {name} = {value};\n", bits - 1)
    };
    sheet.layout.fields.iter().map(parameter).collect()
}

pub(super) fn tail(sheet: &Sheet) -> impl Iterator<Item = String> {
    sheet.layout.fields.iter().flat_map(|Column { name, bits, .. }| {
        let function = format!("vector_{name}");
        let head = format!(
            "\nfunction [{}:0] {function}(input integer position);\n  case (position)\n",
            bits - 1
        );
        let tail = format!("    default: {function} = 0;\n  endcase\nendfunction\n");
        let cases = (0..sheet.parameters.count).map(move |position| {
            format!("    {position}: {function} = {};\n", constant(&format!("V{position}"), name))
        });
        [head].into_iter().chain(cases).chain([tail])
    })
}

fn constant(prefix: &str, name: &str) -> String {
    format!("{prefix}_{}", name.to_uppercase())
}
