//! What a design or a core gives away.

mod core;
mod design;
mod files;
mod report;

use std::path::PathBuf;

use clap::ArgGroup;
use clap::builder::PossibleValue;
use cryptosim_gates::Activity;
use cryptosim_leakage::Probe;
pub use cryptosim_leakage::{Groups, TTest};

use self::files::Files;
pub use self::report::{Among, CoreReport, DesignReport, Leak, Power, Report, Score, Time};
use crate::flags::{choice, count};
use crate::job::{BlindingRequest, only_for};
use crate::run::ProbeRequest;
use crate::test::{self, rig};
use crate::{Call, Observer, Result};

const USUAL_TRACES: u64 = 200;

/// The flags that name a core, and those that need none.
const CORE: [&str; 4] = ["sources", "core_file", "file_list", "relative_list"];
const OF_DESIGNS: &str =
    "traces groups power_window noise blind cores crt plots export seed op hash toggles";

/// A design or a core, and how to measure it.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(mut_args(reword), group = ArgGroup::new("a_core").args(CORE).multiple(true))]
#[group(skip)]
pub struct Request {
    /// Traces for the t-test, half in each group [default: 200]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    pub traces: Option<u64>,
    /// The inputs of its two groups
    #[arg(long, default_value = "fixed-random", ignore_case = true, value_parser = choice([
        (Groups::FixedRandom, PossibleValue::new("fixed-random").help("One base or point over and over, against random ones")),
        (Groups::RandomRandom, PossibleValue::new("random-random").help("A control, which must show no leak")),
        (Groups::FixedFixed, PossibleValue::new("fixed-fixed").help("Another such control")),
    ]))]
    pub groups: Groups,
    /// How each trace is sampled.
    #[command(flatten)]
    pub probe: ProbeRequest,
    /// What the host randomises.
    #[command(flatten)]
    pub blinding: BlindingRequest,
    /// The engine's processors [default: 15]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub cores: Option<usize>,
    /// On a design, measure the half modulo p of a signature by CRT, whose exponent gives the whole key away
    #[arg(long)]
    pub crt: bool,
    /// On a core, what counts as its power [default: registers]
    #[arg(long, ignore_case = true, value_parser = choice([
        (Activity::Registers, PossibleValue::new("registers").help("The bits of registers and memories that toggle")),
        (Activity::Nets, PossibleValue::new("nets").help("Those, and the outputs of all gates")),
    ]))]
    pub toggles: Option<Activity>,
    /// Write a plot of each verdict as SVG and PNG into this new or empty folder
    #[arg(long, value_name = "DIR")]
    pub plots: Option<PathBuf>,
    /// Write the t-test's traces and its statistic as NumPy arrays into this new or empty folder
    #[arg(long, value_name = "DIR")]
    pub export: Option<PathBuf>,
    /// The core, or the design; and the seed.
    #[command(flatten)]
    pub test: test::Request,
}

fn reword(arg: clap::Arg) -> clap::Arg {
    let id = arg.get_id().as_str();
    let needs_no_core = arg.get_help_heading() == Some("Design")
        || OF_DESIGNS.split(' ').chain(CORE).any(|it| it == id);
    let arg = match id {
        "arch" => {
            arg.help("The design to measure, if no core is named").required_unless_present("a_core")
        }
        "bits" => arg.help(
            "Modulus capacity K [default: 256, or the curve's; for a core, the width of its port]",
        ),
        "seed" => {
            arg.help("Seed for the secret, the inputs, the blinding and the noise [default: 1]")
        }
        _ => rig::shown(arg, core::UNUSED_FLAGS),
    };
    if needs_no_core { arg } else { arg.requires("a_core") }
}

/// Measures the design or the core. Whatever it finds is a report, and no error.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let traces = request.traces.unwrap_or(USUAL_TRACES);
    let probe = Probe::new(request.probe.power_window, request.probe.noise)?;
    TTest::check_traces(traces)?;
    let files = Files::create(request)?;
    // The engine's secret moves addresses and not branches, which the readers of a design look for.
    // So it is measured as a user's core is, on the gates of its twin.
    let is_modelled = request.test.sources.is_empty() && !request.test.core.design.is_pka();
    let of_cores = [
        ("op", request.test.op.is_some()),
        ("hash", request.test.set.hash.is_some()),
        ("toggles", request.toggles.is_some()),
    ];
    only_for("a core, or ‹arch› pka", of_cores.into_iter().filter(|_| is_modelled))?;
    Ok(match is_modelled {
        true => Report::Design(design::measure(request, traces, probe, files, observer)?),
        false => Report::Core(core::measure(request, traces, probe, files, observer)?),
    })
}
