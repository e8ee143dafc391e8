//! A header with an array of structs, valid as C99 and as C++.

use super::options::Column;
use super::sheet::{Sheet, hex};
use crate::Vector;

pub(super) const TAIL: &str = "};\n\n#endif\n";

fn word_bits(sheet: &Sheet) -> usize {
    sheet.layout.split_bits.unwrap_or(64)
}

pub(super) fn head(sheet: &Sheet) -> String {
    let word_type = format!("uint{}_t", word_bits(sheet).next_power_of_two().max(8));
    let member = |column: &Column| match sheet.kind(column).is_small() {
        true => format!("    uint64_t {};\n", column.name),
        false => format!("    {word_type} {}[{}];\n", column.name, column.words),
    };
    let members: String = sheet.layout.fields.iter().map(member).collect();
    format!(
        "#ifndef CRYPTOSIM_VECTORS_H\n#define CRYPTOSIM_VECTORS_H\n\n\
         #include <stdint.h>\n\n\
         #define CRYPTOSIM_VECTOR_COUNT {}\n#define CRYPTOSIM_WORD_BITS {}\n\n\
         struct cryptosim_vector {{\n{members}}};\n\n\
         static const struct cryptosim_vector cryptosim_vectors[CRYPTOSIM_VECTOR_COUNT] = {{\n",
        sheet.parameters.count,
        word_bits(sheet)
    )
}

pub(super) fn entry(sheet: &Sheet, vector: &Vector) -> String {
    let member = |column: &Column| {
        if sheet.kind(column).is_small() {
            return format!("{}u", vector.values[&column.field]);
        }
        let literal = |word| format!("0x{}", hex(&word, word_bits(sheet)));
        let words: Vec<String> = sheet.words(column, vector).into_iter().map(literal).collect();
        let lines: Vec<String> = words.chunks(8).map(|line| line.join(", ")).collect();
        format!("{{{}}}", lines.join(",\n      "))
    };
    let members: Vec<String> = sheet.layout.fields.iter().map(member).collect();
    format!("    {{{}}},\n", members.join(",\n     "))
}
