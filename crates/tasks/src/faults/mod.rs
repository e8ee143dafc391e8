//! `faults`: what one flipped bit does to a job.

mod naming;
mod phases;
mod repeat;
mod report;
mod targets;

use std::io::BufWriter;
use std::path::PathBuf;

use cryptosim_faults::{Injection, chart};
pub use cryptosim_faults::{Outcome, Tally, interval};
use cryptosim_text::numbers::grouped;
use cryptosim_text::require;

use self::phases::Phases;
pub use self::repeat::Repeated;
pub use self::report::{Campaign, Example, Report, Row};
use crate::flags::count;
use crate::staging::{Kind, StagedFile, StagedFolder};
use crate::test::rig::{self, Rig};
use crate::test::{self, share};
use crate::{Call, Observer, Privacy, Result};

/// They tell a share within 1%.
const USUAL_FAULTS: u64 = 10_000;
const MOST_FAULTS: u64 = 1_000_000_000;

/// A plot has the registers with the most flips.
const MOST_PLOTTED: usize = 40;

pub(crate) const LIST_HEAD: &str = "vector,flip,phase,outcome";

/// A core or a design, and the flips to put into it.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(mut_args(reword))]
#[group(skip)]
pub struct Request {
    /// How many flips, each in a run of its own [default: 10000]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    pub faults: Option<u64>,
    /// On a design, sign by CRT with no check: each flip hits one of two half-size jobs, which the host joins
    #[arg(long, requires = "arch", conflicts_with_all = ["modulus", "key", "exponent", "operands", "case", "include"])]
    pub crt: bool,
    /// Write the outcomes by register and by phase as SVG and PNG into this new or empty folder
    #[arg(long, value_name = "DIR")]
    pub plots: Option<PathBuf>,
    /// Write every flip with its outcome as CSV
    #[arg(long, value_name = "FILE")]
    pub list: Option<PathBuf>,
    /// Run just this flip, such as `sum[3]@120`, and write its waveform
    #[arg(long, value_name = "BIT@CYCLE", conflicts_with_all = ["faults", "plots", "list", "shard"])]
    pub flip: Option<String>,
    /// The vector that it hits, from 0 [default: 0]
    #[arg(long, value_name = "N", requires = "flip", value_parser = count::<usize>)]
    pub vector: Option<usize>,
    /// The core, or the design.
    #[command(flatten)]
    pub test: test::Request,
}

fn reword(arg: clap::Arg) -> clap::Arg {
    match arg.get_id().as_str() {
        "arch" => arg.help("With no sources, run this design's twin"),
        "bits" => arg
            .help("Modulus capacity K [default: the width of the modulus port; 128 for a design]"),
        "count" => arg.help("How many vectors the flips are spread over [default: 16]"),
        "shard" => arg.help("Run only the Ith of N equal parts of the flips, from 1"),
        "force" => arg.help("Let --list and --wave replace a file of another kind"),
        "wave" => {
            arg.help("The waveform of --flip [default: cryptosim-fault.vcd]").requires("flip")
        }
        _ => rig::shown(arg, "budget manners promises key show_private"),
    }
}

/// Runs the flips. Whatever they come to is a report, and no error.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let (running, force) = (&request.test.running, request.test.outputs.force);
    rig::refuse_flags(
        &request.test,
        "faults",
        &[("budget", running.budget.is_some()), ("manner", !running.manners.is_empty())],
    )?;
    let faults = request.faults.unwrap_or(USUAL_FAULTS);
    require!(
        (1..=MOST_FAULTS).contains(&faults),
        OutOfRange,
        "faults",
        "choose ‹faults› from 1 to {}",
        grouped(MOST_FAULTS)
    );
    let numbers = share(running.shard, faults)?;
    let plots = request.plots.as_deref().map(StagedFolder::create_empty).transpose()?;
    let list = request
        .list
        .as_deref()
        .map(|path| StagedFile::create(path, Kind::Flips, force))
        .transpose()?;
    let wave = repeat::stage(request)?;
    let test = targets::sized(request)?;
    rig::open(&test, observer, |rig, observer| {
        rig.refuse_secrets("faults")?;
        let (subject, harness) = (&rig.subject, rig.harness);
        require!(
            subject.register_bits + subject.memory_bits > 0,
            Unusable,
            "core",
            "{} has no register to flip a bit of",
            subject.setup.top
        );
        let targets = targets::draw(request, &rig, observer)?;
        let vectors = Vec::from_iter(targets.iter().map(|it| it.vector.clone()));
        let injection = rig
            .watch(observer, "‹param›, or ‹bits›,", || Injection::new(harness, targets))?;
        let phases = Phases::new(&test, &rig, &injection, &vectors)?;
        let mut report = Report::new(&rig, &injection, vectors.len(), request.crt);
        if let Some(text) = &request.flip {
            let flip = naming::parse(
                text,
                request.vector.unwrap_or(0),
                harness.netlist,
                &injection,
                vectors.len(),
            )?;
            report.repeated = Some(repeat::run(
                &rig,
                &injection,
                flip,
                phases.names[phases.of(flip)],
                wave,
                observer,
            )?);
            return Ok(report);
        }
        let campaign = rig.watch(observer, "‹faults› or ‹shard›", || {
            inject(request, &rig, &injection, &phases, numbers, list.as_ref())
        })?;
        if let Some(folder) = plots {
            let mut registers = campaign.by_register.clone();
            registers.sort_by_key(|it| std::cmp::Reverse(it.injected));
            for (name, rows) in [("register", &registers), ("phase", &campaign.by_phase)] {
                let rows = rows.iter().take(MOST_PLOTTED).map(|it| (it.name.as_str(), it.outcomes));
                let chart =
                    chart(&format!("One flipped bit in {}, by {name}", subject.setup.top), rows);
                folder.draw(&format!("{name}s"), |format| format.render(&chart))?;
            }
            folder.commit_all(Privacy::Public)?;
        }
        list.map(|file| file.commit(Privacy::Public)).transpose()?;
        Ok(Report { campaign: Some(campaign), ..report })
    })
}

/// Counts the flips of these `numbers`, and writes each to the `list`.
fn inject(
    request: &Request,
    rig: &Rig<'_>,
    injection: &Injection<'_>,
    phases: &Phases,
    numbers: std::ops::Range<u64>,
    list: Option<&StagedFile>,
) -> Result<Campaign> {
    use std::io::Write;
    let (netlist, seed) = (rig.harness.netlist, rig.harness.trial.parameters().seed);
    let (mut count, mut out) =
        (report::Count::new(netlist, phases), list.map(|it| (it, BufWriter::new(it.file()))));
    let mut write = |line: &dyn Fn() -> String| match &mut out {
        Some((file, out)) => writeln!(out, "{}", line()).map_err(|cause| file.failure(cause)),
        None => Ok(()),
    };
    write(&|| LIST_HEAD.to_owned())?;
    rig.harness.progress.begin("flipping bits", numbers.end - numbers.start);
    injection.run(seed, numbers, |flip, outcome, clocks| {
        let phase = phases.of(flip);
        count.add(flip, phase, outcome, clocks);
        let row = || {
            vec![
                flip.job.to_string(),
                naming::spell(flip, netlist),
                phases.names[phase].to_owned(),
                outcome.to_string(),
            ]
        };
        write(&|| crate::sheet::csv(&[row()], b','))
    })?;
    out.map(|(file, mut out)| out.flush().map_err(|cause| file.failure(cause))).transpose()?;
    Ok(count.finish(&request.test))
}
