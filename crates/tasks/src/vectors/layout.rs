//! How to lay the vectors out.

use cryptosim_ops::{WordOrder, describe};
use cryptosim_text::require;
use cryptosim_vectors::Parameters;
use cryptosim_vectors::layout::{Column, Files, Format, Layout};

use crate::Result;

/// The files that the user wants beside the JSON Lines. What is left out is as each format's usual
/// readers want it.
#[derive(Clone, Debug, Default)]
pub struct LayoutRequest {
    /// A layout for each.
    pub formats: Vec<Format>,
    /// The fields and their order; empty for the operation's usual ones.
    pub fields: Vec<Column>,
    /// Split values into words of this width.
    pub split: Option<usize>,
    /// Keep values whole.
    pub no_split: bool,
    /// The order of those words.
    pub word_order: Option<WordOrder>,
    /// Zero words above each big integer.
    pub guard_words: Option<usize>,
    /// How the fields are spread over files.
    pub files: Option<Files>,
    /// Whether comments describe the file and tag each vector.
    pub comments: Option<bool>,
    /// Whether numbers keep their leading zeros.
    pub pad: Option<bool>,
    /// Whether hexadecimal numbers start with `0x`.
    pub hex_prefix: Option<bool>,
    /// What stands between fields, or between a name and its value.
    pub separator: Option<String>,
}

impl LayoutRequest {
    /// Each option applies to the formats that have it. One that applies to none is a mistake.
    pub fn layouts(&self, parameters: &Parameters) -> Result<Vec<Layout>> {
        let usual_fields = describe(parameters.op).usual_fields(parameters.design.is_some());
        let usual =
            |&format: &Format| Layout::usual(format, usual_fields.clone(), parameters.word_bits);
        let mut layouts: Vec<Layout> = self.formats.iter().map(usual).collect();
        let fields = Some(self.fields.clone()).filter(|fields| !fields.is_empty());
        let (all, whole) = (&mut layouts, self.no_split.then_some(None));
        set(all, "fields", fields, |it| Some(&mut it.fields))?;
        set(all, "split", self.split.map(Some), |it| {
            it.format.splits().then_some(&mut it.split_bits)
        })?;
        set(all, "no_split", whole, |it| (it.format != Format::C).then_some(&mut it.split_bits))?;
        set(all, "word_order", self.word_order, |it| it.split_bits.and(Some(&mut it.word_order)))?;
        set(all, "guard_words", self.guard_words, |it| Some(&mut it.guard_words))?;
        set(all, "files", self.files, |it| it.format.is_data().then_some(&mut it.files))?;
        set(all, "comments", self.comments, |it| Some(&mut it.comments))?;
        set(all, "pad", self.pad, |it| it.format.is_free_text().then_some(&mut it.pad))?;
        set(all, "hex_prefix", self.hex_prefix, |it| {
            it.format.is_free_text().then_some(&mut it.hex_prefix)
        })?;
        set(all, "separator", self.separator.clone(), |it| {
            it.format.is_free_text().then_some(&mut it.separator)
        })?;
        layouts.iter().try_for_each(Layout::check_readable)?;
        Ok(layouts)
    }
}

/// Gives a parameter's value to each layout that has the `option`.
fn set<T: Clone>(
    layouts: &mut [Layout],
    parameter: &'static str,
    given: Option<T>,
    option: fn(&mut Layout) -> Option<&mut T>,
) -> Result<()> {
    let Some(value) = given else { return Ok(()) };
    let options: Vec<&mut T> = layouts.iter_mut().filter_map(option).collect();
    require!(
        !options.is_empty(),
        Inapplicable,
        parameter,
        "‹{parameter}› changes none of the files asked for; see ‹format› and ‹split› in ‹help›"
    );
    for option in options {
        option.clone_from(&value);
    }
    Ok(())
}
