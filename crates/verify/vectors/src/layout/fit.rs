//! Checking a layout, and fitting its columns to a set.

use cryptosim_ops::{Field, describe};
use cryptosim_text::require;

use super::nist;
use super::options::{Column, Format, Layout};
use crate::{Error, Set, Vector};

const WIDEST_WORD: usize = 16_384;
const MOST_GUARD_WORDS: usize = 16;

impl Layout {
    /// Checks the options, and works out each column's width.
    pub(crate) fn fit(&mut self, set: &Set) -> Result<(), Error> {
        self.check()?;
        require!(
            !self.format.is_fixed() || nist::Kind::of(set.parameters.op).is_some(),
            Inapplicable,
            "format",
            "‹format› {} is for signatures and ecdh; ‹format› nist has any fields as name = value",
            self.format
        );
        set.sequence.samples().take(1).try_for_each(|vector| self.check_constants(vector))?;
        let samples = || set.sequence.samples().map(|vector| &vector.values);
        for column in &mut self.fields {
            let field = column.field;
            require!(
                field == Field::Tags || samples().any(|values| values.contains_key(&field)),
                OutOfRange,
                "fields",
                "these vectors have no {field}; their fields are {}{}",
                Field::list(samples().take(1).flat_map(|values| values.keys())),
                if field == Field::Cycles { ", and ‹arch› adds cycles" } else { "" }
            );
            let word_bits = self.split_bits.unwrap_or(set.target.word_bits);
            let is_small = describe(set.parameters.op).kind(field).is_small();
            let guard = if is_small || field == Field::NPrimeWord { 0 } else { self.guard_words };
            let bits = set.field_bits(field);
            let words = bits.div_ceil(word_bits) + guard;
            (column.bits, column.words) = match self.split_bits {
                Some(_) if self.format == Format::C && is_small => (64, 1),
                Some(_) => (words * word_bits, words),
                None => (if guard > 0 { words * word_bits } else { bits }, 1),
            };
        }
        Ok(())
    }

    /// Whether it has a Montgomery constant.
    pub fn needs_odd_modulus(&self) -> bool {
        self.fields.iter().any(|column| column.field.needs_odd_modulus())
    }

    /// Refuses a Montgomery constant of a `vector` that has none.
    pub(crate) fn check_constants(&self, vector: &Vector) -> Result<(), Error> {
        for Column { field, .. } in &self.fields {
            require!(
                !field.needs_odd_modulus()
                    || vector.values.get(&Field::Modulus).is_none_or(|n| n.bit(0)),
                Inapplicable,
                "fields",
                "an even modulus has no {field}; drop it from ‹fields›, or add ‹exclude› even-modulus"
            );
        }
        Ok(())
    }

    fn check(&self) -> Result<(), Error> {
        let Self { format, fields, separator, .. } = self;
        require!(!fields.is_empty(), Missing, "fields", "a layout needs a field; give ‹fields›");
        require!(
            self.guard_words <= MOST_GUARD_WORDS,
            OutOfRange,
            "guard_words",
            "choose ‹guard_words› from 0 to {MOST_GUARD_WORDS}"
        );
        let widest = if *format == Format::C { 64 } else { WIDEST_WORD };
        let is_split = |bits| format.splits() && (1..=widest).contains(&bits);
        require!(
            self.split_bits.map_or(*format != Format::C, is_split),
            OutOfRange,
            "split",
            "‹format› {format} cannot have words of that width; choose ‹split› from 1 to {widest}"
        );
        let is_plain = separator.chars().all(|c| c.is_ascii_punctuation() || " \t\n".contains(c));
        require!(
            (1..=8).contains(&separator.len()) && is_plain,
            Unusable,
            "separator",
            "a separator is 1 to 8 punctuation marks or spaces"
        );
        for (index, Column { name, field, .. }) in fields.iter().enumerate() {
            let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let is_name =
                is_word && name.len() <= 64 && name.starts_with(|c: char| c.is_ascii_alphabetic());
            require!(
                is_name,
                Unusable,
                "fields",
                "{name:?} is no name for a field; use a letter, then letters, digits and _"
            );
            let repeats = fields[..index].iter().any(|other| other.name.eq_ignore_ascii_case(name));
            require!(
                !repeats,
                Inapplicable,
                "fields",
                "two fields are named {name}; rename one, as in again={field}"
            );
            let takes_text = matches!(format, Format::Csv | Format::Nist);
            require!(
                *field != Field::Tags || takes_text,
                Inapplicable,
                "fields",
                "‹format› {format} has tags only in comments; drop them from ‹fields›"
            );
        }
        Ok(())
    }
}
