//! One file of a layout: its text in whichever format it has, and what the formats share.

use cryptosim_ops::{Field, Kind, Role, WordOrder, describe};
use num_bigint::BigUint;

use super::options::{Column, Files, Format, Layout};
use super::{c, nist, text, verilog, vhdl};
use crate::words::Words;
use crate::{Parameters, Vector};

/// A file is its head, an entry for each vector, and its tail.
pub(crate) struct Sheet {
    pub(crate) name: String,
    pub(super) layout: Layout,
    pub(super) parameters: Parameters,
}

impl Layout {
    /// The files of this layout.
    pub(crate) fn sheets(&self, parameters: &Parameters) -> Vec<Sheet> {
        let columns = || self.fields.iter().cloned();
        let groups = match self.files {
            Files::One => vec![("vectors".to_owned(), self.fields.clone())],
            Files::PerField => {
                columns().map(|column| (column.name.clone(), vec![column])).collect()
            }
            Files::InOut => {
                let role = |column: &Column| describe(parameters.op).spec(column.field).role;
                let (outputs, inputs) = columns().partition(|column| role(column) == Role::Output);
                vec![("inputs".to_owned(), inputs), ("outputs".to_owned(), outputs)]
            }
        };
        let sheet = |(stem, fields): (String, Vec<Column>)| Sheet {
            name: format!("{stem}.{}", self.format.extension()),
            layout: Self { fields, ..self.clone() },
            parameters: Parameters { cases: None, ..parameters.clone() },
        };
        groups.into_iter().filter(|(_, fields)| !fields.is_empty()).map(sheet).collect()
    }
}

impl Sheet {
    pub(super) fn kind(&self, column: &Column) -> Kind {
        describe(self.parameters.op).kind(column.field)
    }

    /// The words of a column in the file's order, or its whole value.
    pub(super) fn words(&self, column: &Column, vector: &Vector) -> Vec<BigUint> {
        let mut words =
            Words(column.bits / column.words).split(&vector.values[&column.field], column.words);
        if self.layout.word_order == WordOrder::MswFirst {
            words.reverse();
        }
        words
    }

    pub(crate) fn head(&self) -> String {
        if self.layout.format.is_fixed() {
            return nist::head(self);
        }
        let Parameters { op, bits, r_bits, seed, start, count, .. } = self.parameters;
        let mut head = self.comment(&format!(
            "cryptosim {op} vectors {start} to {}: K = {bits}, R = 2^{r_bits}, seed {seed}",
            start + count - 1
        ));
        if let Some(word_bits) = self.layout.split_bits {
            let end = if self.layout.word_order == WordOrder::LswFirst { "least" } else { "most" };
            head += &self.comment(&format!("{word_bits}-bit words, {end} significant first"));
        }
        let sizes = self.layout.fields.iter().map(|Column { name, bits, words, .. }| {
            match self.layout.split_bits {
                Some(_) => format!("{name} ({words} word{})", if *words == 1 { "" } else { "s" }),
                None => format!("{name} ({bits} bits)"),
            }
        });
        head += &self.comment(&format!("each vector: {}", sizes.collect::<Vec<_>>().join(", ")));
        head + &match self.layout.format {
            Format::Verilog => verilog::head(self),
            Format::Vhdl => vhdl::head(self),
            Format::C => c::head(self),
            Format::Csv => text::csv_head(self),
            Format::Readmemh
            | Format::Readmemb
            | Format::Lines
            | Format::Nist
            | Format::Rsp
            | Format::Acvp => String::new(),
        }
    }

    /// The entry of the vector that is `position` places after the set's first.
    pub(crate) fn entry(&self, vector: &Vector, position: u64) -> String {
        let comment =
            self.comment(&format!("{}: {}", vector.values[&Field::Index], vector.tags.join(" ")));
        match self.layout.format {
            Format::Readmemh | Format::Readmemb | Format::Lines => {
                comment + &text::numbers(self, vector)
            }
            Format::Csv => comment + &text::csv_row(self, vector),
            Format::Nist => comment + &text::named(self, vector),
            Format::Rsp => comment + &nist::record(self, vector),
            Format::Acvp => nist::group(self, vector, position),
            Format::Verilog => comment + &verilog::entry(self, vector, position),
            Format::Vhdl => comment + &vhdl::entry(self, vector, position),
            Format::C => comment + &c::entry(self, vector),
        }
    }

    /// The tail, in pieces, since it may have a line for each vector.
    pub(crate) fn tail(&self) -> Box<dyn Iterator<Item = String> + '_> {
        match self.layout.format {
            Format::Verilog => Box::new(verilog::tail(self)),
            Format::Vhdl => Box::new(std::iter::once(vhdl::TAIL.to_owned())),
            Format::C => Box::new(std::iter::once(c::TAIL.to_owned())),
            Format::Acvp => Box::new(std::iter::once(nist::ACVP_TAIL.to_owned())),
            Format::Readmemh
            | Format::Readmemb
            | Format::Lines
            | Format::Csv
            | Format::Nist
            | Format::Rsp => Box::new(std::iter::empty()),
        }
    }

    fn comment(&self, text: &str) -> String {
        let marker = match self.layout.format {
            Format::Readmemh | Format::Readmemb | Format::Verilog | Format::C => "//",
            Format::Vhdl => "--",
            Format::Lines | Format::Csv | Format::Nist | Format::Rsp | Format::Acvp => "#",
        };
        if self.layout.comments { format!("{marker} {text}\n") } else { String::new() }
    }
}

/// Exactly the hexadecimal digits that `bits` bits take.
pub(super) fn hex(value: &BigUint, bits: usize) -> String {
    zero_padded(format!("{value:x}"), bits.div_ceil(4))
}

/// The formatter's own padding stops at 65,535 characters.
pub(super) fn zero_padded(digits: String, length: usize) -> String {
    "0".repeat(length.saturating_sub(digits.len())) + &digits
}

/// `value` as pieces of at most 256 bits with their widths, highest first. Compilers limit the
/// length of a literal.
pub(super) fn pieces(value: &BigUint, bits: usize) -> impl Iterator<Item = (BigUint, usize)> {
    let pieces = Words(256).split(value, bits.div_ceil(256)).into_iter().enumerate();
    pieces.map(move |(index, piece)| (piece, (bits - 256 * index).min(256))).rev()
}
