//! The report for people.

use cryptosim_catalog::papers;

use super::{Run, Summary};
use crate::hardware::purpose;
use crate::layout::{abridged, duration, full, grouped, scaled, significant, table};

pub(super) fn render(summary: &Summary<'_>) -> String {
    let description = papers::describe(&summary.plan.design);
    let Summary { mode, plan, .. } = summary;
    let title = if summary.is_accelerator() {
        "RSA accelerator (Saggese et al.)"
    } else {
        description.title
    };
    let heading = format!("{title}\n{}; {mode} mode; {}", description.sizes, plan.origin);
    let mut sections = vec![heading, values(summary), cycles(summary)];
    // Only CRT puts a run on other hardware than the one before it.
    let distinct = summary
        .runs
        .iter()
        .enumerate()
        .filter(|(index, run)| *index == 0 || run.task.crt.is_some());
    sections.extend(distinct.map(|(_, run)| hardware(run)));
    sections.join("\n\n")
}

fn values(summary: &Summary<'_>) -> String {
    let shown = if summary.plan.is_demonstration { abridged } else { full };
    let mut rows = vec![vec!["base".to_owned(), shown(summary.plan.tasks[0].job.base())]];
    for run @ Run { task, result, .. } in &summary.runs {
        let mut text = format!("{}  agrees with num-bigint", shown(result));
        if run.raw() != result {
            text += "; the hardware gives N, as it has no final subtraction";
        }
        rows.push(vec![task.op.name().to_owned(), text]);
    }
    let private = summary.private_parts();
    if !private.is_empty() {
        rows.push(vec!["n".to_owned(), full(summary.plan.tasks[0].job.modulus())]);
    }
    rows.extend(private.into_iter().map(|(name, part)| vec![name.to_owned(), full(part)]));
    table("<<", &rows)
}

fn cycles(summary: &Summary<'_>) -> String {
    let runs = &summary.runs;
    let row = |label: &str, cell: &dyn Fn(&Run<'_>) -> Option<String>, remark: &str| {
        let cells = runs.iter().map(|run| cell(run).unwrap_or_else(|| "-".to_owned()));
        [label.to_owned()].into_iter().chain(cells).chain([remark.to_owned()]).collect::<Vec<_>>()
    };
    let mut rows = vec![
        row("", &|run| Some(run.task.op.name().to_owned()), ""),
        row("exponent bits H", &|run| Some(grouped(run.exponent_bits() as u64)), ""),
        Vec::new(),
    ];
    for (index, (phase, _)) in runs[0].phases().iter().enumerate() {
        let remark = purpose(phase);
        let label = format!("  {}", phase.name);
        rows.push(row(&label, &|run| Some(grouped(run.phases()[index].1)), &remark));
    }
    rows.push(row("simulated cycles", &|run| Some(grouped(run.cycles())), ""));
    if summary.is_accelerator() {
        rows.push(row("processor alone", &|run| Some(grouped(run.processor_cycles())), ""));
    }
    let mut formulas: Vec<&str> = runs.iter().map(|run| run.formula().text).collect();
    formulas.dedup();
    rows.push(row("formula", &|run| Some(grouped(run.formula().cycles)), &formulas.join("; ")));
    if runs.iter().any(|run| run.processor_cycles() != run.formula().cycles) {
        let excess = |run: &Run<'_>| {
            let (simulated, formula) = (run.processor_cycles(), run.formula().cycles);
            format!(
                "{}{}",
                if simulated < formula { '-' } else { '+' },
                grouped(simulated.abs_diff(formula))
            )
        };
        let remark = runs[0]
            .formula()
            .caveat
            .map_or("mismatch".to_owned(), |why| format!("estimate: {why}"));
        rows.push(row("  difference", &|run| Some(excess(run)), &remark));
    }
    let source = runs.iter().find_map(|run| run.published()).map(|(_, source)| source);
    let published = |run: &Run<'_>| run.published().map(|(cycles, _)| grouped(cycles));
    rows.push(row(
        "published",
        &published,
        source.unwrap_or("the paper prints no count for this size"),
    ));

    if runs[0].time_ns().is_some() {
        let modulus_bits = runs[0].task.job.modulus().bits() as f64;
        let rate = |run: &Run<'_>| run.time_ns().map(|time| 1e9 / time);
        let bit_rate = |rate| scaled(rate * modulus_bits, &["bit/s", "kbit/s", "Mbit/s", "Gbit/s"]);
        rows.extend([Vec::new(), row("time", &|run| run.time_ns().map(duration), "")]);
        if summary.is_accelerator() {
            let printed =
                |run: &Run<'_>| run.published_time().map(|it| format!("{} {}", it.value, it.unit));
            let source = runs.iter().find_map(Run::published_time).map_or("", |it| &it.source);
            rows.push(row(
                "  formula",
                &|run| run.formula_ns().map(duration),
                "equations (1) and (2), which do not move W",
            ));
            rows.push(row("  published", &printed, source));
        }
        rows.extend([
            row("operations/s", &|run| rate(run).map(significant), ""),
            row("throughput", &|run| rate(run).map(bit_rate), ""),
        ]);
    }
    table(&format!("<{}<", ">".repeat(runs.len())), &rows)
}

fn hardware(run: &Run<'_>) -> String {
    let mut rows = run.hardware.rows();
    if run.task.crt.is_some() {
        let how = if run.hardware.copies == 2 {
            "side by side on two processors"
        } else {
            "in turn on one processor"
        };
        let sizes = papers::describe(&run.task.design).sizes;
        rows.insert(0, vec!["CRT".to_owned(), format!("the halves run {how} with {sizes}")]);
        rows.insert(
            1,
            vec![
                String::new(),
                "the host reduces the base and recombines; its time is not modelled".to_owned(),
            ],
        );
    }
    table("<<", &rows)
}
