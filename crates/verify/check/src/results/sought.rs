//! What a results file should hold, by its set and by the user's word.

use cryptosim_ops::{Field, WordOrder};
use cryptosim_text::spelling::Radix;
use cryptosim_vectors::Parameters;
use cryptosim_vectors::layout::{Column, Format, Layout};
use cryptosim_vectors::manifest::Manifest;

use super::error::ResultsError;
use super::label::{Candidate, Slot, normalised};

/// How a results file is written. What is left open is taken from the file and the set's layout.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// What the file calls the core's values; empty for lines of bare numbers. For a point: the
    /// stem of `_x`, `_y` and `_infinity`, or those names with commas between them.
    pub name: Option<String>,
    /// The base of numbers that do not name their own.
    pub radix: Option<Radix>,
    /// The width of the words, if each value is several.
    pub split_bits: Option<usize>,
    /// The order of those words.
    pub word_order: Option<WordOrder>,
}

/// The field of a set that a file should hold.
pub(crate) struct Sought<'a> {
    pub(crate) manifest: &'a Manifest,
    pub(crate) field: Field,
    /// Every field of the set's vectors.
    pub(crate) fields: &'a [Field],
    pub(crate) reading: &'a Reading,
}

impl Sought<'_> {
    pub(super) fn parameters(&self) -> &Parameters {
        &self.manifest.parameters
    }

    pub(crate) fn is_point(&self) -> bool {
        self.parameters().has_points() && matches!(self.field, Field::Result | Field::Raw)
    }

    pub(super) fn is_count(&self) -> bool {
        cryptosim_ops::describe(self.manifest.parameters.op).kind(self.field).is_small()
    }

    pub(super) fn bits(&self) -> usize {
        use Field::*;
        let Parameters { bits, r_bits, word_bits, .. } = *self.parameters();
        match self.field {
            NPrimeWord => word_bits,
            NPrime => r_bits,
            P | Q | Dp | Dq | Qinv | Mp | Mq | RawP | RawQ | R2ModP | R2ModQ => bits.div_ceil(2),
            _ => bits,
        }
    }

    /// Whether the user says that the values have no name.
    pub(super) fn is_bare(&self) -> bool {
        self.reading.name.as_ref().is_some_and(|name| name.trim().is_empty())
    }

    fn split_layout(&self) -> Option<&Layout> {
        self.manifest.layouts.iter().find(|it| it.split_bits.is_some() && it.format != Format::C)
    }

    pub(super) fn word_bits(&self) -> usize {
        let laid_out = self.split_layout().and_then(|layout| layout.split_bits);
        self.reading.split_bits.or(laid_out).unwrap_or(self.parameters().word_bits)
    }

    /// The order and the number of the words, if the set's own layout has words of this width.
    pub(super) fn laid_out(&self, word_bits: usize) -> Option<(WordOrder, Option<usize>)> {
        let layout = self.split_layout().filter(|layout| layout.split_bits == Some(word_bits))?;
        let is_sought = |column: &&Column| match self.field {
            Field::Result | Field::Raw => {
                matches!(column.field, Field::Result | Field::Raw | Field::ResultX)
            }
            field => column.field == field,
        };
        Some((layout.word_order, layout.fields.iter().find(is_sought).map(|column| column.words)))
    }

    /// The field's own name, then those that the set's layouts give it.
    pub(super) fn names(&self, field: Field) -> impl Iterator<Item = String> {
        let columns = self.manifest.layouts.iter().flat_map(|layout| &layout.fields);
        let renamed = columns.filter(move |column| column.field == field);
        [field.to_string()].into_iter().chain(renamed.map(|column| normalised(&column.name)))
    }

    /// What the values may be called, the preferred name first.
    pub(super) fn candidates(&self) -> Result<Vec<Candidate>, ResultsError> {
        const SLOTS: [Slot; 3] = [Slot::Value, Slot::Y, Slot::Flag];
        let point = |stem: &str| ["x", "y", "infinity"].map(|part| format!("{stem}_{part}"));
        let field = self.field;
        let only = |names: Vec<(Slot, String)>| vec![Candidate { field, names }];
        let given: Vec<String> =
            self.reading.name.iter().flat_map(|it| it.split(',')).map(normalised).collect();
        Ok(match (&given[..], self.is_point()) {
            ([name], true) if !name.is_empty() => {
                only(SLOTS.into_iter().zip(point(name.trim_end_matches("_x"))).collect())
            }
            ([_], _) | ([_, _] | [_, _, _], true) => only(SLOTS.into_iter().zip(given).collect()),
            ([], true) => {
                let parts =
                    SLOTS.into_iter().zip([Field::ResultX, Field::ResultY, Field::ResultInfinity]);
                let names =
                    parts.flat_map(|(slot, field)| self.names(field).map(move |name| (slot, name)));
                let names = names.chain([(Slot::Flag, "result_inf".to_owned())]).collect();
                let raw = SLOTS.into_iter().zip(point("raw")).collect();
                let mut both = vec![
                    Candidate { field: Field::Result, names },
                    Candidate { field: Field::Raw, names: raw },
                ];
                both.rotate_left(usize::from(field == Field::Raw));
                both
            }
            ([], false) => {
                // A core calls its one output `result`, whichever field that is.
                let mut fields = vec![field, Field::Result, Field::Raw];
                fields.dedup();
                let named = fields.iter().flat_map(|&field| {
                    self.names(field).enumerate().map(move |(place, name)| (place > 0, field, name))
                });
                let mut named: Vec<_> = named.collect();
                named.sort_by_key(|&(is_renamed, it, _)| {
                    (it != field && field != Field::Result, is_renamed)
                });
                let candidate =
                    |(_, field, name)| Candidate { field, names: vec![(Slot::Value, name)] };
                named.into_iter().map(candidate).collect()
            }
            _ => return Err(ResultsError::NameCount),
        })
    }
}
