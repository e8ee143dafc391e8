//! `cryptosim mutate`.

use anyhow::Result;
use cryptosim_tasks::mutate::{self, Hunt, Line, Report, Request};

use crate::console::Console;
use crate::layout::{WIDTH, between, cells, counted, grouped, paragraph, share, table, wrapped};
use crate::test::gates;

pub(crate) const AFTER_HELP: &str = "\
It needs Yosys and a simulator. It exits 0 when it has run, whatever survives, and 1 if the core itself fails.

Examples:
  cryptosim mutate rtl/*.v --top montmul --op montmul
  cryptosim mutate --core rsa.toml --param K=32 --lcov mutants.info
  cryptosim mutate --core rsa.toml --mutants all --shard 2/8 --json";

/// JSON and LCOV have them all.
const MOST_LINES: usize = 20;

const CAVEAT: &str = "A survivor is a gap in the test, or logic that no input in the domain can show to be stuck. \
    Nothing here proves which.";

pub(crate) fn execute(request: &Request, console: &mut Console) -> Result<()> {
    let report = mutate::execute(request, console)?;
    console.show(&report, text)
}

fn text(report: &Report) -> String {
    let mut sections = vec![gates("Mutating", &report.subject), paragraph(&score(report), "", "")];
    if !report.survivors.is_empty() {
        sections.push(survivors(&report.survivors));
        let notes = hunt(&report.hunt).into_iter().chain([CAVEAT.to_owned()]);
        sections.push(paragraph(&Vec::from_iter(notes).join(" "), "", ""));
    }
    if !report.unused.is_empty() {
        let lines = Vec::from_iter(report.unused.iter().take(MOST_LINES).map(place));
        let mutants = counted(report.unused.iter().map(|it| it.mutants).sum(), "more mutant");
        let more = if report.unused.len() > MOST_LINES { ", ..." } else { "" };
        sections.push(format!(
            "Not run: {mutants} in logic that no output depends on, at\n{}{more}",
            wrapped(&lines)
        ));
    }
    sections.join("\n\n")
}

fn score(report: &Report) -> String {
    let &Report { ran, shard, all_mutants, mutants, caught, interval, .. } = report;
    let [all, of, count] = [all_mutants, mutants, caught].map(|it| grouped(it as u64));
    let mut text = format!(
        "The test catches {count} of {of} mutants: {}.",
        share(caught as u64, mutants as u64)
    );
    text.extend(interval.map(|it| {
        format!(
            " They are a sample of {all}, of which it catches {} with 95% confidence.",
            between(it)
        )
    }));
    text.extend(shard.map(|it| format!(" This is shard {it}.")));
    text += &format!(
        "\nIt has {} and {}.",
        counted(ran.vectors as usize, "vector"),
        counted(ran.disturbed as usize, "disturbed job")
    );
    text.extend((ran.left_out > 0).then(|| {
        format!(
            " It leaves out {} outside the usual domain, which the core itself gets wrong.",
            counted(ran.left_out as usize, "vector")
        )
    }));
    text
}

fn place(line: &Line) -> String {
    format!("{}:{}", line.file, line.line)
}

fn survivors(lines: &[Line]) -> String {
    let shown = &lines[..lines.len().min(MOST_LINES)];
    let room = WIDTH
        .saturating_sub(30 + shown.iter().map(|it| place(it).len()).max().unwrap_or(0))
        .max(30);
    let row = |it: &Line| {
        let text = match it.text.chars().count() > room {
            true => format!("{:.1$}...", it.text, room - 3),
            false => it.text.clone(),
        };
        [it.mutants, it.of, it.hunted]
            .map(|it| grouped(it as u64))
            .into_iter()
            .chain([place(it), text])
            .collect()
    };
    let rows =
        [cells(["survivors", "of", "hunted", "line"])].into_iter().chain(shown.iter().map(row));
    let mut text = table(">>><<", &Vec::from_iter(rows));
    text.extend((lines.len() > shown.len()).then(|| {
        format!(
            "\nand {}, which --json and --lcov have",
            counted(lines.len() - shown.len(), "more line")
        )
    }));
    text
}

fn hunt(Hunt { vectors, caught, catchers, file }: &Hunt) -> Option<String> {
    let tried = format!("A hunt with {} catches", counted(*vectors as usize, "more vector"));
    match file.as_ref().filter(|_| *caught > 0) {
        Some(file) => Some(format!(
            "{tried} {} of the survivors. For that, give `test` the {} in {} with --operands.",
            grouped(*caught as u64),
            counted(*catchers, "vector"),
            file.display()
        )),
        None => (*vectors > 0).then(|| format!("{tried} none of the survivors.")),
    }
}
