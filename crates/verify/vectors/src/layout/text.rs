//! The formats that are plain data: numbers alone, CSV, and `name = value`.

use cryptosim_ops::{Field, Kind};
use num_bigint::BigUint;

use super::options::{Column, Format};
use super::sheet::{Sheet, hex, zero_padded};
use crate::Vector;

/// Every word of every field. Counts are in the same radix as the rest, so one loop reads them all.
pub(super) fn numbers(sheet: &Sheet, vector: &Vector) -> String {
    let word_bits = |column: &Column| column.bits / column.words;
    // The words of one memory all have one width.
    let widest = sheet.layout.fields.iter().map(word_bits).max().unwrap_or(0);
    let mut numbers = Vec::new();
    for column in &sheet.layout.fields {
        numbers.extend(sheet.words(column, vector).iter().map(|word| match sheet.layout.format {
            Format::Readmemh => hex(word, widest),
            Format::Readmemb => zero_padded(format!("{word:b}"), widest),
            _ => number(sheet, word, word_bits(column)),
        }));
    }
    numbers.join(&sheet.layout.separator) + "\n"
}

pub(super) fn csv_head(sheet: &Sheet) -> String {
    csv_record(sheet, |column| column.name.clone())
}

pub(super) fn csv_row(sheet: &Sheet, vector: &Vector) -> String {
    csv_record(sheet, |column| cell(sheet, column, vector))
}

/// Nothing is quoted: a manifest fixes the bytes, and a new layout has no cell that needs it.
fn csv_record(sheet: &Sheet, cell: impl Fn(&Column) -> String) -> String {
    // Of a separator such as ", ", the first mark delimits and the rest pads the next cell.
    let (delimiter, padding) = sheet.layout.separator.split_at(1);
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter.as_bytes()[0])
        .quote_style(csv::QuoteStyle::Never)
        .buffer_capacity(256)
        .from_writer(Vec::new());
    let pads = std::iter::once("").chain(std::iter::repeat(padding));
    let cells = pads.zip(&sheet.layout.fields).map(|(pad, column)| pad.to_owned() + &cell(column));
    let bytes = writer.write_record(cells).ok().and_then(|()| writer.into_inner().ok());
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).expect("ASCII is written to memory")
}

/// A line for each field, and an empty one after the vector.
pub(super) fn named(sheet: &Sheet, vector: &Vector) -> String {
    let line = |column: &Column| {
        format!("{}{}{}\n", column.name, sheet.layout.separator, cell(sheet, column, vector))
    };
    sheet.layout.fields.iter().map(line).collect::<String>() + "\n"
}

fn cell(sheet: &Sheet, column: &Column, vector: &Vector) -> String {
    let field = column.field;
    match sheet.kind(column) {
        _ if field == Field::Tags => vector.tags.join(" "),
        Kind::Count | Kind::Flag => vector.values[&field].to_string(),
        Kind::Number => number(sheet, &vector.values[&field], column.bits),
        // Its digits tell its length, so it is never padded or cut.
        Kind::Bytes => format!("{}{}", prefix(sheet), vector.values.value(field)),
    }
}

fn prefix(sheet: &Sheet) -> &'static str {
    if sheet.layout.hex_prefix { "0x" } else { "" }
}

fn number(sheet: &Sheet, value: &BigUint, bits: usize) -> String {
    prefix(sheet).to_owned() + &hex(value, if sheet.layout.pad { bits } else { 0 })
}
