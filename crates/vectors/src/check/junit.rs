//! A verdict as JUnit XML, with a test case for each vector.

use std::io::{self, Write};

use quick_xml::escape::escape;

use super::{Comparison, Failure, Fault, Judged, Verdict};
use crate::{Error, Field};

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// Whether a file that starts with `head` is a report of ours, from this release or an earlier one.
pub fn is_report(head: &str) -> bool {
    head.starts_with(DECLARATION) && head.contains("<testsuite name=\"cryptosim ")
}

fn begin(out: &mut impl Write, suite: &str, [tests, failures, errors]: [u64; 3]) -> io::Result<()> {
    let counts = format!("tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\"");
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
    write!(out, "    <testcase classname=\"{suite}\" name=\"{name}\"")?;
    match complaint {
        Some(complaint) => writeln!(out, ">{complaint}</testcase>"),
        None => writeln!(out, "/>"),
    }
}

fn described(Failure { fault, tags, operands, .. }: &Failure) -> String {
    let operands = operands.iter().map(|(field, value)| format!("{field} {value:x}\n"));
    let context = format!("{}tags: {}", operands.collect::<String>(), tags.join(" "));
    match fault {
        Fault::Value { expected, found, word, cause, .. } => complaint(
            "failure",
            &cause.map_or(format!("word {word} is wrong"), |cause| cause.to_string()),
            &format!("expected {:x}\nfound {found}\n{context}", expected.0),
        ),
        Fault::Cycles { expected, found } => {
            complaint("failure", &format!("{found} cycles in place of {expected}"), &context)
        }
    }
}

/// Writes the report of a comparison.
pub fn write(comparison: &Comparison, mut out: impl Write) -> Result<(), Error> {
    let Verdict { vectors, results, failed, .. } = comparison.verdict;
    let (suite, surplus) =
        (comparison.failures.parameters.op.to_string(), u64::from(results > vectors));
    begin(
        &mut out,
        &suite,
        [vectors + surplus, failed + vectors.saturating_sub(results) + surplus, 0],
    )?;
    comparison.failures.each(|vector, judged| {
        let complaint = match judged {
            Some(Judged { failure, .. }) => failure.as_ref().map(described),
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

/// Writes the report of a comparison that could not be made.
pub fn write_error(message: &str, mut out: impl Write) -> io::Result<()> {
    begin(&mut out, "check", [1, 0, 1])?;
    case(&mut out, "check", "reading the results", Some(complaint("error", message, "")))?;
    end(&mut out)
}
