//! A header with an array of structs, valid as C99 and as C++.

use super::options::Column;
use super::sheet::{Sheet, hex};
use crate::vector::Vector;

pub(super) const TAIL: &str = "};\n\n#endif\n";

fn word_bits(sheet: &Sheet) -> usize {
    sheet.layout.split_bits.unwrap_or(64)
}

pub(super) fn head(sheet: &Sheet) -> String {
    let member = |column @ Column { name, words, .. }: &Column| match sheet.kind(column).is_small()
    {
        true => format!("    uint64_t {name};\n"),
        false => {
            format!("    uint{}_t {name}[{words}];\n", word_bits(sheet).next_power_of_two().max(8))
        }
    };
    let members: String = sheet.columns().iter().map(member).collect();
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
        let words: Vec<String> = sheet
            .words(column, vector)
            .iter()
            .map(|word| format!("0x{}", hex(word, word_bits(sheet))))
            .collect();
        let lines: Vec<String> = words.chunks(8).map(|line| line.join(", ")).collect();
        format!("{{{}}}", lines.join(",\n      "))
    };
    format!(
        "    {{{}}},\n",
        sheet.columns().iter().map(member).collect::<Vec<_>>().join(",\n     ")
    )
}
