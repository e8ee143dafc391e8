//! Power-up states for VHDL. GHDL cannot set a signal from outside, so it is given copies of the
//! sources, in which each signal of bits that lacks an initial value takes one from a package of ours.

use cryptosim_bench::PowerUp;

pub(crate) const PACKAGE: &str = include_str!("power_up.vhd");

/// Each library gets this, so that a source reaches the package with no clause that names it.
pub(crate) const ALIAS: &str = "library ieee, cryptosim;
package cryptosim_power_up is
  alias fill is cryptosim.power_up.fill [return ieee.std_logic_1164.std_ulogic];
end package;
";

const FILL: &str = "work.cryptosim_power_up.fill";

const BITS: [&str; 2] = ["std_logic", "std_ulogic"];
const VECTORS: [&str; 4] = ["std_logic_vector", "std_ulogic_vector", "unsigned", "signed"];

/// The line of standard input that tells the package its `state`.
pub(crate) fn line(state: PowerUp) -> String {
    let number = match state {
        PowerUp::Unknown => -3,
        PowerUp::Zeros => -2,
        PowerUp::Ones => -1,
        PowerUp::Random(seed) => i64::from(seed),
    };
    format!("# {number}\n")
}

/// Each word and each mark of `source` that is outside all parentheses, with its place.
fn outer_tokens(source: &[u8]) -> Vec<(usize, &[u8])> {
    let (mut tokens, mut place, mut depth) = (Vec::new(), 0, 0usize);
    while place < source.len() {
        let rest = &source[place..];
        let through = |skip: usize, end: &[u8]| {
            let found = rest[skip..].windows(end.len()).position(|it| it == end);
            found.map_or(rest.len(), |at| skip + at + end.len())
        };
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let (length, is_token) = match rest {
            [b'-', b'-', ..] => (through(2, b"\n"), false),
            [b'/', b'*', ..] => (through(2, b"*/"), false),
            [b'"', ..] => (through(1, b"\""), false),
            // After a name, a tick starts an attribute or qualifies, as in `std_logic'('1')`.
            [b'\'', _, b'\'', ..] if !source[..place].last().is_some_and(is_word) => (3, false),
            [b'(' | b')', ..] => {
                depth = if rest[0] == b'(' { depth + 1 } else { depth.saturating_sub(1) };
                (1, false)
            }
            [first, ..] if is_word(first) => {
                (rest.iter().take_while(|it| is_word(it)).count(), true)
            }
            _ => (1, !rest[0].is_ascii_whitespace()),
        };
        tokens.extend((is_token && depth == 0).then_some((place, &rest[..length])));
        place += length;
    }
    tokens
}

/// `source` with those initial values, on the same lines.
pub(crate) fn filled(source: &[u8]) -> Vec<u8> {
    let tokens = outer_tokens(source);
    let is = |token: &[u8], words: &[&str]| {
        words.iter().any(|it| token.eq_ignore_ascii_case(it.as_bytes()))
    };
    // Its `unsigned` has no U.
    let has_bit_numbers = tokens.iter().any(|(_, token)| is(token, &["numeric_bit"]));
    let vectors = if has_bit_numbers { &VECTORS[..2] } else { &VECTORS };
    let (mut filled, mut copied) = (Vec::new(), 0);
    for statement in tokens.split_inclusive(|(_, token)| *token == b";") {
        let [head @ .., (_, b":"), (_, mark), (end, b";")] = statement else { continue };
        let value = match head.iter().any(|(_, token)| is(token, &["signal"])) {
            true if is(mark, &BITS) => format!(" := {FILL}"),
            true if is(mark, vectors) => format!(" := (others => {FILL})"),
            _ => continue,
        };
        filled.extend([&source[copied..*end], value.as_bytes()].concat());
        copied = *end;
    }
    [&filled, &source[copied..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_signals_of_bits_with_no_value_get_one() {
        let source = "architecture a of e is SIGNAL p, q : std_logic@; -- signal r : std_logic;
            signal s : unsigned(f(3) downto 0)#; constant c : character := ';';
            constant d : std_logic := std_logic'('('); signal t : std_logic@;
            signal u : std_logic := '0'; signal v : state; /* signal w : std_logic; */
            procedure x(signal y : std_logic; z : bit); variable k : std_logic;
            constant m : string := \"signal n : std_logic;\";";
        let due = source
            .replace('@', &format!(" := {FILL}"))
            .replace('#', &format!(" := (others => {FILL})"));
        assert_eq!(
            String::from_utf8(filled(source.replace(['@', '#'], "").as_bytes())).unwrap(),
            due
        );
    }
}
