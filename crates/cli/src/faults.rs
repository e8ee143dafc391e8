//! `cryptosim faults`.

use anyhow::Result;
use cryptosim_tasks::faults::{self, Campaign, Outcome, Repeated, Report, Request, Row, interval};

use crate::console::Console;
use crate::layout::{between, cells, counted, grouped, paragraph, row, share, table};
use crate::test::{command, gates};

pub(crate) const AFTER_HELP: &str = "\
It needs Yosys and a simulator, and takes no key of yours. It exits 0 when it has run, whatever it finds.

Examples:
  cryptosim faults rtl/*.v --top rsa --op rsa-crt --plots plots
  cryptosim faults --core verifier.toml --faults 1000000 --shard 2/8 --json
  cryptosim faults --arch serial --crt
  cryptosim faults --arch serial --crt --vector 3 --flip 'z.sum[5]@2000'";

/// The flags that a command which repeats one flip leaves out.
const NOT_REPEATED: &str = "json faults shard plots list jobs force write_core";

/// JSON has them all.
const MOST_REGISTERS: usize = 12;

const CAVEAT: &str = "This is a sample of single flips, each in one job after a reset. Other faults, and other \
    attacks on the same results, may do more.";

pub(crate) fn execute(mut request: Request, console: &mut Console) -> Result<()> {
    request.test.command = command("faults", NOT_REPEATED);
    let report = faults::execute(&request, console)?;
    console.show(&report, |report| {
        let heading = gates("Flipping bits in", &report.subject);
        let parts = report
            .campaign
            .iter()
            .map(|it| campaign(report, it))
            .chain(report.repeated.iter().map(repeated));
        Vec::from_iter([heading].into_iter().chain(parts)).join("\n\n")
    })
}

fn in_words(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Masked => "is masked",
        Outcome::Refused => "is refused",
        Outcome::Hung => "hangs the core",
        Outcome::Wrong => "gives a wrong result",
        Outcome::RevealsKey => "reveals a factor of N",
        Outcome::AcceptsForgery => "has a forgery accepted",
    }
}

fn campaign(report: &Report, campaign: &Campaign) -> String {
    let Campaign { injected, outcomes, by_register, by_phase, examples, shard, .. } = campaign;
    let mut summary = format!(
        "{} over {} of up to {}",
        counted(*injected as usize, "flip"),
        counted(report.vectors, "job"),
        counted(report.cycles as usize, "cycle")
    );
    summary.extend(report.crt.then_some(", each half of a signature by CRT"));
    summary.extend(shard.map(|it| format!("; shard {it}")));
    let counts = [
        ("masked", Some(outcomes.masked)),
        ("refused", Some(outcomes.refused)),
        ("hung", Some(outcomes.hung)),
        ("wrong", Some(outcomes.wrong)),
        ("  and reveals a factor of N", report.seeks_factors.then_some(outcomes.reveal_key)),
        ("  and accepts a forgery", report.seeks_forgeries.then_some(outcomes.accept_forgery)),
    ];
    let line = |(name, count): (&str, Option<u64>)| {
        count.map(|it| {
            vec![
                name.to_owned(),
                grouped(it),
                share(it, *injected),
                between(interval(it, *injected)),
            ]
        })
    };
    let lines = [cells(["outcome", "flips", "share", "with 95% confidence"])]
        .into_iter()
        .chain(counts.into_iter().filter_map(line));
    let mut registers =
        breakdown("register", report, &by_register[..by_register.len().min(MOST_REGISTERS)]);
    registers.extend(
        (by_register.len() > MOST_REGISTERS).then(|| {
            format!("\nand {} more, which --json has", by_register.len() - MOST_REGISTERS)
        }),
    );
    let mut sections = vec![
        summary,
        table("<>><", &Vec::from_iter(lines)),
        registers,
        breakdown("phase", report, by_phase),
    ];
    sections.extend(examples.first().map(|it| {
        format!("To repeat a flip that {}, with a waveform:\n  {}", in_words(it.outcome), it.repeat)
    }));
    sections.push(paragraph(CAVEAT, "", ""));
    sections.join("\n\n")
}

fn breakdown(topic: &str, report: &Report, rows: &[Row]) -> String {
    let grave =
        report.seeks_factors.then_some("factors").or(report.seeks_forgeries.then_some("forgeries"));
    let mut header = cells([topic, "flips", "masked", "refused", "hung", "wrong", "share wrong"]);
    header.extend(grave.map(str::to_owned));
    let line = |Row { name, injected, outcomes: it, wrong_interval }: &Row| {
        let counts = [*injected, it.masked, it.refused, it.hung, it.wrong].map(grouped);
        let grave = grave.map(|_| grouped(it.reveal_key + it.accept_forgery));
        [name.clone()]
            .into_iter()
            .chain(counts)
            .chain([between(*wrong_interval)])
            .chain(grave)
            .collect()
    };
    table("<>>>>>>>", &Vec::from_iter([header].into_iter().chain(rows.iter().map(line))))
}

fn repeated(
    Repeated { flip, vector, phase, outcome, expected, found, breach, wave }: &Repeated,
) -> String {
    let mut rows = vec![row("  phase", (*phase).to_owned())];
    for (field, digits) in expected {
        rows.push(row(&format!("  {field}"), digits.clone()));
        rows.extend(found.get(field).map(|it| row("  found", it.clone())));
    }
    rows.extend(breach.iter().map(|it| row("  handshake", it.clone())));
    rows.extend(wave.iter().map(|it| {
        row("  waveform", format!("{}, with the scopes faulty and right", it.display()))
    }));
    format!("The flip {flip} in vector {vector} {}.\n{}", in_words(*outcome), table("<<", &rows))
}
