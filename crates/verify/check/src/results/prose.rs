//! The named values in a line of a log.

use super::label::{Labels, Role};
use super::number::Digits;
use super::row::{Cell, Naming, Row, is_error, reports_mismatch};

/// A name's qualifiers stand no further from it than this many words.
const LONGEST_PHRASE: usize = 6;

/// Words that join a name to its value, or start a line, and so name nothing.
const LINKS: &[&str] = &["is", "was", "be", "of", "the", "equals"];
const SEVERITIES: &[&str] = &["info", "note", "debug", "warning", "ok", "pass", "passed", "done"];

/// Words of digits alone that may follow "got" or "output" in a sentence.
const ENGLISH: &[&str] = &["a", "be", "we", "few", "due", "bad", "added", "feed"];

/// A small decimal number before one of these is a count or a time.
const UNITS: &[&str] = &[
    "fs",
    "ps",
    "ns",
    "us",
    "ms",
    "s",
    "of",
    "errors",
    "warnings",
    "tests",
    "vectors",
    "results",
    "mismatches",
    "failures",
    "passed",
    "failed",
    "bits",
    "bytes",
    "words",
    "files",
    "modules",
];

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    /// `=`, `:=`, `=>` or `->`
    Equals,
    /// `==`, which may also stand between two values.
    Same,
    Colon,
    Open,
    Close,
    At,
    /// Anything else that ends a phrase.
    Break,
}

fn tokens(line: &str) -> Vec<Token<'_>> {
    let is_mark = |c: char| c.is_whitespace() || ",;()[]{}=:<>|#@*+!&\"`%^~".contains(c);
    let (mut tokens, mut rest) = (Vec::new(), line);
    while let Some(first) = rest.chars().next() {
        let (token, length) = match rest.as_bytes() {
            [b'=', b'=', ..] => (Some(Token::Same), 2),
            [b':', b'=', ..] | [b'=' | b'-', b'>', ..] => (Some(Token::Equals), 2),
            [b'!' | b'/' | b'<' | b'>', b'=', ..] | [b'/', b'/', ..] => (Some(Token::Break), 2),
            [b'x' | b'X', b'"', digit, ..] if digit.is_ascii_alphanumeric() => (None, 2),
            [b'=', ..] => (Some(Token::Equals), 1),
            [b':', ..] => (Some(Token::Colon), 1),
            [b'(' | b'[' | b'{' | b'<', ..] => (Some(Token::Open), 1),
            [b')' | b']' | b'}' | b'>', ..] => (Some(Token::Close), 1),
            [b'@', ..] => (Some(Token::At), 1),
            _ if first.is_whitespace() || "\"`#".contains(first) => (None, first.len_utf8()),
            _ if is_mark(first) => (Some(Token::Break), 1),
            _ => {
                let end = rest.char_indices().skip(1).find(|&(at, c)| {
                    is_mark(c) || ["->", "//", "/="].iter().any(|it| rest[at..].starts_with(it))
                });
                let word = &rest[..end.map_or(rest.len(), |(at, _)| at)];
                let bare = word.trim_end_matches('.');
                let unquoted = bare.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
                (Some(Token::Word(unquoted.unwrap_or(bare))), word.len())
            }
        };
        tokens.extend(token);
        rest = &rest[length..];
    }
    tokens
}

/// What follows a name, up to its value.
struct Assignment<'a> {
    tokens: usize,
    by: Token<'a>,
    /// As in `result[3] =`.
    subscript: Option<u64>,
}

fn assignment<'a>(after: &[Token<'a>]) -> Option<Assignment<'a>> {
    use Token::{Close, Colon, Equals, Open, Same, Word};
    let (tokens, subscript) = match after {
        [Open, Word(inside), Close, ..] if inside.eq_ignore_ascii_case("hex") => (3, None),
        [Open, Word(inside), Close, ..] => (3, Some(inside.parse().ok()?)),
        [Open, Word(_), Colon | Word("downto"), Word(_), Close, ..] => (5, None),
        [Close, ..] => (1, None),
        _ => (0, None),
    };
    let by = *after.get(tokens).filter(|token| matches!(token, Equals | Same | Colon))?;
    Some(Assignment { tokens: tokens + 1, by, subscript })
}

/// Every value in `line`. A number of `sized` digits or more is as long as a result.
pub(super) fn read<'a>(line: &'a str, number: usize, labels: &mut Labels, sized: usize) -> Row<'a> {
    let tokens = tokens(line);
    let mut cells = Vec::new();
    let mut phrase: Vec<&str> = Vec::new();
    let mut pending: Option<Assignment<'_>> = None;
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        let previous = at.checked_sub(1).map(|before| tokens[before]);
        at += 1;
        let Token::Word(word) = token else {
            if matches!(token, Token::Break | Token::Equals | Token::Same) {
                phrase.clear();
                pending = None;
            }
            continue;
        };
        let is = |list: &[&str], word: &str| list.iter().any(|it| it.eq_ignore_ascii_case(word));
        let digits = Digits::of(word).filter(|_| word != "-" && word != "--");
        let is_long = digits.is_some_and(|it| it.len() >= sized && !it.could_be_prose());
        let next = assignment(&tokens[at..]);
        let is_value = match (pending.as_ref().map(|it| it.by), next.as_ref().map(|it| it.by)) {
            (Some(Token::Colon), Some(_)) | (None, Some(_)) => {
                is_long && word.len() > 4
                    || digits.is_some() && word.starts_with(|c: char| c.is_ascii_digit())
            }
            (Some(Token::Colon), None) => digits.is_some() || at == tokens.len(),
            (Some(_), next) => digits.is_some() || next != Some(Token::Equals),
            // In "got bf", the letters are digits.
            (None, None) => digits.is_some_and(|digits| {
                !digits.could_be_prose()
                    || !(is(ENGLISH, word) && matches!(tokens.get(at), Some(Token::Word(_))))
                        && word.contains(char::is_alphabetic)
                        && phrase.last().is_some_and(|name| labels.get(name).could_be_output())
            }),
        };
        if !is_value {
            if is(SEVERITIES, word) {
                phrase.clear();
            } else if !is(LINKS, word) {
                phrase.push(word);
            }
            at += next.as_ref().map_or(0, |it| it.tokens);
            pending = next;
            continue;
        }

        let follows_word = matches!(previous, Some(Token::Word(_)))
            || previous == Some(Token::Open) && matches!(tokens[..at - 1], [.., Token::Word(_), _]);
        let assigned = pending.take();
        let is_named = assigned.is_some() || follows_word;
        let start =
            if is_named { phrase.len().saturating_sub(LONGEST_PHRASE) } else { phrase.len() };
        let label = labels.get(&phrase[start..].join(" "));
        let is_decimal = digits.and_then(Digits::decimal).is_some();
        let is_stamp = is_decimal
            && label.role == Role::Unnamed
            && (previous == Some(Token::At)
                || matches!(tokens.get(at), Some(Token::Colon))
                || previous == Some(Token::Open) && at == 2);
        let is_summary =
            phrase.iter().any(|it| is(&["test", "simulation", "overall", "summary"], it));
        let has_unit = matches!(tokens[at..], [Token::Word(unit), ..] if is(UNITS, unit))
            && assignment(&tokens[at + 1..]).is_none();
        let is_count = is_decimal
            && match label.role {
                Role::Answer(..) if assigned.is_some() => has_unit && is_summary && !is_long,
                Role::Index | Role::Cycles => assigned.is_none(),
                _ => has_unit || label.is_plural && !is_long,
            };
        // "Expected, for vector 3, result = ..." keeps its qualifier.
        if !(is_stamp || label.role == Role::Explained && assigned.is_none() && !is_long) {
            phrase.clear();
        }
        if !is_stamp && !is_count {
            let naming = if assigned.is_some() { Naming::Assigned } else { Naming::Adjacent };
            let subscript = assigned.and_then(|it| it.subscript);
            cells.push(Cell { label, text: word.into(), naming, subscript });
        }
    }
    Row { line: number, cells, reports_mismatch: reports_mismatch(line), is_error: is_error(line) }
}
