//! A format with its options. Manifests store these types, so their names are fixed.

use std::fmt;

use cryptosim_ops::{Field, WordOrder};
use serde::{Deserialize, Serialize};

/// A kind of file beside the JSON Lines, which are always written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// Hexadecimal words, for `$readmemh`.
    Readmemh,
    /// Binary words, for `$readmemb`.
    Readmemb,
    /// Plain hexadecimal, for `$fscanf` and VHDL textio.
    Lines,
    /// An include file of `localparam`s.
    Verilog,
    /// A VHDL package with an array of records.
    Vhdl,
    /// A C header with an array of structs.
    C,
    /// A header row, then a row for each vector.
    Csv,
    /// `name = value`.
    Nist,
    /// The same with the sections and the names of NIST's files for a whole operation.
    Rsp,
    /// The JSON of NIST's ACVP, likewise.
    Acvp,
}

impl Format {
    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::Readmemh => "memh",
            Self::Readmemb => "memb",
            Self::Lines => "txt",
            Self::Verilog => "vh",
            Self::Vhdl => "vhd",
            Self::C => "h",
            Self::Csv => "csv",
            Self::Nist | Self::Rsp => "rsp",
            Self::Acvp => "json",
        }
    }

    /// Whether values can be split into words.
    pub fn splits(self) -> bool {
        matches!(self, Self::Readmemh | Self::Readmemb | Self::Lines | Self::C)
    }

    /// Whether the fields can be spread over several files.
    pub fn is_data(self) -> bool {
        !matches!(self, Self::Verilog | Self::Vhdl | Self::C) && !self.is_fixed()
    }

    /// Whether it settles its own fields and their spelling.
    pub fn is_fixed(self) -> bool {
        matches!(self, Self::Rsp | Self::Acvp)
    }

    /// Whether its readers allow a choice of padding, prefix and separator.
    pub fn is_free_text(self) -> bool {
        matches!(self, Self::Lines | Self::Csv | Self::Nist)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// How the fields are spread over files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Files {
    /// All in `vectors`.
    One,
    /// A file named after each field.
    PerField,
    /// `inputs` and `outputs`.
    InOut,
}

/// A field in a layout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    /// Its name in the file.
    pub name: String,
    /// The value of a vector that it shows.
    pub field: Field,
    /// Its width with any guard words. The writer works it out.
    pub bits: usize,
    /// The words that it takes; 1 if it is not split. The writer works it out.
    pub words: usize,
}

impl Column {
    /// `field` under the name `name`.
    pub fn new(name: String, field: Field) -> Self {
        Self { name, field, bits: 0, words: 0 }
    }
}

/// One format with its options.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    /// The kind of file, which settles the options that apply.
    pub format: Format,
    /// The fields, in order.
    pub fields: Vec<Column>,
    /// The width of the words that values are split into; `None` keeps them whole.
    pub split_bits: Option<usize>,
    /// The order of those words.
    pub word_order: WordOrder,
    /// Zero words above each big integer.
    pub guard_words: usize,
    /// How the fields are spread over files.
    pub files: Files,
    /// Whether comments describe the file and tag each vector.
    pub comments: bool,
    /// Whether numbers keep their leading zeros.
    pub pad: bool,
    /// Whether hexadecimal numbers start with `0x`.
    pub hex_prefix: bool,
    /// What stands between fields, or between a name and its value.
    pub separator: String,
}

impl Layout {
    /// `format` as its usual readers want it, with `fields` and words of `word_bits`.
    pub fn usual(format: Format, mut fields: Vec<Field>, word_bits: usize) -> Self {
        if format == Format::Csv {
            fields.insert(0, Field::Index);
            fields.push(Field::Tags);
        }
        Self {
            format,
            fields: fields.into_iter().map(|field| Column::new(field.to_string(), field)).collect(),
            split_bits: match format {
                Format::Readmemh | Format::Readmemb => Some(word_bits),
                Format::C => Some(word_bits.min(64)),
                _ => None,
            },
            word_order: WordOrder::LswFirst,
            guard_words: 0,
            files: Files::One,
            comments: !matches!(format, Format::Lines | Format::Csv | Format::Acvp),
            pad: true,
            // Without it, a spreadsheet takes 12e3 for a decimal number.
            hex_prefix: format == Format::Csv,
            separator: match format {
                Format::Csv => ",",
                Format::Nist => " = ",
                _ => "\n",
            }
            .to_owned(),
        }
    }
}
