//! Counts, and lists of them. Unlike in a long number, a space here may stand between two.

use cryptosim_text::spelling::Radix;

use super::{NumberError, parse_in};
use crate::rsa::LONGEST_MODULUS;

/// One count or size. Spaces in a decimal one can only group its thousands.
pub fn count<T: TryFrom<u64>>(text: &str) -> Result<T, NumberError> {
    let value = u64::try_from(parse_in(text, Radix::Dec)?).ok();
    value.and_then(|value| T::try_from(value).ok()).ok_or(NumberError::TooLarge)
}

/// Whether any spaces in `digits` stand as those between thousands do.
pub fn is_one_number(digits: &str) -> bool {
    let length = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count();
    let groups: Vec<&str> = digits.split_whitespace().collect();
    groups.windows(2).all(|pair| pair[0].len() <= 3 && length(pair[1]) == 3)
}

/// The items of a list of counts, between commas, semicolons or spaces.
///
/// A range `1 .. 4` is one item, and so is a key size such as `2 048` or `2,048`.
pub fn items(list: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for part in list.split([',', ';']) {
        if part.trim().is_empty() {
            items.push(String::new());
        }
        for (index, word) in part.split_whitespace().enumerate() {
            let follows_space = index > 0;
            match items.last_mut() {
                Some(last) if follows_space && is_joined(last, word) => last.push_str(word),
                Some(last)
                    if is_key_size(last, word) && (follows_space || part.starts_with('0')) =>
                {
                    last.push_str(word)
                }
                _ => items.push(word.to_owned()),
            }
        }
    }
    items
}

/// Whether the space between two words is inside a range, or beside a colon or after a radix.
fn is_joined(before: &str, after: &str) -> bool {
    before.ends_with(['.', '=', ':', 'x', 'X', 'h', 'H']) || after.starts_with(['.', ':', '\''])
}

fn is_key_size(thousands: &str, rest: &str) -> bool {
    let (thousands, rest) = (thousands.rsplit(['.', '=']).next(), rest.split('.').next());
    thousands.zip(rest).is_some_and(|(thousands, rest)| {
        let is_usual = |bits: usize| bits.is_multiple_of(512) && bits <= LONGEST_MODULUS;
        (1..=2).contains(&thousands.len())
            && !thousands.starts_with('0')
            && rest.len() == 3
            && format!("{thousands}{rest}")
                .parse()
                .is_ok_and(|bits| is_usual(bits) || rest == "000")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaces_separate_items_but_not_the_parts_of_one() {
        for (list, expected) in [
            ("1 2 4", "1|2|4"),
            (" 1,2; 4\t8\n16 ", "1|2|4|8|16"),
            ("32 64 128 256", "32|64|128|256"),
            ("1 128 512 1024", "1|128|512|1024"),
            ("1 .. 4 8 ..= 9", "1..4|8..=9"),
            ("512, 1 024 2,048, 8 192", "512|1024|2048|8192"),
            ("1 024..2 048", "1024..2048"),
            ("8,192", "8|192"),
            ("0x 10 0x20", "0x10|0x20"),
            ("1 : share 2", "1:share|2"),
            ("1,,2", "1||2"),
        ] {
            assert_eq!(items(list).join("|"), expected);
        }
    }

    #[test]
    fn a_count_is_one_number() {
        assert_eq!(count("1 000 000"), Ok(1_000_000u64));
        assert_eq!(count("0x 12 34"), Ok(0x1234u64));
        assert_eq!(count::<u8>("256"), Err(NumberError::TooLarge));
        for several in ["1 2 4", "512 1024", "1024 512"] {
            assert_eq!(count::<u64>(several), Err(NumberError::Several));
        }
    }
}
