//! What a results file should hold, by its set and by the user's word.

use cryptosim_ops::{Field, WordOrder};
use cryptosim_text::spelling::Radix;
use cryptosim_vectors::Parameters;
use cryptosim_vectors::layout::{Column, Format, Layout};
use cryptosim_vectors::manifest::Manifest;
use itertools::Itertools;

use super::error::{Result, ResultsError};
use super::label::{Candidate, abbreviated, normalised};
use crate::outputs::{Output, Outputs};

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

/// The outputs of a set that a file should hold.
pub(crate) struct Sought<'a> {
    pub(crate) manifest: &'a Manifest,
    pub(crate) outputs: &'a Outputs,
    /// Every field of the set's vectors.
    pub(crate) fields: &'a [Field],
    pub(crate) reading: &'a Reading,
}

impl Sought<'_> {
    pub(super) fn parameters(&self) -> &Parameters {
        &self.manifest.parameters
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

    /// The set's own layout, if it has words of this width.
    pub(super) fn laid_out(&self, word_bits: usize) -> Option<&Layout> {
        self.split_layout().filter(|layout| layout.split_bits == Some(word_bits))
    }

    /// The words that `layout` gives `output`, or another spelling of it that is as wide.
    pub(super) fn words_in(&self, layout: &Layout, output: &Output) -> Option<usize> {
        let is_answer = |field| matches!(field, Field::Result | Field::Raw);
        let is_as_wide = |it: &&Output| !it.is_flag && it.bits == output.bits;
        let is_alike = |column: &&Column| {
            is_answer(column.field) && is_answer(self.outputs.name)
                || self.outputs.iter().filter(is_as_wide).any(|it| it.field == column.field)
        };
        layout.fields.iter().find(is_alike).map(|column| column.words)
    }

    /// The field's own name, then those that the set's layouts give it.
    pub(super) fn names(&self, field: Field) -> impl Iterator<Item = String> {
        let columns = self.manifest.layouts.iter().flat_map(|layout| &layout.fields);
        let renamed = columns.filter(move |column| column.field == field);
        [field.to_string()].into_iter().chain(renamed.map(|column| normalised(&column.name)))
    }

    /// What the values may be called, the preferred name first.
    pub(super) fn candidates(&self) -> Result<Vec<Candidate>> {
        let (outputs, field) = (self.outputs, self.outputs.name);
        let given = self.reading.name.iter().flat_map(|it| it.split(',')).map(normalised);
        let given = Vec::from_iter(given);
        let slots = [true, false].map(|has_all| Vec::from_iter(outputs.given(has_all)));
        let mut names = match &given[..] {
            [] if outputs.len() == 1 => return Ok(self.single_candidates()),
            [] => return Ok(self.compound_candidates()),
            [name] if name.is_empty() || outputs.len() == 1 => vec![(0, name.clone())],
            [name] => {
                let stem = name.trim_end_matches(&format!("_{}", outputs[0].part));
                outputs.iter().map(|it| format!("{stem}_{}", it.part)).enumerate().collect()
            }
            _ => {
                let slots = slots.into_iter().find(|slots| slots.len() == given.len());
                slots.ok_or(ResultsError::NameCount)?.into_iter().zip(given).collect()
            }
        };
        names.sort();
        Ok(vec![Candidate { field, names }])
    }

    /// A core calls its one output `result`, whichever field that is.
    fn single_candidates(&self) -> Vec<Candidate> {
        let field = self.outputs.name;
        let named = [field, Field::Result, Field::Raw].into_iter().dedup().flat_map(|field| {
            self.names(field).enumerate().map(move |(place, name)| (place > 0, field, name))
        });
        named
            .sorted_by_key(|&(is_renamed, it, _)| {
                (it != field && field != Field::Result, is_renamed)
            })
            .map(|(_, field, name)| Candidate { field, names: vec![(0, name)] })
            .collect()
    }

    /// Several outputs have their own names, or those with `raw` for `result`.
    fn compound_candidates(&self) -> Vec<Candidate> {
        let (mut own, mut raw) = (Vec::new(), Vec::new());
        for (slot, output) in self.outputs.iter().enumerate() {
            let field = if output.field == Field::Raw { Field::Result } else { output.field };
            let names = self.names(field).chain([abbreviated(&field.to_string())]);
            own.extend(names.map(|name| (slot, name)));
            raw.push((slot, field.to_string().replace("result", "raw")));
        }
        let both = [(Field::Result, own), (Field::Raw, raw)];
        let mut both = Vec::from(both.map(|(field, names)| Candidate { field, names }));
        both.truncate(if self.fields.contains(&Field::Raw) { 2 } else { 1 });
        both.sort_by_key(|it| it.field != self.outputs.name);
        both
    }
}
