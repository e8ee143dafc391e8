//! The one place where bytes become text.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use rlsp_yaml_parser::encoding::{Encoding as Unicode, detect_encoding};

/// The bytes of a stream that are held back until its encoding is known.
const HEAD: usize = 1 << 20;

/// The bytes that the detector weighs. It is far slower than decoding.
const SAMPLE: usize = 1 << 16;

/// Settles close calls in favour of Western Europe's code page, which has the µ and ² of units.
const REGION: &[u8] = b"de";

/// A whole file as text, without its byte-order mark: UTF-8, UTF-16 or a legacy code page.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding(bytes, true).decode_with_bom_removal(bytes).0
}

/// [`decode`] as a stream of UTF-8, in constant memory.
///
/// The first MiB settles the encoding. Later bytes that do not fit it become U+FFFD.
pub fn reader(mut source: impl Read) -> io::Result<impl Read> {
    let mut head = Vec::new();
    source.by_ref().take(HEAD as u64).read_to_end(&mut head)?;
    let is_whole = head.len() < HEAD;
    // A terminal that has ended its input would wait for more if it were asked again.
    let rest = source.take(if is_whole { 0 } else { u64::MAX });
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding(&head, is_whole)))
        .build_with_buffer(Cursor::new(head).chain(rest), vec![0; 1 << 16])
}

/// YAML 1.2's rule (section 5.2) tells UTF-16, with or without a mark. chardetng tells the rest.
fn encoding(head: &[u8], is_whole: bool) -> &'static Encoding {
    match (Encoding::for_bom(head), detect_encoding(head)) {
        (Some((marked, _)), _) => marked,
        (None, Unicode::Utf16Le) => UTF_16LE,
        (None, Unicode::Utf16Be) => UTF_16BE,
        (None, Unicode::Utf32Le | Unicode::Utf32Be) => UTF_8,
        (None, Unicode::Utf8) => {
            // Leading ASCII is alike in every candidate; only its last bytes count, as context.
            let rest = &head[Encoding::ascii_valid_up_to(head).saturating_sub(2)..];
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&rest[..rest.len().min(SAMPLE)], is_whole && rest.len() <= SAMPLE);
            detector.guess(Some(REGION), Utf8Detection::Allow)
        }
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[track_caller]
    fn assert_reads(bytes: &[u8], text: &str) {
        let mut streamed = String::new();
        let (first, rest) = bytes.split_at(bytes.len().min(1));
        reader(first.chain(rest)).unwrap().read_to_string(&mut streamed).unwrap();
        assert!(decode(bytes) == text && streamed == text, "{:.80}", decode(bytes));
    }

    #[test]
    fn every_form_of_unicode_gives_the_same_text() {
        let dump = "0badf00d12345678\n".repeat(HEAD / 16);
        let across_the_head = "0".repeat(HEAD - 1) + "µs";
        let across_the_sample = "µ ".to_owned() + &"я".repeat(SAMPLE);
        let short = ["", "7", "0x", "65537\n", "\x1b[32mok\x1b(B\x1b[m", "name;µs\nСумматор;𝟙"];
        for text in short.into_iter().chain([&*dump, &across_the_head]) {
            for saved in [text.to_owned(), format!("\u{feff}{text}")] {
                assert_reads(saved.as_bytes(), text);
                for unit in [u16::to_le_bytes, u16::to_be_bytes] {
                    assert_reads(&saved.encode_utf16().flat_map(unit).collect::<Vec<_>>(), text);
                }
            }
        }
        assert_reads(across_the_sample.as_bytes(), &across_the_sample);
    }

    #[test]
    fn legacy_code_pages_keep_their_letters() {
        let late = "0badf00d\n".repeat(SAMPLE) + "# Gerät\n";
        for (page, text) in [
            (WINDOWS_1251, "name;s\nСумматор;32\nРегистры;128\n"),
            (WINDOWS_1252, "name;T_CK (µs)\nadder;1\n"),
            (WINDOWS_1252, "name;area (µm²)\nmémoire;1\u{a0}520\n"),
            (WINDOWS_1252, "1234 # café"),
            (WINDOWS_1252, &late),
            (SHIFT_JIS, "name,area\n加算器,140\nメモリ,2\n"),
        ] {
            assert_reads(&page.encode(text).0, text);
        }
    }

    #[test]
    fn a_stray_byte_in_a_comment_leaves_the_lines_around_it() {
        for stray in 0x80..=0xff {
            let bytes = [&b"12\n# "[..], &[stray], b"\n34\n"].concat();
            let text = decode(&bytes);
            assert!(text.starts_with("12\n# ") && text.ends_with("\n34\n"), "{stray:x}");
        }
    }

    #[test]
    fn plain_text_is_not_copied_and_an_endless_source_streams() {
        assert!(matches!(decode(b"plain"), Cow::Borrowed(_)));
        let mut text = reader(io::repeat(b'a')).unwrap().take(8 * HEAD as u64);
        assert_eq!(io::copy(&mut text, &mut io::sink()).unwrap(), 8 * HEAD as u64);
    }
}
