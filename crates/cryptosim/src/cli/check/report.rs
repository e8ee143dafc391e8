//! A verdict for people and for scripts.

use std::collections::BTreeMap;

use cryptosim_vectors::check::{Cause, Failure, Fault, Verdict};
use serde_json::{Value, json};

use crate::layout::{grouped, table};

const TAGS_SHOWN: usize = 10;

pub(super) fn text(verdict: &Verdict) -> String {
    let Verdict { field, vectors, answers, timed, failures, .. } = verdict;
    if verdict.passed() {
        let cycles = if *timed > 0 {
            format!(", and {} cycle counts", grouped(*timed))
        } else {
            String::new()
        };
        return format!("PASS: all {} values equal the field `{field}`{cycles}", grouped(*vectors));
    }
    let mut faults = Vec::new();
    if !failures.is_empty() {
        faults.push(format!(
            "{} of {} vectors are wrong",
            grouped(failures.len() as u64),
            grouped(*vectors.min(answers))
        ));
    }
    if answers < vectors {
        let next = verdict.start.saturating_add(*answers);
        faults.push(format!(
            "the file has {answers} results for {vectors} vectors, and ends before vector {next}"
        ));
    } else if answers > vectors {
        faults.push(format!("the file has {answers} results for only {vectors} vectors"));
    }
    let mut sections = vec![format!("FAIL: {}", faults.join("; "))];
    if let Some(first) = failures.first() {
        sections.extend([first_failure(verdict, first), causes(verdict), by_tag(verdict)]);
    }
    sections.join("\n\n")
}

fn first_failure(verdict: &Verdict, Failure { index, line, tags, fault }: &Failure) -> String {
    let row = |label: &str, text: String| vec![format!("  {label}"), text];
    let mut rows = vec![row("tags", tags.join(" "))];
    match fault {
        Fault::Value { field, expected, found, word, cause } => {
            let expected = format!("{expected:x}");
            let digits = expected.len().max(found.len());
            let [expected, found] =
                [&expected, found].map(|text| "0".repeat(digits - text.len()) + text);
            let marks = expected
                .chars()
                .zip(found.chars())
                .map(|(a, b)| if a == b { ' ' } else { '^' })
                .collect();
            let low = word * verdict.word_bits;
            rows.extend([
                row(
                    "word",
                    format!(
                        "{word} is the lowest wrong one (bits {}:{low})",
                        low + verdict.word_bits - 1
                    ),
                ),
                row(&field.to_string(), expected),
                row("found", found),
                row("", marks),
            ]);
            rows.extend(cause.map(|cause| row("cause", cause.to_string())));
        }
        Fault::Cycles { expected, found } => {
            rows.push(row("cycles", format!("{found} in place of {expected}; the value is right")))
        }
    }
    format!("The first is vector {index}, on line {line}:\n{}", table("<<", &rows))
}

fn causes(verdict: &Verdict) -> String {
    let mut counts: BTreeMap<String, u64> = BTreeMap::new();
    let offset = constant_offset(verdict);
    for failure in &verdict.failures {
        let cause = match (&failure.fault, offset) {
            (Fault::Value { cause: Some(cause), .. }, _) => cause.to_string(),
            (Fault::Value { .. }, _) => "none of the usual causes".to_owned(),
            (Fault::Cycles { .. }, None) => "the cycle count differs".to_owned(),
            (Fault::Cycles { .. }, Some(offset)) => {
                format!(
                    "every cycle count is off by {offset:+}; if you count differently, add that to --cycle-offset"
                )
            }
        };
        *counts.entry(cause).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let rows: Vec<_> = counts
        .into_iter()
        .map(|(cause, count)| vec![format!("  {}", grouped(count)), cause])
        .collect();
    format!("By cause:\n{}", table("><", &rows))
}

/// The excess that every compared cycle count shares, if they are all wrong by the same.
fn constant_offset(verdict: &Verdict) -> Option<i128> {
    let excess = |failure: &Failure| match failure.fault {
        Fault::Cycles { expected, found } => Some(i128::from(found) - expected),
        Fault::Value { .. } => None,
    };
    let first = excess(verdict.failures.first()?)?;
    let is_everywhere = verdict.failures.len() as u64 == verdict.timed;
    (is_everywhere && verdict.failures.iter().all(|failure| excess(failure) == Some(first)))
        .then_some(first)
}

/// The tags that fail most surely come first: they point at the fault.
fn by_tag(verdict: &Verdict) -> String {
    let mut tags: Vec<_> = verdict.tags.iter().filter(|(_, (failed, _))| *failed > 0).collect();
    let share = |&(failed, compared): &(u64, u64)| failed as f64 / compared as f64;
    tags.sort_by(|a, b| share(b.1).total_cmp(&share(a.1)).then(b.1.cmp(a.1)));
    let row = |(tag, (failed, compared)): &(&String, &(u64, u64))| {
        vec![format!("  {tag}"), format!("{failed} of {compared}")]
    };
    let more = if tags.len() > TAGS_SHOWN {
        format!(" ({TAGS_SHOWN} of {}; --json has all)", tags.len())
    } else {
        String::new()
    };
    format!(
        "By tag{more}:\n{}",
        table("<>", &tags.iter().take(TAGS_SHOWN).map(row).collect::<Vec<_>>())
    )
}

pub(super) fn json(verdict: &Verdict) -> Value {
    let failed_tags = verdict.tags.iter().filter(|(_, (failed, _))| *failed > 0);
    let tag = |(tag, (failed, compared)): (&String, &(u64, u64))| {
        (tag.clone(), json!({ "failed": failed, "compared": compared }))
    };
    json!({
        "passed": verdict.passed(),
        "field": verdict.field,
        "vectors": verdict.vectors,
        "results": verdict.answers,
        "cycles_compared": verdict.timed,
        "word_bits": verdict.word_bits,
        "failures": verdict.failures.iter().map(failure).collect::<Value>(),
        "tags": failed_tags.map(tag).collect::<Value>(),
    })
}

fn failure(Failure { index, line, tags, fault }: &Failure) -> Value {
    let mut object = match fault {
        Fault::Value { field, expected, found, word, cause } => json!({
            "kind": "value",
            "field": field,
            "expected": format!("{expected:x}"),
            "found": found,
            "word": word,
            "cause": cause.map(Cause::name),
        }),
        Fault::Cycles { expected, found } => {
            json!({ "kind": "cycles", "expected": *expected as i64, "found": found })
        }
    };
    (object["index"], object["line"], object["tags"]) = (json!(index), json!(line), json!(tags));
    object
}
