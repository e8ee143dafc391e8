//! How to lay the vectors out.

use anyhow::{Result, anyhow};
use clap::Args;
use clap::builder::{BoolishValueParser, PossibleValue as Word, TypedValueParser};
use cryptosim_ops::{Field, WordOrder};
use cryptosim_tasks::vectors::LayoutRequest;
use cryptosim_vectors::layout::{Column, Files, Format};

use crate::values::{choice, count};

#[derive(Args)]
#[command(next_help_heading = "Layout")]
pub(crate) struct LayoutArgs {
    /// Formats to write beside the JSON Lines
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = format())]
    format: Vec<Option<Format>>,
    /// The fields and their order; NAME=FIELD renames one
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = column)]
    fields: Vec<Column>,
    /// Split values into words of this width [default: --word-bits for readmemh, readmemb and c]
    #[arg(long, value_name = "BITS", value_parser = count::<usize>)]
    split: Option<usize>,
    /// Keep values whole in readmemh and readmemb
    #[arg(long, conflicts_with = "split")]
    no_split: bool,
    /// The order of the words [default: lsw-first]
    #[arg(long, value_name = "ORDER", ignore_case = true, value_parser = word_order())]
    word_order: Option<WordOrder>,
    /// Zero words above each big integer
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    guard_words: Option<usize>,
    /// How the fields are spread over files [default: one]
    #[arg(long, ignore_case = true, value_parser = files())]
    files: Option<Files>,
    /// Describe the file and tag each vector [default: on, but off for lines and csv]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    comments: Option<bool>,
    /// Keep leading zeros in lines, csv and nist [default: on]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pad: Option<bool>,
    /// Write 0x in lines, csv and nist [default: on for csv only]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    hex_prefix: Option<bool>,
    /// What stands between the numbers of lines and csv, or after a name in nist
    #[arg(long, value_name = "TEXT")]
    separator: Option<String>,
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
    ])
}

fn files() -> impl TypedValueParser<Value = Files> {
    choice([
        (Files::One, Word::new("one")),
        (Files::PerField, Word::new("per-field")),
        (Files::InOut, Word::new("in-out")),
    ])
}

pub(crate) fn word_order() -> impl TypedValueParser<Value = WordOrder> {
    choice([
        (WordOrder::LswFirst, Word::new("lsw-first").aliases(["lsw", "little"])),
        (WordOrder::MswFirst, Word::new("msw-first").aliases(["msw", "big"])),
    ])
}

fn column(text: &str) -> Result<Column> {
    let (name, field) =
        text.split_once('=').map_or((None, text), |(name, field)| (Some(name.trim()), field));
    let field: Field = field
        .parse::<Field>()
        .map_err(|cause| anyhow!(cause.to_string().replace("variant", "field")))?;
    Ok(Column::new(name.map_or_else(|| field.to_string(), str::to_owned), field))
}

impl LayoutArgs {
    pub(crate) fn request(&self) -> LayoutRequest {
        LayoutRequest {
            formats: self.format.iter().flatten().copied().collect(),
            fields: self.fields.clone(),
            split: self.split,
            no_split: self.no_split,
            word_order: self.word_order,
            guard_words: self.guard_words,
            files: self.files,
            comments: self.comments,
            pad: self.pad,
            hex_prefix: self.hex_prefix,
            separator: self.separator.clone(),
        }
    }
}
