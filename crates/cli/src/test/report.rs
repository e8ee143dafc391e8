//! A test's setup and verdict, for people.

use cryptosim_bench::{Knob, Manner, Promise};
use cryptosim_check::{CycleRange, Symptom};
use cryptosim_ops::Values;
use cryptosim_tasks::test::rig::Subject;
use cryptosim_tasks::test::{Exercised, Outside, Reach, Report, Run, Setup, Share, Smallest};
use cryptosim_trial::Cut;
use cryptosim_vectors::{Coverage, OUT_OF_DOMAIN};

use crate::check::report::{by_tag, causes, congruence, cycle_range, failure, spread, suspects};
use crate::layout::{counted, grouped, row, table};

/// A longer run of neighbours is left to the command that repeats it.
const NEIGHBOURS_SHOWN: usize = 2;

const JOBS_SHOWN: usize = 8;

const SILENT: &str = "The core answered no vector. Check the reset and the handshake in the core file. A very \
    slow core needs --timeout.";

const SLOW: &str = "If the core is only slow on this case, give it more cycles with --timeout.";

const POWER_UP: &str = "It fails only from some of the states that the core may power up in, so a register lacks its reset.";

const SHORT: &str = "This modulus is shorter than K, which the core is otherwise right on. The vector that the case \
    came from is in the usual domain; --no-shrink shows it.";

/// After an `earlier` setup, only what differs from it.
pub(super) fn setup(setup: &Setup, earlier: Option<&Setup>) -> String {
    let Setup { top, op, simulator_version, assumed, .. } = setup;
    let point = Some(setup.point()).filter(|it| !it.is_empty());
    let point = point.map_or(String::new(), |point| format!(" with {point}"));
    let heading = match earlier {
        None => format!("Testing {top}{point} as {op}, under {simulator_version}"),
        Some(_) => format!("\nTesting {top}{point}"),
    };
    let new =
        assumed.iter().filter(|it| earlier.is_none_or(|earlier| !earlier.assumed.contains(it)));
    let rows: Vec<_> = new.map(|(topic, text)| row(&format!("  {topic}"), text.clone())).collect();
    format!("{heading}\n{}", table("<<", &rows)).trim_end().to_owned() + "\n"
}

/// The heading of a command that is `doing` something to a core's gates.
pub(crate) fn gates(doing: &str, subject: &Subject) -> String {
    let Subject { setup, elaborated_by, gates, register_bits, memory_bits } = subject;
    let mut size =
        format!("{} and {}", counted(*gates, "gate"), counted(*register_bits, "register bit"));
    size.extend(
        (*memory_bits > 0)
            .then(|| format!(", with {} bits of memory", grouped(*memory_bits as u64))),
    );
    let point = Some(setup.point())
        .filter(|it| !it.is_empty())
        .map_or(String::new(), |it| format!(" with {it}"));
    format!(
        "{doing} {}{point} as {}, for K = {}\n{size}, from {elaborated_by}",
        setup.top, setup.op, setup.bits
    )
}

pub(super) fn run(run: &Run) -> String {
    let Run { verdict, usual, outside_domain: outside, coverage, .. } = run;
    let mut sections = vec![headline(run)];
    sections.extend(usual.diagnosis.as_ref().map(|it| format!("In the run as a whole, {it}.")));
    let is_silent = verdict.hung == verdict.vectors && verdict.vectors > 1;
    sections.extend(is_silent.then(|| SILENT.to_owned()));
    sections.extend(suspects(usual));
    sections.extend(congruence(verdict));
    sections.extend(
        run.smallest.iter().flat_map(|it| smallest(it, verdict.word_bits, usual.failed > 0)),
    );
    // Beside a diagnosis, the causes and tags of single vectors only mislead.
    if usual.failed > 1 && usual.diagnosis.is_none() && !is_silent && run.smallest.is_some() {
        sections.extend([causes(usual), by_tag(usual)]);
    }
    if outside.failed > 0 && !is_silent {
        sections.push(outside_domain(outside));
    }
    let cycles = verdict.cycles.map(cycle_range);
    let figures = cycles
        .into_iter()
        .chain(spread(verdict))
        .chain(reach(coverage, verdict.vectors))
        .chain(disturbances(run));
    sections.push(figures.collect::<Vec<_>>().join("\n"));
    sections.join("\n\n")
}

fn headline(
    Run {
        verdict, usual, outside_domain: outside, coverage, exercised, promises, smallest, ..
    }: &Run,
) -> String {
    let [failed, vectors] = [usual.failed, usual.vectors].map(grouped);
    if verdict.passed {
        let cycles =
            if verdict.cycles_compared > 0 { ", and take the design's cycles" } else { "" };
        let share = match coverage.directed {
            _ if coverage.is_given => ", but they are only the cases that you gave".to_owned(),
            None if let Some(shard) = coverage.shard => format!(", which are shard {shard}"),
            Some(Share { ran, whole }) => {
                format!(
                    ", but they hold only {} of the {} directed ones",
                    grouped(ran),
                    grouped(whole)
                )
            }
            None => String::new(),
        };
        match coverage.exhaustive.filter(|it| it.ran == it.whole) {
            Some(all) => format!(
                "PASS: all {} inputs of the domain are right{cycles}. That is a proof of the core's arithmetic",
                grouped(all.whole)
            ),
            None => {
                format!("PASS: all {} vectors are right{cycles}{share}", grouped(verdict.vectors))
            }
        }
    } else if let Some(Share { ran, whole }) = coverage.exhaustive.filter(|_| verdict.failed == 0) {
        format!(
            "NO VERDICT: only {} of {} inputs ran, with no failure so far",
            grouped(ran),
            grouped(whole)
        )
    } else if verdict.failed == 0 {
        let [ran, planned] = [verdict.vectors, coverage.planned].map(grouped);
        format!("NO VERDICT: only {ran} of {planned} vectors ran, with no failure so far")
    } else if exercised.is_upset {
        let manners = smallest.iter().flat_map(|it| &it.manners);
        let knobs = Vec::from_iter(manners.flat_map(|it| it.knobs()));
        let is_tried = |it: &&Promise| {
            knobs.contains(&it.knob())
                || **it == Promise::BackToBack && knobs.contains(&Knob::Twice)
        };
        // A run that is not shrunk has the knobs of promises that are kept, too.
        let mut broken = exercised.required.iter().filter(|it| promises[it] == Some(false));
        let fault = match broken.rfind(is_tried) {
            Some(promise) => format!("breaks its promise {promise}"),
            None => "fails when it is treated as a real system may treat it".to_owned(),
        };
        format!(
            "FAIL: the core is right on {} polite vectors, but {fault}",
            grouped(verdict.vectors - outside.failed)
        )
    } else if usual.vectors == 0 {
        "FAIL outside the usual domain".to_owned()
    } else if usual.failed == 0 {
        format!("FAIL outside the usual domain; all {vectors} vectors inside it are right")
    } else {
        let domain = if outside.vectors > 0 { " in the usual domain" } else { "" };
        format!("FAIL: {failed} of {vectors} vectors{domain} are wrong")
    }
}

fn smallest(smallest: &Smallest, word_bits: usize, fails_inside: bool) -> Vec<String> {
    let Smallest { only_after, only_before, repeat, compare, wave, wave_cycles, .. } = smallest;
    let heading = match smallest.is_shrunk {
        true => format!("The smallest failure, shrunk from vector {}", smallest.failure.index),
        false => format!("The first failure is vector {}", smallest.failure.index),
    };
    let mut sections = vec![failure(&heading, &smallest.failure, word_bits)];
    let is_hung = matches!(smallest.failure.symptom, Symptom::Hung { .. });
    let hint = smallest
        .power_up
        .as_ref()
        .map(|_| POWER_UP)
        .or((is_hung && smallest.manners.is_empty()).then_some(SLOW));
    sections.extend(hint.map(str::to_owned));
    let is_short = smallest.failure.tags.iter().any(|tag| tag == OUT_OF_DOMAIN);
    sections.extend(
        (is_short && fails_inside && smallest.manners.is_empty()).then(|| SHORT.to_owned()),
    );
    if smallest.manners.iter().all(|it| it.is_polite()) {
        sections.extend(neighbours("after", only_after));
        sections.extend(neighbours("ahead of", only_before));
    } else {
        sections.push(ordeal(smallest));
    }
    let wave = wave.iter().map(|path| match wave_cycles {
        None => format!("\nIts waveform is in {}.", path.display()),
        Some(cycles) => {
            format!("\nIts first {} cycles are in {}.", grouped(*cycles), path.display())
        }
    });
    sections.push(format!("Repeat it with:\n  {repeat}{}", wave.collect::<String>()));
    sections.extend(compare.iter().map(|it| format!("Find its first wrong cycle with:\n  {it}")));
    sections
}

fn neighbours(place: &str, vectors: &[Values]) -> Option<String> {
    vectors.first()?;
    let line = |operands: &Values| {
        let operands = operands.typed().map(|(field, value)| format!("{field} {value}"));
        format!("\n  {}", operands.collect::<Vec<_>>().join(", "))
    };
    let shown = vectors.iter().filter(|_| vectors.len() <= NEIGHBOURS_SHOWN).map(line);
    Some(format!(
        "It is right on its own, and fails only {place} {}, so one vector leaves state to another.{}",
        counted(vectors.len(), "other vector"),
        shown.collect::<String>()
    ))
}

/// What is done to each job of a failure that needs a disturbance.
fn ordeal(Smallest { manners, only_after, .. }: &Smallest) -> String {
    let count = counted(manners.len(), "job");
    if manners.len() > JOBS_SHOWN {
        return format!(
            "It fails as job {} of a disturbed run of {count}.",
            grouped(only_after.len() as u64 + 1)
        );
    }
    let line = |(place, manner): (usize, &Manner)| {
        let mark =
            if place == only_after.len() && manners.len() > 1 { ", which fails" } else { "" };
        let words =
            if manner.is_polite() { "polite".to_owned() } else { manner.in_words().join("; ") };
        format!("\n  job {}{mark}: {words}", place + 1)
    };
    format!(
        "It fails in this run of {count}:{}",
        String::from_iter(manners.iter().enumerate().map(line))
    )
}

/// What was done beyond polite vectors, and which promises hold.
fn disturbances(Run { verdict, exercised, promises, .. }: &Run) -> Vec<String> {
    let Exercised { jobs, tried, untried, required, .. } = exercised;
    let mut lines = match *jobs {
        0 if verdict.failed > 0 => Vec::new(),
        0 => vec!["No vector was disturbed.".to_owned()],
        _ if tried.is_empty() => {
            vec![format!("{} ran as you asked.", counted(*jobs as usize, "more job"))]
        }
        _ => {
            vec![format!("Tried in {}: {}.", counted(*jobs as usize, "more job"), tried.join(", "))]
        }
    };
    lines.extend(
        (*jobs > 0 && !untried.is_empty()).then(|| format!("Not tried: {}.", untried.join(", "))),
    );
    let those = |verb, is_kept| {
        let names = Vec::from_iter(
            promises.iter().filter(|it| *it.1 == Some(is_kept)).map(|it| it.0.to_string()),
        );
        (!names.is_empty()).then(|| format!("{verb} {}", names.join(", ")))
    };
    let found =
        Vec::from_iter([those("keeps", true), those("breaks", false)].into_iter().flatten());
    let is_overlooked = promises.iter().any(|it| *it.1 == Some(false) && !required.contains(it.0));
    let advice =
        if is_overlooked { " If your system counts on one, name it with --promise." } else { "" };
    lines.extend(
        (!found.is_empty()).then(|| format!("Promises: it {}.{advice}", found.join("; it "))),
    );
    lines
}

fn outside_domain(Outside { vectors, failed, exclude }: &Outside) -> String {
    let [failed, vectors] = [*failed, *vectors].map(grouped);
    let advice = match &exclude[..] {
        [] => ", perhaps for the same reason.".to_owned(),
        tags => format!(". If the core need not take those, add:\n  --exclude {}", tags.join(",")),
    };
    format!("Outside the usual domain, {failed} of {vectors} vectors are wrong{advice}")
}

fn reach(reach: &Reach, ran: u64) -> Vec<String> {
    let Reach { planned, unfit, cut, corners, algorithms, .. } = reach;
    let mut lines = Vec::new();
    let (ran, planned) = reach.exhaustive.map_or((ran, *planned), |it| (it.ran, it.whole));
    lines.extend(cut.map(|cut| {
        let why = match cut {
            Cut::Time => "the time was up",
            Cut::Failures => "the run stopped at its failures",
            Cut::Silence => "the core seems never to answer",
            Cut::Interrupt => "the run was interrupted",
        };
        format!("Only {} of {} vectors ran, as {why}.", grouped(ran), grouped(planned))
    }));
    if reach.exhaustive.is_some() && cut.is_none() && ran < planned {
        lines.push(format!(
            "The run through all {} inputs stopped at its first failure.",
            grouped(planned)
        ));
    }
    if *unfit > 0 {
        lines
            .push(format!("{} did not fit the core's inputs.", counted(*unfit as usize, "vector")));
    }
    if reach.power_ups > 0 {
        lines.push(format!(
            "One vector ran from {} too.",
            counted(reach.power_ups as usize, "random power-up state")
        ));
    }
    let Coverage { reached, left_out, not_found, .. } = corners;
    let possible = reached.len() + left_out.len() + not_found.len();
    let mut line = format!("Coverage: {} of {possible} corners", reached.len());
    let caused: u64 = algorithms.iter().map(|it| it.reached).sum();
    let events = caused + algorithms.iter().map(|it| it.not_found).sum::<u64>();
    if events > 0 {
        let share = 100.0 * caused as f64 / events as f64;
        line +=
            &format!(", and {} of {} rare events ({share:.1}%)", grouped(caused), grouped(events));
    }
    lines.push(line + ".");
    lines
}

pub(super) fn sweep(report: &Report) -> String {
    let heading = ["", "", "vectors", "wrong", "least cycles", "most"].map(String::from).to_vec();
    let rows = report.runs.iter().map(|run @ Run { verdict, setup, .. }| {
        let word = match (verdict.passed, run.has_failed()) {
            (true, _) => "PASS",
            (_, true) => "FAIL",
            _ => "NO VERDICT",
        };
        let mut row = row(&setup.point(), word.to_owned());
        let cycles =
            verdict.cycles.into_iter().flat_map(|CycleRange { least, most }| [least, most]);
        row.extend([verdict.vectors, verdict.failed].into_iter().chain(cycles).map(grouped));
        row
    });
    format!("\n{}", table("<<>>>>", &[heading].into_iter().chain(rows).collect::<Vec<_>>()))
}
