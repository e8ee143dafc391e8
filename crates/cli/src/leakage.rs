//! `cryptosim leakage`.

use anyhow::Result;
use cryptosim_tasks::leakage::{self, Report, Request, TTest};

use crate::console::Console;
use crate::layout::{counted, grouped, paragraph};

pub(crate) const AFTER_HELP: &str = "\
It takes no key of yours: the secret comes from --seed. It exits 0 when it has run, whatever it finds.

Examples:
  cryptosim leakage --arch serial --plots plots
  cryptosim leakage --arch serial --always-multiply --blind exponent,base
  cryptosim leakage --arch dsp --window 4 --noise 10
  cryptosim leakage --arch engine --cores 8
  cryptosim leakage --arch ecc --algorithm ladder --traces 40";

const CAVEAT: &str = "Power here is the register bits that toggle. It leaves out glitches, wiring and \
    a real chip's noise. A leak that these tests miss may still be there.";

pub(crate) fn execute(request: &Request, console: &mut Console) -> Result<()> {
    let report = leakage::execute(request, console)?;
    console.show(&report, text)
}

fn text(report: &Report) -> String {
    let verdicts =
        [("time", time(report)), ("one trace", reading(report)), ("t-test", t_test(report))];
    let verdicts =
        verdicts.map(|(label, text)| paragraph(&text, &format!("{label:<11}"), &" ".repeat(11)));
    [report.heading.clone(), verdicts.join("\n"), paragraph(CAVEAT, "", "")].join("\n\n")
}

fn time(&Report { constant_time, secrets, least_cycles, most_cycles, .. }: &Report) -> String {
    let [least, most] = [least_cycles, most_cycles].map(grouped);
    match constant_time {
        true => format!("no difference found: each of {secrets} secrets takes {most} cycles"),
        false => {
            format!("DEPENDS ON THE SECRET: {secrets} secrets take from {least} to {most} cycles")
        }
    }
}

fn reading(report: &Report) -> String {
    let &Report { bits, bits_recovered, reader, bits_by_guessing, bits_by_luck, .. } = report;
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

fn t_test(report: &Report) -> String {
    let Report { leaks, max_t, threshold, groups: [first, second], .. } = report;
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
