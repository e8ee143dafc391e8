//! The spellings of a big number.

mod file;
mod list;

use cryptosim_text::spelling::{Literal, Notation, Radix};
use num_bigint::BigUint;

pub use self::file::{Entry, NumberFile};
pub use self::list::{count, is_one_number, items};

/// Four times the longest exponent in binary. It bounds the quadratic decimal conversion.
const MOST_DIGITS: usize = 1 << 18;

/// Why text is not a number. No message repeats the text, which may be a private exponent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    /// Nothing is left once prefix, spaces and underscores are gone.
    #[error("there are no digits; write a number such as 65537, 0x10001 or 17'h10001")]
    Empty,
    /// Hexadecimal is never guessed, as many such numbers also read as decimal.
    #[error("the digits include a to f; put 0x in front of a hexadecimal number")]
    BareHex,
    /// `0b1` could be binary, or the start of a hexadecimal number.
    #[error("0b is ambiguous; write 'b101 for binary, or put 0x in front of a hexadecimal number")]
    ZeroB,
    /// It has control characters, or bytes of no encoding.
    #[error(
        "it is binary data, not digits; convert it with `(echo 0x; od -An -v -tx1 FILE) > HEX`"
    )]
    NotText,
    /// It starts with a minus sign.
    #[error("the number is negative; give a value of zero or more")]
    Negative,
    /// The first stray character, and the base.
    #[error("{0:?} is not a base-{1} digit; write a number such as 65537, 0x10001 or 17'h10001")]
    Digit(char, u32),
    /// It has a quote, and is no Verilog literal.
    #[error("a Verilog number is a width, a quote, one of h, d, o or b, then digits: 17'h10001")]
    Verilog,
    /// Verilog would drop the top bits without a word.
    #[error("the value has {bits} bits but its Verilog width is {width}; write {bits}' in front")]
    Width {
        /// What stands before the quote.
        width: u64,
        /// What the value needs.
        bits: u64,
    },
    /// It has colons, and is not as OpenSSL prints bytes.
    #[error("each colon-separated byte must have two hexadecimal digits, as in 01:00:01")]
    Bytes,
    /// Refused before it is converted.
    #[error("the number has more than {MOST_DIGITS} digits; give a shorter one")]
    TooLong,
    /// A count does not fit its integer type.
    #[error("the number is too large")]
    TooLarge,
    /// Spaces in a count stand elsewhere than between thousands.
    #[error("these are several numbers; give one")]
    Several,
}

/// Reads decimal, `0x` hex, Verilog `256'h…`, colon-separated bytes or OpenSSL's `Modulus=…`.
///
/// Underscores, white space and letter case do not matter.
pub fn parse(text: &str) -> Result<BigUint, NumberError> {
    let ignored = |c: char| c.is_whitespace() || c == '_' || c == '\u{feff}';
    let text: String = text.chars().filter(|&c| !ignored(c)).collect();
    let text = text.to_ascii_lowercase();
    let literal = Literal::of(&text);
    if text.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER) {
        Err(NumberError::NotText)
    } else if text.starts_with('-') {
        Err(NumberError::Negative)
    } else if let Some(hex) = text.strip_prefix("modulus=") {
        digits(hex, 16)
    } else if let Some(Literal { notation: Notation::C, digits: hex, .. }) = literal {
        digits(hex, 16)
    } else if text.contains('\'') {
        verilog(literal)
    } else if text.contains(':') {
        let bytes = text.strip_suffix(':').unwrap_or(&text);
        if bytes.split(':').any(|byte| byte.len() != 2) {
            return Err(NumberError::Bytes);
        }
        digits(&bytes.replace(':', ""), 16)
    } else {
        digits(&text, 10).map_err(|error| match error {
            NumberError::Digit(..)
                if text.strip_prefix("0b").is_some_and(|bits| digits(bits, 2).is_ok()) =>
            {
                NumberError::ZeroB
            }
            NumberError::Digit(..) if text.chars().all(|c| c.is_ascii_hexdigit()) => {
                NumberError::BareHex
            }
            other => other,
        })
    }
}

/// The same for a cell of a file, whose digits are in `radix` unless they name their own base.
pub fn parse_in(text: &str, radix: Radix) -> Result<BigUint, NumberError> {
    let is_bare = text.chars().all(|it| it.is_ascii_hexdigit() || it.is_whitespace() || it == '_');
    let is_decimal = text.chars().all(|it| it.is_ascii_digit() || it.is_whitespace());
    match radix {
        Radix::Hex if is_bare => parse(&format!("0x{text}")),
        Radix::Bin if is_bare => parse(&format!("'b{text}")),
        // Here a space in a decimal number can only group its thousands.
        _ if is_decimal && !is_one_number(text) => Err(NumberError::Several),
        _ => parse(text),
    }
}

fn verilog(literal: Option<Literal<'_>>) -> Result<BigUint, NumberError> {
    let Some(Literal { notation: Notation::Verilog(width), radix, digits: text }) = literal else {
        return Err(NumberError::Verilog);
    };
    let value = digits(text, radix)?;
    if !width.is_empty() {
        let width = width.parse().map_err(|_| NumberError::Verilog)?;
        if value.bits() > width {
            return Err(NumberError::Width { width, bits: value.bits() });
        }
    }
    Ok(value)
}

fn digits(text: &str, radix: u32) -> Result<BigUint, NumberError> {
    if let Some(stray) = text.chars().find(|c| !c.is_digit(radix)) {
        return Err(NumberError::Digit(stray, radix));
    }
    if text.len() > MOST_DIGITS {
        return Err(NumberError::TooLong);
    }
    BigUint::parse_bytes(text.as_bytes(), radix).ok_or(NumberError::Empty)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_value() {
        for text in [
            "43981",
            "43_981\r\n",
            "\u{feff}0XabCD",
            "0x ab\ncd",
            "16'hAB_CD",
            "'d43981",
            "16'o125715",
            "16'b1010_1011_1100_1101",
            "00:ab:\n    cd",
            "AB:CD:",
            "Modulus=ABCD\n",
        ] {
            assert_eq!(parse(text), Ok(BigUint::from(0xabcd_u32)), "{text:?}");
        }
    }

    #[test]
    fn each_mistake_has_its_own_error() {
        for (text, error) in [
            ("", NumberError::Empty),
            ("0x", NumberError::Empty),
            ("abcd", NumberError::BareHex),
            ("0b101", NumberError::ZeroB),
            ("\u{1}:\u{fffd}", NumberError::NotText),
            ("-5", NumberError::Negative),
            ("+5", NumberError::Digit('+', 10)),
            ("1.5", NumberError::Digit('.', 10)),
            ("8'hxz", NumberError::Digit('x', 16)),
            ("8'é1", NumberError::Verilog),
            ("8'h1ff", NumberError::Width { width: 8, bits: 9 }),
            ("a:bc", NumberError::Bytes),
            (&"9".repeat(MOST_DIGITS + 1), NumberError::TooLong),
        ] {
            assert_eq!(parse(text), Err(error));
        }
    }
}
