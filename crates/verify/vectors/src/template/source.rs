//! A template's source, rewritten so that its numbers may have any size.
//!
//! MiniJinja's literals end at 2^128, and its operators cannot be overloaded. So a longer literal
//! becomes `("…"|int(base=16))`, and `a + b` becomes `(a )|arithmetic("+", b)`. No line moves.

use std::ops::Range;

use minijinja::machinery::{parse, tokenize};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Serde, ValueKind};
use minijinja::{Error, Value};

use super::numbers::{invalid, is_rounded};

/// As the syntax tree names them, and as the source spells them.
const OPERATORS: [(&str, &str); 7] = [
    ("Add", "+"),
    ("Sub", "-"),
    ("Mul", "*"),
    ("Div", "/"),
    ("FloorDiv", "//"),
    ("Rem", "%"),
    ("Pow", "**"),
];

/// The text that takes the place of a part of the source.
type Edit = (Range<usize>, String);

pub(super) fn rewritten(text: &str, syntax: &SyntaxConfig) -> Result<String, Error> {
    let text = edited(text, long_literals(text, syntax));
    let mut edits = Vec::new();
    // As data, the tree can be searched without an arm for each kind of node.
    let mut nodes = vec![Value::from(Serde(parse(&text, "<string>", syntax.clone())?))];
    while let Some(node) = nodes.pop() {
        match node.kind() {
            ValueKind::Seq => nodes.extend(node.try_iter()?),
            ValueKind::Map => {
                edits.extend(edits_of(&node, &text)?);
                nodes.extend(node.try_iter()?.filter_map(|key| node.get_item(&key).ok()));
            }
            _ => {}
        }
    }
    Ok(edited(&text, edits))
}

fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut edited, mut done) = (String::new(), 0);
    for (range, new) in edits {
        edited.extend([&text[done..range.start], &new]);
        done = range.end;
    }
    edited + &text[done..]
}

/// The lexer refuses each, and goes on behind it. Any other fault is left for the parser to report.
fn long_literals(text: &str, syntax: &SyntaxConfig) -> Vec<Edit> {
    let (mut edits, mut done) = (Vec::new(), 0);
    for token in tokenize(text, false, syntax.clone()) {
        match token {
            Ok((_, span)) => done = span.end_offset as usize,
            Err(fault) if fault.detail().is_some_and(|it| it.contains("too large")) => {
                let rest = text[done..].trim_start();
                let start = text.len() - rest.len();
                let (base, prefix) = match rest.get(..2) {
                    Some("0x" | "0X") => (16, 2),
                    Some("0o" | "0O") => (8, 2),
                    Some("0b" | "0B") => (2, 2),
                    _ => (10, 0),
                };
                let is_digit = |it: char| it.is_digit(base.max(10)) || it == '_';
                done = text.len() - rest[prefix..].trim_start_matches(is_digit).len();
                let digits = text[start + prefix..done].replace('_', "");
                edits.push((start..done, format!("(\"{digits}\"|int(base={base}))")));
            }
            Err(_) => break,
        }
    }
    edits
}

/// Those that one `node` of the tree needs, whatever lies below it.
fn edits_of(node: &Value, text: &str) -> Result<Vec<Edit>, Error> {
    if node.get_attr("expr")?.as_str() == Some("Const") && is_rounded(&part(node, "value")?) {
        // The filter refuses it, on its own line.
        let range = place(node)?;
        return Ok(vec![(range.clone(), format!("({}|float)", &text[range]))]);
    }
    let Some(sign) = sign(node) else { return Ok(Vec::new()) };
    let (Range { start, end }, left) = (place(node)?, part(node, "left")?);
    let is_gap = |it: char| it.is_whitespace() || it == ')';
    let at = text.len() - text[place(&left)?.end..].trim_start_matches(is_gap).len();
    if !text[at..].starts_with(sign) {
        return Err(invalid(format!("put what stands before a {sign} in parentheses")));
    }
    // A long sum becomes a chain of filters, as the parser limits how deep parentheses nest.
    let (open, close) = if self::sign(&left).is_some() { ("", "") } else { ("(", ")") };
    Ok(vec![
        (start..start, open.to_owned()),
        (at..at + sign.len(), format!("{close}|arithmetic(\"{sign}\",")),
        (end..end, ")".to_owned()),
    ])
}

/// The operator of `node`, if that is arithmetic.
fn sign(node: &Value) -> Option<&'static str> {
    let name = part(node, "op").ok()?;
    OPERATORS.iter().find(|it| name.as_str() == Some(it.0)).map(|it| it.1)
}

fn part(node: &Value, name: &str) -> Result<Value, Error> {
    node.get_attr("inner")?.get_item_by_index(0)?.get_attr(name)
}

fn place(node: &Value) -> Result<Range<usize>, Error> {
    let span = node.get_attr("inner")?.get_item_by_index(1)?;
    Ok(span.get_attr("start_offset")?.try_into()?..span.get_attr("end_offset")?.try_into()?)
}
