//! How numbers are spelled: the prefixes that name a base, and a spreadsheet's marks in any locale.

/// The base of the values in a results file. Cycles are always decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Radix {
    /// Base 2.
    Bin = 2,
    /// Base 10.
    Dec = 10,
    /// Base 16.
    Hex = 16,
}

/// A number that names its base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal<'a> {
    /// The language whose prefix it has.
    pub notation: Notation<'a>,
    /// The base.
    pub radix: u32,
    /// What follows the prefix. They are not checked, as only some readers allow x and z.
    pub digits: &'a str,
}

/// A way to name a base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation<'a> {
    /// `0x1f`
    C,
    /// `x"1f"`
    Vhdl,
    /// `8'h1f`, with the digits before the quote if there are any.
    Verilog(&'a str),
    /// `8'sh1f`
    SignedVerilog,
}

impl<'a> Literal<'a> {
    /// `None` if `word` has no prefix. Letter case does not matter.
    #[inline]
    pub fn of(word: &'a str) -> Option<Self> {
        let (notation, radix, digits) = match word.as_bytes() {
            [b'0', b'x' | b'X', ..] => (Notation::C, 16, &word[2..]),
            [b'x' | b'X', b'"', ..] => (Notation::Vhdl, 16, word[2..].trim_end_matches('"')),
            bytes => {
                let (width, rest) =
                    word.split_at(bytes.iter().position(|it| !it.is_ascii_digit())?);
                let unsigned = rest.strip_prefix('\'')?.trim_start_matches(['s', 'S']);
                let radix = match unsigned.bytes().next()?.to_ascii_lowercase() {
                    b'h' => 16,
                    b'd' => 10,
                    b'o' => 8,
                    b'b' => 2,
                    _ => return None,
                };
                match unsigned.len() + 1 == rest.len() {
                    true => (Notation::Verilog(width), radix, &unsigned[1..]),
                    false => (Notation::SignedVerilog, radix, &unsigned[1..]),
                }
            }
        };
        Some(Self { notation, radix, digits })
    }
}

/// Marks that only ever stand between thousands.
const GAPS: [char; 5] = [' ', '\u{2009}', '\u{202f}', '\'', '’'];

/// Why `1,188` is refused, to follow the number in a message.
pub const THOUSANDS_OR_FRACTION: &str =
    "could be thousands or a fraction; leave the mark out, or add a decimal";

/// `text` without its `marks`, if three digits follow each.
fn ungrouped(text: &str, marks: &[char]) -> Option<String> {
    let is_group = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
    text.split(marks).skip(1).all(is_group).then(|| text.replace(marks, ""))
}

/// A number whose last point or comma is its decimal mark, unless that mark repeats.
pub fn decimal(cell: &str) -> Option<f64> {
    let cell = ungrouped(cell, &GAPS)?.replace('_', "");
    let mark = cell.rfind(['.', ',']).filter(|&at| cell.matches(&cell[at..=at]).count() == 1);
    let (head, tail) = cell.split_at(mark.unwrap_or(cell.len()));
    (ungrouped(head, &['.', ','])? + &tail.replace(',', ".")).parse().ok()
}

/// Whether a mark has one to three digits before it and three after, as `1,188` does.
pub fn could_be_thousands(cell: &str) -> bool {
    cell.split_once(['.', ',']).is_some_and(|(head, tail)| {
        (1..=3).contains(&head.len())
            && !head.starts_with('0')
            && tail.len() == 3
            && tail.bytes().all(|it| it.is_ascii_digit())
    })
}

/// A number that can have no fraction. A spreadsheet may have made it 798.0, 87,510 or 8.7510E+04.
pub fn whole(cell: &str) -> Option<u64> {
    if let Ok(plain) = cell.parse() {
        return Some(plain);
    }
    // With an exponent, it must still have every digit.
    if let Some((mantissa, exponent)) = cell.to_lowercase().split_once("e+")
        && exponent.parse::<usize>().is_ok_and(|it| it < 15 && mantissa.len() >= it + 2)
        && let Some(exact) = cell.parse::<f64>().ok().filter(|it| it.fract() == 0.0 && *it >= 0.0)
    {
        return Some(exact as u64);
    }
    let head = cell.split_once('.').filter(|(_, zeros)| matches!(*zeros, "0" | "00"));
    let head = head.map_or(cell, |(head, _)| head);
    let plain = ungrouped(head, &[',', '.', ' ', '\u{a0}', '\u{202f}'])?.replace('_', "");
    match Literal::of(&plain) {
        Some(Literal { digits, radix, .. }) if radix != 8 => {
            u64::from_str_radix(digits, radix).ok()
        }
        _ => plain.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_names_its_base() {
        for (word, notation, radix, digits) in [
            ("0X1f", Notation::C, 16, "1f"),
            ("x\"1f\"", Notation::Vhdl, 16, "1f"),
            ("8'Hxz", Notation::Verilog("8"), 16, "xz"),
            ("'o17", Notation::Verilog(""), 8, "17"),
            ("8'sb1", Notation::SignedVerilog, 2, "1"),
        ] {
            assert_eq!(Literal::of(word), Some(Literal { notation, radix, digits }));
        }
        for word in ["", "12", "1f", "0b1", "8'", "8'é", "a'h1", "1'000"] {
            assert_eq!(Literal::of(word), None, "{word}");
        }
    }

    #[test]
    fn marks_are_read_in_any_locale_but_never_guessed() {
        for cell in ["1520.5", "1,520.5", "1.520,50", "1 520,5", "1’520.5", "1_520.5"] {
            assert_eq!(decimal(cell), Some(1520.5), "{cell}");
        }
        assert_eq!(["14 52", "1,52,0", "3.9 GHz", ""].map(decimal), [None; 4]);
        for cell in ["87510", "87510.0", "87,510", "87 510", "8.7510E+04", "0x155d6", "'d87_510"] {
            assert_eq!(whole(cell), Some(87_510), "{cell}");
        }
        assert_eq!(["8.75E+04", "1.5", "1e3", "ff", "-1", "0x", "1,00"].map(whole), [None; 7]);
    }
}
