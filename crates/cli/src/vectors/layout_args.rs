//! How to lay the vectors out.

use anyhow::{Result, anyhow, ensure};
use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use cryptosim_vectors::layout::{Column, Files, Format, Layout};
use cryptosim_vectors::{Field, Parameters};

use crate::options::WordOrderArg;
use crate::values::count;

#[derive(Args)]
#[command(next_help_heading = "Layout")]
pub(crate) struct LayoutArgs {
    /// Formats to write beside the JSON Lines
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    format: Vec<FormatArg>,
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
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    word_order: Option<WordOrderArg>,
    /// Zero words above each big integer
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    guard_words: Option<usize>,
    /// How the fields are spread over files [default: one]
    #[arg(long, ignore_case = true)]
    files: Option<FilesArg>,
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

#[derive(Clone, Copy, ValueEnum)]
enum FormatArg {
    /// JSON Lines, which are always written
    #[value(alias = "json")]
    Jsonl,
    /// For $readmemh
    #[value(alias = "memh")]
    Readmemh,
    /// For $readmemb
    #[value(alias = "memb")]
    Readmemb,
    /// Plain hexadecimal for $fscanf and VHDL textio
    Lines,
    /// An include file of localparams
    Verilog,
    /// A package
    Vhdl,
    /// A header
    C,
    /// A row for each vector
    Csv,
    /// name = value
    Nist,
}

#[derive(Clone, Copy, ValueEnum)]
enum FilesArg {
    One,
    PerField,
    InOut,
}

fn column(text: &str) -> Result<Column> {
    let (name, field) =
        text.split_once('=').map_or((None, text), |(name, field)| (Some(name.trim()), field));
    let field: Field = field
        .parse::<Field>()
        .map_err(|cause| anyhow!(cause.to_string().replace("variant", "field")))?;
    Ok(Column::new(name.map_or_else(|| field.to_string(), str::to_owned), field))
}

impl FormatArg {
    fn format(self) -> Option<Format> {
        Some(match self {
            Self::Jsonl => return None,
            Self::Readmemh => Format::Readmemh,
            Self::Readmemb => Format::Readmemb,
            Self::Lines => Format::Lines,
            Self::Verilog => Format::Verilog,
            Self::Vhdl => Format::Vhdl,
            Self::C => Format::C,
            Self::Csv => Format::Csv,
            Self::Nist => Format::Nist,
        })
    }
}

impl LayoutArgs {
    /// Each option applies to the formats that have it. One that applies to none is a mistake.
    pub(crate) fn layouts(&self, parameters: &Parameters) -> Result<Vec<Layout>> {
        let usual =
            |format| Layout::usual(format, Field::defaults(parameters), parameters.word_bits);
        let mut layouts: Vec<Layout> =
            self.format.iter().filter_map(|arg| arg.format()).map(usual).collect();
        let files = self.files.map(|files| match files {
            FilesArg::One => Files::One,
            FilesArg::PerField => Files::PerField,
            FilesArg::InOut => Files::InOut,
        });
        let fields = Some(self.fields.clone()).filter(|fields| !fields.is_empty());
        let (all, whole) = (&mut layouts, self.no_split.then_some(None));
        set(all, "--fields", fields, |it| Some(&mut it.fields))?;
        set(all, "--split", self.split.map(Some), |it| {
            it.format.splits().then_some(&mut it.split_bits)
        })?;
        set(all, "--no-split", whole, |it| (it.format != Format::C).then_some(&mut it.split_bits))?;
        set(all, "--word-order", self.word_order.map(Into::into), |it| {
            it.split_bits.and(Some(&mut it.word_order))
        })?;
        set(all, "--guard-words", self.guard_words, |it| Some(&mut it.guard_words))?;
        set(all, "--files", files, |it| it.format.is_data().then_some(&mut it.files))?;
        set(all, "--comments", self.comments, |it| Some(&mut it.comments))?;
        set(all, "--pad", self.pad, |it| it.format.is_free_text().then_some(&mut it.pad))?;
        set(all, "--hex-prefix", self.hex_prefix, |it| {
            it.format.is_free_text().then_some(&mut it.hex_prefix)
        })?;
        set(all, "--separator", self.separator.clone(), |it| {
            it.format.is_free_text().then_some(&mut it.separator)
        })?;
        layouts.iter().try_for_each(Layout::check_readable)?;
        Ok(layouts)
    }
}

/// Gives a flag's value to each layout that has the `option`.
fn set<T: Clone>(
    layouts: &mut [Layout],
    flag: &str,
    given: Option<T>,
    option: fn(&mut Layout) -> Option<&mut T>,
) -> Result<()> {
    let Some(value) = given else { return Ok(()) };
    let options: Vec<&mut T> = layouts.iter_mut().filter_map(option).collect();
    ensure!(
        !options.is_empty(),
        "{flag} changes none of the files asked for; see --format and --split in --help"
    );
    options.into_iter().for_each(|option| option.clone_from(&value));
    Ok(())
}
