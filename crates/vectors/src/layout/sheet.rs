//! One file of a layout, and what its formats share.

use num_bigint::BigUint;

use super::{Column, Files, Format, Layout, WordOrder, c, text, verilog, vhdl};
use crate::error::require;
use crate::set::Sequence;
use crate::vector::Vector;
use crate::words::Words;
use crate::{Error, Field, Parameters};

const WIDEST_WORD: usize = 16_384;
const MOST_GUARD_WORDS: usize = 16;

/// A file is its head, an entry for each vector, and its tail.
pub(crate) struct Sheet {
    pub(crate) name: String,
    pub(super) layout: Layout,
    pub(super) parameters: Parameters,
}

impl Layout {
    /// Checks the options, and works out each column's width.
    pub(crate) fn fit(&mut self, sequence: &Sequence) -> Result<(), Error> {
        self.check()?;
        let has = |field| {
            field == Field::Tags
                || sequence.samples().any(|vector| vector.values.contains_key(&field))
        };
        for column in &mut self.fields {
            let field = column.field;
            let known = || {
                sequence
                    .samples()
                    .take(1)
                    .flat_map(|vector| vector.values.keys())
                    .map(Field::to_string)
            };
            require!(
                has(field),
                "these vectors have no {field}; their fields are {}{}",
                known().collect::<Vec<_>>().join(", "),
                if field == Field::Cycles { ", and --arch adds cycles" } else { "" }
            );
            let word_bits = self.split_bits.unwrap_or(sequence.target.word.0);
            let guard =
                if field.is_count() || field == Field::NPrimeWord { 0 } else { self.guard_words };
            let bits = sequence.field_bits(field);
            let words = bits.div_ceil(word_bits) + guard;
            (column.bits, column.words) = match self.split_bits {
                Some(_) if self.format == Format::C && field.is_count() => (64, 1),
                Some(_) => (words * word_bits, words),
                None => (if guard > 0 { words * word_bits } else { bits }, 1),
            };
        }
        Ok(())
    }

    fn check(&self) -> Result<(), Error> {
        let Self { format, fields, separator, .. } = self;
        require!(!fields.is_empty(), "a layout needs a field; give --fields");
        require!(
            self.guard_words <= MOST_GUARD_WORDS,
            "choose --guard-words from 0 to {MOST_GUARD_WORDS}"
        );
        let widest = if *format == Format::C { 64 } else { WIDEST_WORD };
        let is_split = |bits| format.splits() && (1..=widest).contains(&bits);
        require!(
            self.split_bits.map_or(*format != Format::C, is_split),
            "--format {format} cannot have words of that width; choose --split from 1 to {widest}"
        );
        let is_plain = separator.chars().all(|c| c.is_ascii_punctuation() || " \t\n".contains(c));
        require!(
            (1..=8).contains(&separator.len()) && is_plain,
            "a separator is 1 to 8 punctuation marks or spaces"
        );
        for (index, Column { name, field, .. }) in fields.iter().enumerate() {
            let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let is_name =
                is_word && name.len() <= 64 && name.starts_with(|c: char| c.is_ascii_alphabetic());
            require!(
                is_name,
                "{name:?} is no name for a field; use a letter, then letters, digits and _"
            );
            let repeats = fields[..index].iter().any(|other| other.name.eq_ignore_ascii_case(name));
            require!(!repeats, "two fields are named {name}; rename one, as in again={field}");
            let takes_text = matches!(format, Format::Csv | Format::Nist);
            require!(
                *field != Field::Tags || takes_text,
                "--format {format} has tags only in comments; drop them from --fields"
            );
        }
        Ok(())
    }

    /// The files of this layout.
    pub(crate) fn sheets(&self, parameters: &Parameters) -> Vec<Sheet> {
        let columns = || self.fields.iter().cloned();
        let groups = match self.files {
            Files::One => vec![("vectors".to_owned(), self.fields.clone())],
            Files::PerField => {
                columns().map(|column| (column.name.clone(), vec![column])).collect()
            }
            Files::InOut => {
                let (outputs, inputs) = columns().partition(|column| column.field.is_output());
                vec![("inputs".to_owned(), inputs), ("outputs".to_owned(), outputs)]
            }
        };
        let sheet = |(stem, fields): (String, Vec<Column>)| Sheet {
            name: format!("{stem}.{}", self.format.extension()),
            layout: Self { fields, ..self.clone() },
            parameters: parameters.clone(),
        };
        groups.into_iter().filter(|(_, fields)| !fields.is_empty()).map(sheet).collect()
    }
}

impl Sheet {
    pub(crate) fn head(&self) -> String {
        let Parameters { op, bits, r_bits, seed, start, count, .. } = self.parameters;
        let mut head = self.comment(&format!(
            "cryptosim {op} vectors {start} to {}: K = {bits}, R = 2^{r_bits}, seed {seed}",
            start + count - 1
        ));
        if let Some(word_bits) = self.layout.split_bits {
            let end = if self.layout.word_order == WordOrder::LswFirst { "least" } else { "most" };
            head += &self.comment(&format!("{word_bits}-bit words, {end} significant first"));
        }
        let sizes = self.columns().iter().map(|Column { name, bits, words, .. }| {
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
            Format::Readmemh | Format::Readmemb | Format::Lines | Format::Nist => String::new(),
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
            _ => Box::new(std::iter::empty()),
        }
    }

    pub(super) fn columns(&self) -> &[Column] {
        &self.layout.fields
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

    fn comment(&self, text: &str) -> String {
        let marker = match self.layout.format {
            Format::Readmemh | Format::Readmemb | Format::Verilog | Format::C => "//",
            Format::Vhdl => "--",
            Format::Lines | Format::Csv | Format::Nist => "#",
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
