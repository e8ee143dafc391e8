//! The two languages, and the names and values that may stand in a bench's source.

use std::fmt;

use cryptosim_reference::number;
use cryptosim_text::{refuse, require};
use num_bigint::BigUint;

use crate::Result;

const LONGEST_NAME: usize = 1024;

/// No simulator that we run mixes the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// With SystemVerilog.
    Verilog,
    /// Read as VHDL-2008.
    Vhdl,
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
