//! Text that a terminal shows, and does not obey.

use std::borrow::Cow;
use std::fmt::Write;

/// `text` with each control character but the line feed and the tab spelled as in `\u001b`.
///
/// JSON and TOML read that spelling back, so their strings keep their values.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_command) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    for character in text.chars() {
        match is_command(character) {
            true => _ = write!(shown, "\\u{:04x}", u32::from(character)),
            false => shown.push(character),
        }
    }
    Cow::Owned(shown)
}

/// Unicode's overrides of direction count too, as they reorder the rest of a line.
fn is_command(character: char) -> bool {
    character.is_control() && !matches!(character, '\n' | '\t')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\r\u{9b}\u{202e}"), r"a\u001b[2J\u000d\u009b\u202e");
        assert_eq!(printable("µs\t²\\\n"), "µs\t²\\\n");
    }
}
