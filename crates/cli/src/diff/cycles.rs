//! A comparison of cycles, for people.

use cryptosim_tasks::diff::cycles::{Moment, Report, WrongCycle};

use super::sides::{self, around, row, time};
use crate::layout::{cells, grouped, table, wrapped};

pub(super) fn text(report: &Report) -> String {
    let Report { scope, compared, missing, ignored, controls, .. } = report;
    let verdict = match &report.first_mismatch {
        Some(wrong) => failure(report, wrong),
        None => format!(
            "PASS: the {} compared signals, of the model's {}, agree on cycles {} to {}",
            compared.len(),
            report.signal_count,
            grouped(report.first_cycle),
            grouped(report.last_cycle)
        ),
    };
    let [start, reset] =
        [&controls.start, &controls.reset].map(|name| name.as_deref().unwrap_or("none"));
    let mut lists =
        vec![format!("Scope {scope:?}; clock {}, start {start}, reset {reset}", controls.clock)];
    for (title, names) in
        [("Compared", compared), ("Not in the waveform", missing), ("Left out", ignored)]
    {
        lists.extend((!names.is_empty()).then(|| format!("{title}:\n{}", wrapped(names))));
    }
    format!("{verdict}\n\n{}", lists.join("\n"))
}

fn failure(report: &Report, wrong: &WrongCycle) -> String {
    let WrongCycle { cycle, part, model, rtl, bits, also, .. } = wrong;
    let place = wrong.position.as_deref().unwrap_or(match report.controls.start {
        Some(_) => "the start; check the operands, K, S and H",
        None => "the first, as no start signal was found; name yours in a --map, or check the job",
    });
    let mut rows = vec![
        row("time", time(wrong.time, report.tick_fs)),
        row("edge", place.to_owned()),
        row("signal", wrong.variable.clone()),
    ];
    match model.as_ref().zip(rtl.as_ref()) {
        Some((model, rtl)) => rows.extend(sides::rows(model, rtl, bits)),
        None => rows.push(sides::hidden()),
    }
    let mut sections =
        vec![format!("FAIL: {part} differs on cycle {}", grouped(*cycle)), table("<<", &rows)];
    sections.extend(
        (!also.is_empty()).then(|| format!("Also wrong on that cycle:\n{}", wrapped(also))),
    );

    let mut history = vec![cells(["  cycle", "model", "rtl"])];
    for Moment { cycle, model, rtl } in &wrong.history {
        history.push(vec![grouped(*cycle), around(model, bits), around(rtl, bits)]);
    }
    sections.extend(wrong.history.first().map(|_| table("><<", &history)));
    sections.join("\n\n")
}
