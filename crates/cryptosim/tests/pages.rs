//! The manual's pages, the examples in them, and the rule for the output that they show.
#![allow(unused, reason = "each test binary uses a part of it")]

use std::fs;

use crate::shell::manual;

/// A fenced block.
pub(crate) struct Example {
    /// Its page and line.
    pub(crate) place: String,
    /// The HTML comment on the line before it.
    pub(crate) mark: Option<String>,
    pub(crate) language: String,
    pub(crate) text: String,
}

/// The names of all pages, as `manual` takes them.
pub(crate) fn pages() -> Vec<String> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
    let names = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".md")).chain(["../README.md".to_owned()]).collect()
}

pub(crate) fn examples(page: &str) -> Vec<Example> {
    let (text, mut examples, mut before) = (manual(page), Vec::new(), "");
    let mut lines = text.lines().zip(1..);
    while let Some((line, number)) = lines.next() {
        if let Some(language) = line.trim_start().strip_prefix("```") {
            let body = lines.by_ref().take_while(|(line, _)| line.trim() != "```");
            let mark = before.strip_prefix("<!-- ").and_then(|it| it.strip_suffix(" -->"));
            examples.push(Example {
                place: format!("{page}:{number}"),
                mark: mark.map(str::to_owned),
                language: language.to_owned(),
                text: body.map(|(line, _)| format!("{line}\n")).collect(),
            });
        }
        before = line;
    }
    examples
}

/// Whether `shown` is the whole of `output`. Three dots on a line of their own stand for one line
/// or more. Within a line they stand for a part of it, such as a figure that varies between runs.
pub(crate) fn shows(shown: &str, output: &str) -> bool {
    lines_match(&Vec::from_iter(shown.lines()), &Vec::from_iter(output.lines()))
}

fn lines_match(shown: &[&str], output: &[&str]) -> bool {
    match (shown, output) {
        ([line, rest @ ..], _) if line.trim() == "..." => {
            (1..=output.len()).any(|skipped| lines_match(rest, &output[skipped..]))
        }
        ([line, rest @ ..], [found, more @ ..]) => {
            line_matches(line, found) && lines_match(rest, more)
        }
        _ => shown.is_empty() && output.is_empty(),
    }
}

fn line_matches(shown: &str, found: &str) -> bool {
    let Some((start, rest)) = shown.split_once("...") else { return shown == found };
    let Some(found) = found.strip_prefix(start) else { return false };
    (1..=found.len()).filter_map(|skipped| found.get(skipped..)).any(|end| line_matches(rest, end))
}

#[track_caller]
pub(crate) fn assert_shows(shown: &str, output: &str) {
    assert!(shows(shown, output), "the manual shows:\n{shown}\nbut the output is:\n{output}");
}
