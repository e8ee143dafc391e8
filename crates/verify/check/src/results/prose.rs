//! The named values in a line of a log.

use super::label::{Label, Labels, Role, is_in};
use super::number::Digits;
use super::row::{Cell, Naming, Row, is_error, reports_mismatch};

/// A name's qualifiers stand no further from it than this many words.
const LONGEST_PHRASE: usize = 6;

/// Words that join a name to its value, or start a line, and so name nothing.
const LINKS: &[&str] = &["is", "was", "be", "of", "the", "equals"];
const SEVERITIES: &[&str] = &["info", "note", "debug", "warning", "ok", "pass", "passed", "done"];

/// Words of digits alone that may follow "got" or "output" in a sentence.
const ENGLISH: &[&str] = &["a", "be", "we", "few", "due", "bad", "added", "feed"];

/// What a bench prints where it has no answer.
const BLANKS: &[&str] = &["-", "--", "?", "??", "???", "n/a", "none", "null", "nothing", "timeout"];

/// A phrase with one of these speaks of the whole run.
const SUMMARIES: &[&str] = &["test", "simulation", "overall", "summary"];

/// A small decimal number before one of these is a count or a time.
#[rustfmt::skip]
const UNITS: &[&str] = &[
    "fs", "ps", "ns", "us", "ms", "s", "of", "errors", "warnings", "tests", "vectors", "results",
    "mismatches", "failures", "passed", "failed", "bits", "bytes", "words", "files", "modules",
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
#[derive(Clone, Copy)]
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

/// A word, with what stands around it.
struct Context<'a, 'b> {
    text: &'a str,
    digits: Option<Digits<'a>>,
    /// Whether it is a number of a result's size.
    is_long: bool,
    before: &'b [Token<'a>],
    after: &'b [Token<'a>],
    /// How the name before it was to get a value, if it was.
    assigned: Option<Assignment<'a>>,
}

impl Context<'_, '_> {
    /// Whether it is a value, and not part of a name. `follows_output` tells whether the word
    /// before it could name the core's output.
    fn is_value(&self, mut follows_output: impl FnMut() -> bool) -> bool {
        if self.assigned.is_none() && self.is_blank() && follows_output() {
            return true;
        }
        let next = assignment(self.after).map(|it| it.by);
        let Some(digits) = self.digits else {
            return match self.assigned.map(|it| it.by) {
                None => false,
                Some(Token::Colon) => self.after.is_empty(),
                // In `a = b = 5`, the first name has no value.
                Some(_) => next != Some(Token::Equals),
            };
        };
        match (self.assigned.map(|it| it.by), next) {
            // In `add: 5`, the letters are a name.
            (None | Some(Token::Colon), Some(_)) => {
                self.is_long && self.text.len() > 4 || self.text.starts_with(char::is_numeric)
            }
            (Some(_), _) => true,
            (None, None) if !digits.could_be_prose() => true,
            // In "got bf" the letters are digits, but not in "got a result".
            (None, None) => {
                let is_english =
                    is_in(ENGLISH, self.text) && matches!(self.after, [Token::Word(_), ..]);
                !is_english && self.text.contains(char::is_alphabetic) && follows_output()
            }
        }
    }

    /// Whether it ends a phrase as in "got -", and not a heading as in "-- DUT --".
    fn is_blank(&self) -> bool {
        is_in(BLANKS, self.text)
            && matches!(self.after, [] | [Token::Break | Token::Close, ..])
            && self.before.first() != Some(&Token::Word(self.text))
    }

    /// Whether the words before this value are its name.
    fn is_named(&self) -> bool {
        self.assigned.is_some()
            || matches!(self.before, [.., Token::Word(_)] | [.., Token::Word(_), Token::Open])
    }

    /// Whether it stands as the time does in `@ 50`, `50:` and `[50]`.
    fn is_stamp(&self) -> bool {
        matches!(self.before, [.., Token::At] | [Token::Open])
            || matches!(self.after, [Token::Colon, ..])
    }

    /// Whether it counts something else than `label` says, as in "Test result: 4 passed".
    fn is_tally(&self, label: &Label, phrase: &[&str]) -> bool {
        let has_unit = matches!(self.after, [Token::Word(unit), rest @ ..]
            if is_in(UNITS, unit) && assignment(rest).is_none());
        match label.role {
            Role::Answer(..) if self.assigned.is_some() => {
                has_unit && !self.is_long && phrase.iter().any(|it| is_in(SUMMARIES, it))
            }
            Role::Index | Role::Cycles => self.assigned.is_none(),
            _ => has_unit || label.is_plural && !self.is_long,
        }
    }
}

/// Every value in `line`. A number of `sized` digits or more is as long as a result.
pub(super) fn read<'a>(line: &'a str, number: usize, labels: &mut Labels, sized: usize) -> Row<'a> {
    let (tokens, mut cells) = (tokens(line), Vec::new());
    let (mut phrase, mut pending, mut at) = (Vec::<&str>::new(), None, 0);
    while let Some(&token) = tokens.get(at) {
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        at += 1;
        let Token::Word(text) = token else {
            if matches!(token, Token::Break | Token::Equals | Token::Same) {
                phrase.clear();
                pending = None;
            }
            continue;
        };
        let digits = Digits::of(text).filter(|_| text != "-" && text != "--");
        let is_long = digits.is_some_and(|it| it.len() >= sized && !it.could_be_prose());
        let assigned = pending.take();
        let word = Context { text, digits, is_long, before, after, assigned };
        if !word.is_value(|| phrase.last().is_some_and(|name| labels.get(name).could_be_output())) {
            if is_in(SEVERITIES, text) {
                phrase.clear();
            } else if !is_in(LINKS, text) {
                phrase.push(text);
            }
            pending = assignment(after);
            at += pending.map_or(0, |it| it.tokens);
            continue;
        }

        let length = if word.is_named() { phrase.len().min(LONGEST_PHRASE) } else { 0 };
        let label = labels.get(&phrase[phrase.len() - length..].join(" "));
        let is_decimal = digits.and_then(Digits::decimal).is_some();
        if is_decimal && label.role == Role::Unnamed && word.is_stamp() {
            continue;
        }
        let is_tally = is_decimal && word.is_tally(&label, &phrase);
        // "Expected, for vector 3, result = ..." keeps its qualifier.
        if label.role != Role::Explained || assigned.is_some() || is_long {
            phrase.clear();
        }
        if !is_tally {
            let naming = if assigned.is_some() { Naming::Assigned } else { Naming::Adjacent };
            let subscript = assigned.and_then(|it| it.subscript);
            cells.push(Cell { label, text: text.into(), naming, subscript });
        }
    }
    Row { line: number, cells, reports_mismatch: reports_mismatch(line), is_error: is_error(line) }
}
