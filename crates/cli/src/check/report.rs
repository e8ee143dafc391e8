//! A verdict for people.

use cryptosim_check::{CycleRange, Failure, Score, Spread, Symptom, Verdict};
use cryptosim_ops::form::Compare;

use crate::layout::{grouped, table};

const TAGS_SHOWN: usize = 10;

pub(super) fn text(verdict: &Verdict) -> String {
    let &Verdict { field, vectors, results, failed, cycles_compared, .. } = verdict;
    let range = verdict.cycles.filter(|_| cycles_compared == 0).map(cycle_range);
    if verdict.passed {
        let cycles = match cycles_compared {
            0 => range.map_or(String::new(), |range| format!("\n{range}")),
            _ => format!(", and {} cycle counts", grouped(cycles_compared)),
        };
        let (relation, spread) = match spread(verdict) {
            Some(spread) => ("are congruent to", format!("\n{spread}")),
            None => ("equal", String::new()),
        };
        return format!(
            "PASS: all {} values {relation} the field `{field}`{cycles}{spread}",
            grouped(vectors)
        );
    }
    let mut faults = Vec::new();
    if failed > 0 {
        faults.push(format!(
            "{} of {} vectors are wrong",
            grouped(failed),
            grouped(vectors.min(results))
        ));
    }
    if results < vectors {
        let next = verdict.start.saturating_add(results);
        faults.push(format!(
            "the file has {results} results for {vectors} vectors, and ends before vector {next}"
        ));
    } else if results > vectors {
        faults.push(format!("the file has {results} results for only {vectors} vectors"));
    }
    let mut sections = vec![format!("FAIL: {}", faults.join("; "))];
    sections.extend(verdict.diagnosis.as_ref().map(|it| format!("In the file as a whole, {it}.")));
    sections.extend(suspects(verdict));
    sections.extend(congruence(verdict));
    if let Some((simplest, first)) = verdict.simplest.as_ref().zip(verdict.first.as_ref()) {
        let placed = |name: &str, it: &Failure| {
            let heading = format!("The {name} is vector {}, on line {}", it.index, it.line);
            failure(&heading, it, verdict.word_bits)
        };
        sections.extend((simplest.index != first.index).then(|| placed("simplest", simplest)));
        sections.push(placed("first", first));
        // Beside a diagnosis, the causes and tags of single vectors only mislead.
        if verdict.diagnosis.is_none() {
            sections.extend([causes(verdict), by_tag(verdict)]);
        }
    }
    sections.extend(range);
    sections.join("\n\n")
}

pub(crate) fn cycle_range(CycleRange { least, most }: CycleRange) -> String {
    match least == most {
        true if least == 1 => "Every vector took 1 cycle.".to_owned(),
        true => format!("Every vector took {} cycles.", grouped(least)),
        false => format!("The vectors took from {} to {} cycles.", grouped(least), grouped(most)),
    }
}

/// Where the right results lie, if they need not be reduced.
pub(crate) fn spread(verdict: &Verdict) -> Option<String> {
    let Spread { least, most } = verdict.range?;
    let (least, most) = ((least * 1000.0).floor() / 1000.0, (most * 1000.0).ceil() / 1000.0);
    Some(format!("The right results lie from {least} N to {most} N."))
}

pub(crate) fn congruence(verdict: &Verdict) -> Option<String> {
    let (reading, flag) = match verdict.congruent? {
        Compare::Signed => (", in two's complement", "signed"),
        Compare::Exact | Compare::Congruent | Compare::Centred => ("", "congruent"),
    };
    Some(format!(
        "Every wrong value is congruent to the right one{reading}. If the core need not reduce its results, add --compare {flag}."
    ))
}

pub(crate) fn suspects(verdict: &Verdict) -> Option<String> {
    let heading = "The core probably goes wrong at one or more of these events, which the failed vectors share:";
    verdict.suspects.first().map(|_| format!("{heading}\n  {}", verdict.suspects.join("\n  ")))
}

pub(crate) fn failure(heading: &str, failure: &Failure, word_bits: usize) -> String {
    let Failure { symptom, tags, operands, .. } = failure;
    let row = |label: &str, text: String| vec![format!("  {label}"), text];
    let mut rows = vec![row("tags", tags.join(" "))];
    rows.extend(operands.typed().map(|(field, value)| row(&field.to_string(), value.to_string())));
    rows.extend(failure.concealment().map(|text| row("hidden", text)));
    match symptom {
        Symptom::Value { field, expected, found, word, cause } => {
            if let (Some(expected), Some(found)) = (expected, found) {
                let digits = expected.len().max(found.len());
                let [expected, found] =
                    [expected, found].map(|it| "0".repeat(digits - it.len()) + it);
                let marks = expected.chars().zip(found.chars());
                let marks = marks.map(|(a, b)| if a == b { ' ' } else { '^' }).collect();
                rows.extend([
                    row(&field.to_string(), expected),
                    row("found", found),
                    row("", marks),
                ]);
            } else if let Some(found) = found {
                rows.push(row(&format!("found {field}"), found.clone()));
            }
            if !field.is_flag() && expected.is_some() == found.is_some() {
                let (low, high) = (word * word_bits, (word + 1) * word_bits - 1);
                rows.push(row(
                    "word",
                    format!("{word} is the lowest wrong one (bits {high}:{low})"),
                ));
            }
            rows.extend(cause.map(|cause| row("cause", cause.to_string())));
        }
        Symptom::Cycles { expected, found } => {
            rows.push(row("cycles", format!("{found} in place of {expected}; the value is right")))
        }
        Symptom::Protocol(breach) => rows.push(row("rule", format!("{}: {symptom}", breach.rule))),
        Symptom::UnknownPin { .. } => rows.push(row("cause", symptom.to_string())),
        Symptom::Hung { cycles } => {
            rows.push(row("hung", format!("no answer within {} cycles", grouped(*cycles))))
        }
    }
    format!("{heading}:\n{}", table("<<", &rows))
}

pub(crate) fn causes(verdict: &Verdict) -> String {
    let of_values = verdict.causes.iter().map(|(cause, &count)| {
        (count, cause.map_or("none of the usual causes".to_owned(), |cause| cause.to_string()))
    });
    let of_cycles = verdict.cycle_excess.map_or("the cycle count differs".to_owned(), |excess| {
        format!("every cycle count is off by {excess:+}; if you count differently, add that to --cycle-offset")
    });
    let others = [
        (verdict.mistimed, of_cycles),
        (verdict.breaches, "the core broke a rule".to_owned()),
        (verdict.hung, "the core hung".to_owned()),
        (verdict.unknown_handshakes, "the handshake is unknown".to_owned()),
    ];
    let mut counts: Vec<_> = of_values.chain(others).filter(|it| it.0 > 0).collect();
    counts.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
    let rows: Vec<_> = counts
        .into_iter()
        .map(|(count, cause)| vec![format!("  {}", grouped(count)), cause])
        .collect();
    format!("By cause:\n{}", table("><", &rows))
}

/// The tags that fail most surely come first: they point at the fault.
pub(crate) fn by_tag(verdict: &Verdict) -> String {
    let mut tags: Vec<_> = verdict.tags.iter().collect();
    let share = |score: &Score| score.failed as f64 / score.compared as f64;
    tags.sort_by(|a, b| share(b.1).total_cmp(&share(a.1)).then(b.1.failed.cmp(&a.1.failed)));
    let row = |(tag, score): &(&String, &Score)| {
        vec![format!("  {tag}"), format!("{} of {}", score.failed, score.compared)]
    };
    let more = match tags.len() {
        ..=TAGS_SHOWN => String::new(),
        all => format!(" ({TAGS_SHOWN} of {all}; --json has all)"),
    };
    format!(
        "By tag{more}:\n{}",
        table("<>", &tags.iter().take(TAGS_SHOWN).map(row).collect::<Vec<_>>())
    )
}
