//! Exponentiations, for people.

use cryptosim_tasks::fields::Phases;
use cryptosim_tasks::run::rsa::{Report, Run};

use super::power;
use crate::hardware::{self, purpose};
use crate::layout::{abridged, duration, full, grouped, row, scaled, significant, table};

pub(super) fn text(report: &Report) -> String {
    let Report { title, sizes, mode, origin, runs, .. } = report;
    let facts = report.facts.iter().map(|fact| format!("{} {}", grouped(fact.value), fact.meaning));
    // They are those of the last run's processor, so with CRT they stand beside the halves.
    let has_crt = runs.iter().any(|run| run.crt.is_some());
    let (of_whole, of_halves): (Vec<_>, Vec<_>) = facts.partition(|_| !has_crt);
    let heading =
        [vec![format!("{title}\n{sizes}; {mode} mode; {origin}")], of_whole].concat().join("\n");
    let mut sections = vec![heading, values(report), cycles(report)];
    // Only CRT puts a run on other hardware than the one before it.
    let distinct = runs.iter().enumerate().filter(|(index, run)| *index == 0 || run.crt.is_some());
    sections.extend(distinct.map(|(_, run)| hardware(run, &of_halves)));
    sections.join("\n\n")
}

fn values(report: &Report) -> String {
    let shown = if report.is_demonstration { abridged } else { full };
    let mut rows = vec![row("base", shown(&report.runs[0].base.0))];
    for Run { op, result, raw, .. } in &report.runs {
        let mut text = format!("{}  agrees with num-bigint", shown(&result.0));
        if raw != result {
            text += "; the hardware gives N, as it has no final subtraction";
        }
        rows.push(row(&op.to_string(), text));
    }
    if let Some(private) = &report.private_key {
        rows.push(row("n", full(&report.modulus.0)));
        rows.extend(private.0.iter().map(|(name, part)| row(name, full(&part.0))));
    }
    table("<<", &rows)
}

fn cycles(report: &Report) -> String {
    let runs = &report.runs;
    let row = |label: &str, cell: &dyn Fn(&Run) -> Option<String>, remark: &str| {
        let cells = runs.iter().map(|run| cell(run).unwrap_or_else(|| "-".to_owned()));
        [label.to_owned()].into_iter().chain(cells).chain([remark.to_owned()]).collect::<Vec<_>>()
    };
    let mut rows = vec![
        row("", &|run| Some(run.op.to_string()), ""),
        row("exponent bits H", &|run| Some(grouped(run.exponent_bits as u64)), ""),
        Vec::new(),
    ];
    for (phase, _) in &Phases::sum(runs.iter().flat_map(|run| run.phases.0.clone())).0 {
        let remark = purpose(phase);
        let label = format!("  {}", phase.name);
        rows.push(row(&label, &|run| Some(grouped(run.phases.of(phase))), &remark));
    }
    rows.push(row("simulated cycles", &|run| Some(grouped(run.cycles)), ""));
    if report.has_transfers {
        rows.push(row("processor alone", &|run| Some(grouped(run.processor_cycles)), ""));
    }
    let mut formulas: Vec<&str> = runs.iter().map(|run| run.formula.text).collect();
    formulas.dedup();
    rows.push(row("formula", &|run| Some(grouped(run.formula_cycles)), &formulas.join("; ")));
    if runs.iter().any(|run| run.processor_cycles != run.formula_cycles) {
        let excess = |run: &Run| {
            let (simulated, formula) = (run.processor_cycles, run.formula_cycles);
            format!(
                "{}{}",
                if simulated < formula { '-' } else { '+' },
                grouped(simulated.abs_diff(formula))
            )
        };
        let remark =
            runs[0].formula.caveat.map_or("mismatch".to_owned(), |why| format!("estimate: {why}"));
        rows.push(row("  difference", &|run| Some(excess(run)), &remark));
    }
    let source = runs.iter().find_map(|run| run.published_source);
    let published = |run: &Run| run.published_cycles.map(grouped);
    rows.push(row(
        "published",
        &published,
        source.unwrap_or("no paper prints a count for this size"),
    ));

    if runs[0].time_ns.is_some() {
        let modulus_bits = report.modulus.0.bits() as f64;
        let rate = |run: &Run| run.time_ns.map(|time| 1e9 / time);
        let bit_rate = |rate| scaled(rate * modulus_bits, &["bit/s", "kbit/s", "Mbit/s", "Gbit/s"]);
        rows.extend([Vec::new(), row("time", &|run| run.time_ns.map(duration), "")]);
        if report.has_transfers {
            let printed =
                |run: &Run| run.published_time.map(|it| format!("{} {}", it.value, it.unit));
            let source = runs.iter().find_map(|run| run.published_time).map_or("", |it| &it.source);
            rows.push(row(
                "  formula",
                &|run| run.formula_ns.map(duration),
                "the paper's equations (1) and (2), which do not move R^2 mod N",
            ));
            rows.push(row("  published", &printed, source));
        }
        rows.extend([
            row("operations/s", &|run| rate(run).map(significant), ""),
            row("throughput", &|run| rate(run).map(bit_rate), ""),
        ]);
    }
    let toggles = |run: &Run| run.toggles.as_ref().map(power::lines);
    rows.extend(toggles(&runs[0]).map(|_| Vec::new()));
    for (line, first) in toggles(&runs[0]).iter().flatten().enumerate() {
        rows.push(row(&first[0], &|run| toggles(run)?.swap_remove(line).pop(), ""));
    }
    table(&format!("<{}<", ">".repeat(runs.len())), &rows)
}

fn hardware(run: &Run, facts_of_halves: &[String]) -> String {
    let mut rows = Vec::new();
    if let Some(crt) = &run.crt {
        let how = if crt.processors == 2 {
            "side by side on two processors"
        } else {
            "in turn on one processor"
        };
        rows.push(row("CRT", format!("the halves run {how} with {}", crt.sizes)));
        let host = "the host reduces the base and recombines; its time is not modelled".to_owned();
        rows.extend(facts_of_halves.iter().cloned().chain([host]).map(|line| row("", line)));
    }
    rows.extend(hardware::rows(&run.hardware));
    table("<<", &rows)
}
