//! The two languages, and the names and values that may stand in a bench's source.

use std::fmt;
use std::str::FromStr;

use cryptosim_reference::number;
use cryptosim_text::{refuse, require};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::core_file::Scalar;

const LONGEST_NAME: usize = 1024;

/// No simulator that we run mixes the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// With SystemVerilog.
    Verilog,
    /// Of either [`Edition`].
    Vhdl,
}

/// An edition of VHDL. A simulator reads all sources in one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Scalar", into = "u16")]
pub enum Edition {
    /// VHDL-93, which also serves for 87 and 2002.
    Of1993,
    /// VHDL-2008.
    Of2008,
}

impl FromStr for Edition {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        match text.trim() {
            "93" | "93c" | "1993" => Ok(Self::Of1993),
            "08" | "8" | "2008" => Ok(Self::Of2008),
            _ => Err("the edition of VHDL must be 93 or 08"),
        }
    }
}

impl TryFrom<Scalar> for Edition {
    type Error = &'static str;

    fn try_from(year: Scalar) -> std::result::Result<Self, Self::Error> {
        year.to_string().parse()
    }
}

impl From<Edition> for u16 {
    fn from(edition: Edition) -> Self {
        if edition == Edition::Of1993 { 1993 } else { 2008 }
    }
}

/// The value of a parameter or generic. No text that it holds can end a string or a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal {
    /// What both languages call an integer.
    Integer(i32),
    /// A larger number.
    Wide(BigUint),
    /// VHDL's `true` and `false`, or Verilog's 1 and 0.
    Boolean(bool),
    /// A string.
    Text(String),
}

impl Literal {
    /// A number in any spelling, `true`, `false`, or else a string, which may stand in quotes.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let text = text.trim();
        if let Ok(flag) = text.to_ascii_lowercase().parse() {
            return Ok(Self::Boolean(flag));
        } else if let Ok(integer) = text.parse() {
            return Ok(Self::Integer(integer));
        } else if text.starts_with(|c: char| c.is_ascii_digit() || c == '\'') {
            let value = number::parse(text)
                .map_err(|cause| refuse!(Unusable, "param", "the parameter {name}: {cause}"))?;
            return Ok(i32::try_from(&value).map_or(Self::Wide(value), Self::Integer));
        }
        let text = text.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(text);
        require!(
            is_plain(text, "_./- "),
            Unusable,
            "param",
            "the parameter {name} must be a number, true, false, or a string of letters, digits, spaces and _ . / -"
        );
        Ok(Self::Text(text.to_owned()))
    }

    /// As source code in `language`.
    pub fn spelled(&self, language: Language) -> String {
        match (self, language) {
            (Self::Wide(value), Language::Verilog) => format!("{}'h{value:x}", value.bits()),
            (Self::Boolean(flag), Language::Verilog) => u8::from(*flag).to_string(),
            (Self::Text(text), _) => format!("\"{text}\""),
            (plain, _) => plain.to_string(),
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(out),
            Self::Wide(value) => value.fmt(out),
            Self::Boolean(flag) => flag.fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

/// Whether `text` is short, and has only letters, digits and these `marks`.
pub fn is_plain(text: &str, marks: &str) -> bool {
    text.len() <= LONGEST_NAME
        && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

/// Whether `name` is an identifier that needs no escape in either language.
pub fn is_identifier(name: &str) -> bool {
    is_plain(name, "_") && name.starts_with(|c: char| !c.is_ascii_digit())
}
