//! `cryptosim leakage`.

use anyhow::Result;
use cryptosim_tasks::leakage::{
    self, CoreReport, DesignReport, Power, Report, Request, TTest, Time,
};

use crate::console::Console;
use crate::layout::{counted, grouped, paragraph};
use crate::test::gates;

pub(crate) const AFTER_HELP: &str = "\
It takes no key of yours: the secret comes from --seed. It exits 0 when it has run, whatever it finds.
A core of yours needs Yosys and a simulator.

Examples:
  cryptosim leakage --arch serial --plots plots
  cryptosim leakage --arch serial --always-multiply --blind exponent,base
  cryptosim leakage --arch dsp --window 4 --noise 10
  cryptosim leakage --arch engine --cores 8
  cryptosim leakage --arch ecc --algorithm ladder --traces 40
  cryptosim leakage rtl/*.v --top rsa --op modexp --toggles nets";

/// JSON has them all.
const MOST_NAMED: usize = 8;

pub(crate) fn execute(request: &Request, console: &mut Console) -> Result<()> {
    let report = leakage::execute(request, console)?;
    console.show(&report, |report| match report {
        Report::Design(it) => {
            let verdicts = [
                ("time", time(&it.time, "secret")),
                ("one trace", reading(it)),
                ("t-test", t_test(&it.power)),
            ];
            text(&it.heading, verdicts, "register bits")
        }
        Report::Core(it) => {
            let varied = if it.has_secret { "secret" } else { "input" };
            let verdicts = [
                ("time", time(&it.time, varied)),
                ("t-test", t_test(&it.power)),
                ("registers", registers(it)),
            ];
            text(
                &gates("Measuring", &it.subject),
                verdicts,
                if it.toggles == "nets" { "nets" } else { "register bits" },
            )
        }
    })
}

fn text(heading: &str, verdicts: [(&str, String); 3], toggling: &str) -> String {
    let verdicts =
        verdicts.map(|(label, text)| paragraph(&text, &format!("{label:<11}"), &" ".repeat(11)));
    let caveat = format!(
        "Power here is the {toggling} that toggle. It leaves out glitches, wiring and a real chip's noise. A leak that these tests miss may still be there."
    );
    [heading.to_owned(), verdicts.join("\n"), paragraph(&caveat, "", "")].join("\n\n")
}

/// `varied` is what differed between the runs.
fn time(
    &Time { constant_time, secrets, least_cycles, most_cycles }: &Time,
    varied: &str,
) -> String {
    let [least, most] = [least_cycles, most_cycles].map(grouped);
    match constant_time {
        true => format!("no difference found: each of {secrets} {varied}s takes {most} cycles"),
        false => format!(
            "DEPENDS ON THE {}: {secrets} {varied}s take from {least} to {most} cycles",
            varied.to_uppercase()
        ),
    }
}

fn registers(CoreReport { registers, register_window, .. }: &CoreReport) -> String {
    let method = format!(
        "each is tested alone, without noise; {} a sample",
        counted(*register_window as usize, "cycle")
    );
    let named = registers.iter().take(MOST_NAMED).map(|it| {
        format!(
            "{} ({}:{}): |t| reaches {:.1} on cycle {}",
            it.name,
            it.file,
            it.line,
            it.max_t,
            grouped(it.max_t_cycle)
        )
    });
    let rest = match registers.len() {
        0 => Some("none is found to leak".to_owned()),
        all => {
            (all > MOST_NAMED).then(|| format!("and {} more, which --json has", all - MOST_NAMED))
        }
    };
    Vec::from_iter(named.chain(rest).chain([method])).join("\n")
}

fn reading(report: &DesignReport) -> String {
    let &DesignReport { bits, bits_recovered, reader, bits_by_guessing, bits_by_luck, .. } = report;
    let verdict = match report.shows_secret {
        Some(true) if bits_recovered == bits => "SHOWS THE WHOLE SECRET",
        Some(true) => "SHOWS PART OF THE SECRET",
        _ => "no verdict, as our readers do no better than luck",
    };
    let scores = report.readers.iter().map(|it| format!("{} {}", it.reader, it.bits_recovered));
    let mut text = format!(
        "{verdict}: the {reader} reader gets {bits_recovered} of {bits} bits\n\
         by reader: {}\n\
         guessing gets {bits_by_guessing}, and once in a thousand times over {bits_by_luck}",
        Vec::from_iter(scores).join(", ")
    );
    if bits_recovered < bits {
        text += "\na stronger reader may get more";
    }
    if report.read_from_lengths {
        text += "\nthe steps' lengths give bits away; the readers are told those, so no noise hides them";
    }
    if report.secret_blinded && report.shows_secret.is_some() {
        text += "\nthe blinded secret works as well as the real one";
    }
    let among = report
        .by_processors
        .iter()
        .map(|it| format!("{} with {}", it.bits_recovered, it.processors));
    if !report.by_processors.is_empty() {
        text += &format!("\nby processors at work: {}", Vec::from_iter(among).join(", "));
    }
    text
}

fn t_test(report: &Power) -> String {
    let Power { leaks, max_t, threshold, groups: [first, second], .. } = report;
    let [leaking, samples] = [report.leaking_samples, report.samples].map(|it| grouped(it as u64));
    let verdict = match leaks {
        Some(true) => "LEAKS".to_owned(),
        Some(false) => "no leak found, which rules none out".to_owned(),
        None => format!("no verdict from under {} traces", TTest::TELLING_TRACES),
    };
    format!(
        "{verdict}: |t| reaches {max_t:.1}, and {leaking} of {samples} samples pass the threshold of {threshold:.1}\n\
         {}, {first} inputs against {second} ones; {} a sample; noise {}",
        counted(report.traces as usize, "trace"),
        counted(report.power_window as usize, "cycle"),
        report.noise
    )
}
