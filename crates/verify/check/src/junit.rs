//! A verdict as JUnit XML, with a test case for each vector.

use std::io::{self, Write};

use cryptosim_ops::Field;
use cryptosim_text::respell;
use quick_xml::escape::escape;

use crate::comparison::Comparison;
use crate::error::Result;
use crate::failure::{Failure, Symptom};
use crate::rule::{Due, Judged};
use crate::verdict::Verdict;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// Whether a file that starts with `head` is a report of ours, from this release or an earlier one.
pub fn is_report(head: &str) -> bool {
    head.starts_with(DECLARATION) && head.contains("<testsuite name=\"cryptosim ")
}

#[derive(Default)]
struct Totals {
    tests: u64,
    failures: u64,
    errors: u64,
    skipped: u64,
}

/// What became of a simulated vector.
#[derive(Clone, Copy)]
pub enum Case<'a> {
    /// It was answered rightly.
    Passed,
    /// It was not.
    Failed(&'a Failure),
    /// It did not run.
    Skipped,
    /// There is no verdict, for this reason.
    Error(&'a str),
}

fn begin(out: &mut impl Write, suite: &str, totals: &Totals) -> io::Result<()> {
    let Totals { tests, failures, errors, skipped } = totals;
    let mut counts = format!("tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\"");
    counts.extend((*skipped > 0).then(|| format!(" skipped=\"{skipped}\"")));
    writeln!(
        out,
        "{DECLARATION}<testsuites {counts}>\n  <testsuite name=\"cryptosim {suite}\" {counts}>"
    )
}

fn end(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "  </testsuite>\n</testsuites>")?;
    out.flush()
}

/// A `failure` or an `error` element.
fn complaint(kind: &str, message: &str, detail: &str) -> String {
    // XML has no way to write most control characters.
    let plain = |text: &str| text.replace(|c: char| c.is_control() && c != '\n', " ");
    format!("<{kind} message=\"{}\">{}</{kind}>", escape(plain(message)), escape(plain(detail)))
}

fn case(
    out: &mut impl Write,
    suite: &str,
    name: &str,
    complaint: Option<String>,
) -> io::Result<()> {
    write!(out, "    <testcase classname=\"{suite}\" name=\"{}\"", escape(name))?;
    match complaint {
        Some(complaint) => writeln!(out, ">{complaint}</testcase>"),
        None => writeln!(out, "/>"),
    }
}

fn described(failure: &Failure, spell: fn(&str) -> String) -> String {
    let Failure { symptom, tags, operands, .. } = failure;
    let hidden = failure.concealment().map(|it| format!("hidden: {}\n", respell(&it, spell)));
    let operands = operands.typed().map(|(field, value)| format!("{field} {value}\n"));
    let context = format!("{}tags: {}", operands.chain(hidden).collect::<String>(), tags.join(" "));
    let values = match symptom {
        Symptom::Value { expected: Some(expected), found: Some(found), .. } => {
            format!("expected {expected}\nfound {found}\n")
        }
        _ => String::new(),
    };
    complaint("failure", &respell(&symptom.to_string(), spell), &(values + &context))
}

/// Writes the report of a comparison. Its messages name parameters as `spell` does.
pub fn write(
    comparison: &Comparison,
    spell: fn(&str) -> String,
    mut out: impl Write,
) -> Result<()> {
    let Verdict { vectors, results, failed, .. } = comparison.verdict;
    let (suite, surplus) =
        (comparison.failures.parameters.op.to_string(), u64::from(results > vectors));
    let failures = failed + vectors.saturating_sub(results) + surplus;
    begin(&mut out, &suite, &Totals { tests: vectors + surplus, failures, errors: 0, skipped: 0 })?;
    comparison.failures.each(|vector, judged| {
        let complaint = match judged {
            Some(Judged { failure, .. }) => failure.as_ref().map(|it| described(it, spell)),
            None => Some(complaint("failure", "no result", "")),
        };
        let name = format!("vector {}", vector.count(Field::Index).unwrap_or_default());
        Ok(case(&mut out, &suite, &name, complaint)?)
    })?;
    if surplus > 0 {
        let message = format!("{results} results for {vectors} vectors");
        case(&mut out, &suite, "end of file", Some(complaint("failure", &message, "")))?;
    }
    Ok(end(&mut out)?)
}

/// Writes the report of `cases`, each with its name. The `suite` is usually their operation.
pub fn write_cases<'a>(
    suite: impl ToString,
    cases: impl Iterator<Item = (String, Case<'a>)> + Clone,
    spell: fn(&str) -> String,
    mut out: impl Write,
) -> io::Result<()> {
    let (suite, mut totals) = (suite.to_string(), Totals::default());
    for (_, outcome) in cases.clone() {
        totals.tests += 1;
        match outcome {
            Case::Passed => {}
            Case::Failed(_) => totals.failures += 1,
            Case::Skipped => totals.skipped += 1,
            Case::Error(_) => totals.errors += 1,
        }
    }
    begin(&mut out, &suite, &totals)?;
    for (name, outcome) in cases {
        let inside = match outcome {
            Case::Passed => None,
            Case::Failed(failure) => Some(described(failure, spell)),
            Case::Skipped => Some("<skipped/>".to_owned()),
            Case::Error(reason) => Some(complaint("error", reason, "")),
        };
        case(&mut out, &suite, &name, inside)?;
    }
    end(&mut out)
}

/// Writes the report of a comparison that could not be made.
pub fn write_error(message: &str, out: impl Write) -> io::Result<()> {
    let only = ("reading the results".to_owned(), Case::Error(message));
    write_cases("check", [only].into_iter(), str::to_owned, out)
}
