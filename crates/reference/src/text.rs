//! Text as editors and shells save it.

use std::borrow::Cow;

/// Decodes UTF-8 or UTF-16, and drops a byte-order mark.
///
/// Bytes of other encodings become U+FFFD: harmless in a comment, and an error anywhere else.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..0x80, 0, 1..0x80, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..0x80, 0, 1..0x80, ..] => utf16(bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest),
    }
}

/// `text` with `\n` for every line end, and plain spaces for the no-break ones of a web page.
pub fn tidy(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
}

/// The number of the line that holds byte `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_byte_order_mark_gives_the_same_text() {
        for bytes in [
            &b"0x"[..],
            b"\xef\xbb\xbf0x",
            b"\xff\xfe0\0x\0",
            b"0\0x\0",
            b"\x000\0x",
            b"\xfe\xff\x000\0x",
        ] {
            assert_eq!(decode(bytes), "0x");
        }
    }
}
