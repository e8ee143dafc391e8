//! A package with an array of records, valid from VHDL-93 on.

use num_bigint::BigUint;

use super::options::Column;
use super::sheet::{Sheet, hex, pieces, zero_padded};
use crate::Vector;
use crate::words::Words;

pub(super) const TAIL: &str = "  );\nend package cryptosim_vectors;\n";

pub(super) fn head(sheet: &Sheet) -> String {
    let element = |Column { name, bits, .. }: &Column| {
        format!("    {name} : std_logic_vector({} downto 0);\n", bits - 1)
    };
    let elements: String = sheet.layout.fields.iter().map(element).collect();
    format!(
        "library ieee;\n\
         use ieee.std_logic_1164.all;\n\n\
         package cryptosim_vectors is\n  \
           constant VECTOR_COUNT : natural := {};\n  \
           type vector_t is record\n{elements}  end record;\n  \
           type vector_array_t is array (0 to VECTOR_COUNT - 1) of vector_t;\n  \
           constant VECTORS : vector_array_t := (\n",
        sheet.parameters.count
    )
}

pub(super) fn entry(sheet: &Sheet, vector: &Vector, position: u64) -> String {
    let element = |Column { name, field, bits, .. }: &Column| {
        let literals: Vec<String> = pieces(&vector.values[field], *bits)
            .map(|(piece, bits)| literal(&piece, bits))
            .collect();
        format!("      {name} => {}", literals.join("\n        & "))
    };
    let elements: Vec<String> = sheet.layout.fields.iter().map(element).collect();
    let comma = if position + 1 < sheet.parameters.count { "," } else { "" };
    format!("    {position} => (\n{}){comma}\n", elements.join(",\n"))
}

/// Before VHDL-2008 a hexadecimal literal is whole digits, so the bits above them go in binary.
fn literal(value: &BigUint, bits: usize) -> String {
    let whole = bits / 4 * 4;
    let binary = format!("\"{}\"", zero_padded(format!("{:b}", value >> whole), bits - whole));
    let digits = format!("x\"{}\"", hex(&Words(whole).get(value, 0), whole));
    match (bits - whole, whole) {
        (0, _) => digits,
        (_, 0) => binary,
        _ => format!("{binary} & {digits}"),
    }
}
