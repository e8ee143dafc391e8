//! A verdict as JUnit XML, with a test case for each vector.

use std::io::{self, Write};

use super::{Fault, Verdict};
use crate::Op;

/// Writes the report.
pub fn write(verdict: &Verdict, op: Op, mut out: impl Write) -> io::Result<()> {
    let Verdict { start, vectors, answers, .. } = *verdict;
    let has_surplus = answers > vectors;
    let tests = vectors + u64::from(has_surplus);
    let failed =
        verdict.failures.len() as u64 + vectors.saturating_sub(answers) + u64::from(has_surplus);
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>")?;
    writeln!(out, "<testsuites tests=\"{tests}\" failures=\"{failed}\">")?;
    writeln!(out, "  <testsuite name=\"cryptosim {op}\" tests=\"{tests}\" failures=\"{failed}\">")?;
    let mut case = |name: &str, failure: Option<(String, String)>| {
        write!(out, "    <testcase classname=\"{op}\" name=\"{name}\"")?;
        match failure.map(|(message, detail)| (escape(&message), escape(&detail))) {
            Some((message, detail)) => {
                writeln!(out, "><failure message=\"{message}\">{detail}</failure></testcase>")
            }
            None => writeln!(out, "/>"),
        }
    };
    let mut failures = verdict.failures.iter().peekable();
    for position in 0..vectors {
        let index = start.saturating_add(position);
        let failure = failures.next_if(|failure| failure.index == index).map(|failure| {
            let tags = format!("tags: {}", failure.tags.join(" "));
            match &failure.fault {
                Fault::Value { expected, found, word, cause, .. } => (
                    cause.map_or(format!("word {word} is wrong"), |cause| cause.to_string()),
                    format!("expected {expected:x}\nfound {found}\n{tags}"),
                ),
                Fault::Cycles { expected, found } => {
                    (format!("{found} cycles in place of {expected}"), tags)
                }
            }
        });
        let missing = (position >= answers).then(|| ("no result".to_owned(), String::new()));
        case(&format!("vector {index}"), failure.or(missing))?;
    }
    if has_surplus {
        case(
            "end of file",
            Some((format!("{answers} results for {vectors} vectors"), String::new())),
        )?;
    }
    writeln!(out, "  </testsuite>\n</testsuites>")?;
    out.flush()
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
