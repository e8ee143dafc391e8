//! How to lay the vectors out.

use clap::builder::{BoolishValueParser, PossibleValue as Word, TypedValueParser};
use cryptosim_ops::{Field, WordOrder, describe};
use cryptosim_text::require;
use cryptosim_vectors::Parameters;
use cryptosim_vectors::layout::{Column, Files, Format, Layout};

use crate::Result;
use crate::flags::{choice, count, word_order};

/// The files that the user wants beside the JSON Lines. What is left out is as each format's usual
/// readers want it.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Layout")]
pub struct LayoutRequest {
    /// Formats to write beside the JSON Lines
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = format())]
    pub format: Vec<Option<Format>>,
    /// The fields and their order; NAME=FIELD renames one
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = column)]
    pub fields: Vec<Column>,
    /// Split values into words of this width [default: --word-bits for readmemh, readmemb and c]
    #[arg(long, value_name = "BITS", value_parser = count::<usize>)]
    pub split: Option<usize>,
    /// Keep values whole in readmemh and readmemb
    #[arg(long, conflicts_with = "split")]
    pub no_split: bool,
    /// The order of the words [default: lsw-first]
    #[arg(long, value_name = "ORDER", ignore_case = true, value_parser = word_order())]
    pub word_order: Option<WordOrder>,
    /// Zero words above each big integer
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub guard_words: Option<usize>,
    /// How the fields are spread over files [default: one]
    #[arg(long, ignore_case = true, value_parser = files())]
    pub files: Option<Files>,
    /// Describe the file and tag each vector [default: on, but off for lines and csv]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub comments: Option<bool>,
    /// Keep leading zeros in lines, csv and nist [default: on]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub pad: Option<bool>,
    /// Write 0x in lines, csv and nist [default: on for csv only]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub hex_prefix: Option<bool>,
    /// What stands between the numbers of lines and csv, or after a name in nist
    #[arg(long, value_name = "TEXT")]
    pub separator: Option<String>,
}

fn format() -> impl TypedValueParser<Value = Option<Format>> {
    let of = |format: Format, name, help| (Some(format), Word::new(name).help(help));
    choice([
        (None, Word::new("jsonl").alias("json").help("JSON Lines, which are always written")),
        (Some(Format::Readmemh), Word::new("readmemh").alias("memh").help("For $readmemh")),
        (Some(Format::Readmemb), Word::new("readmemb").alias("memb").help("For $readmemb")),
        of(Format::Lines, "lines", "Plain hexadecimal for $fscanf and VHDL textio"),
        of(Format::Verilog, "verilog", "An include file of localparams"),
        of(Format::Vhdl, "vhdl", "A package"),
        of(Format::C, "c", "A header"),
        of(Format::Csv, "csv", "A row for each vector"),
        of(Format::Nist, "nist", "name = value"),
        of(Format::Rsp, "rsp", "Signatures as NIST's response files have them"),
        of(Format::Acvp, "acvp", "The same in the JSON of ACVP"),
    ])
}

fn files() -> impl TypedValueParser<Value = Files> {
    choice([
        (Files::One, Word::new("one")),
        (Files::PerField, Word::new("per-field")),
        (Files::InOut, Word::new("in-out")),
    ])
}

fn column(text: &str) -> Result<Column, String> {
    let (name, field) =
        text.split_once('=').map_or((None, text), |(name, field)| (Some(name.trim()), field));
    let field = field.parse::<Field>();
    let field = field.map_err(|cause| cause.to_string().replace("variant", "field"))?;
    Ok(Column::new(name.map_or_else(|| field.to_string(), str::to_owned), field))
}

impl LayoutRequest {
    /// Each option applies to the formats that have it. One that applies to none is a mistake.
    pub fn layouts(&self, parameters: &Parameters) -> Result<Vec<Layout>> {
        let usual_fields = describe(parameters.op).usual_fields(parameters.design.is_some());
        let usual =
            |&format: &Format| Layout::usual(format, usual_fields.clone(), parameters.word_bits);
        let mut layouts: Vec<Layout> = self.format.iter().flatten().map(usual).collect();
        let fields = Some(self.fields.clone()).filter(|fields| !fields.is_empty());
        let (all, whole) = (&mut layouts, self.no_split.then_some(None));
        set(all, "fields", fields, |it| (!it.format.is_fixed()).then_some(&mut it.fields))?;
        set(all, "split", self.split.map(Some), |it| {
            it.format.splits().then_some(&mut it.split_bits)
        })?;
        set(all, "no_split", whole, |it| (it.format != Format::C).then_some(&mut it.split_bits))?;
        set(all, "word_order", self.word_order, |it| it.split_bits.and(Some(&mut it.word_order)))?;
        set(all, "guard_words", self.guard_words, |it| {
            (!it.format.is_fixed()).then_some(&mut it.guard_words)
        })?;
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
