//! A batch of requests on the engine.

mod report;

use anyhow::{Result, ensure};
use cryptosim_catalog::host;
use cryptosim_catalog::system::batch;
use cryptosim_catalog::{Design, Error, Job};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use self::report::Report;
use super::{Args, Setup};
use crate::console::{Console, Progress, note};
use crate::options::{Op, note_size, refuse};
use crate::values::{count, list};

/// The requests for each processor, unless told otherwise.
const ROUNDS: u64 = 8;

/// With this many, the start hardly shows in a saturated engine's throughput.
const SETTLED_ROUNDS: u64 = 40;

/// The value of one `--mix`.
type Lengths = Vec<usize>;

#[derive(clap::Args)]
#[command(next_help_heading = "Batch on the engine")]
pub(super) struct BatchArgs {
    /// How many requests [default: 8 for each processor]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    requests: Option<u64>,
    /// Exponent lengths that take turns, each with a seeded key of its own [default: one private key]
    #[arg(long, value_name = "H,H,...", value_parser = |text: &str| list(text, count::<usize>), conflicts_with_all = ["key", "modulus", "op", "exponent_bits"])]
    mix: Vec<Lengths>,
}

impl BatchArgs {
    pub(super) fn given(&self) -> [(&'static str, bool); 2] {
        [("--requests", self.requests.is_some()), ("--mix", !self.mix.is_empty())]
    }
}

pub(super) fn execute(
    args: &Args,
    Setup { mode, table, .. }: &Setup,
    console: &mut Console,
) -> Result<()> {
    let single =
        args.job.given_for_rsa().into_iter().filter(|flag| ["--base", "--crt"].contains(&flag.0));
    refuse(
        single.chain([("--show-private", args.show_private)]),
        "a single job; use --arch accelerator",
    )?;
    let engine = |design: &Design| args.system.engine(*design, table.as_ref());
    let (design, op, keys) = if args.batch.mix.is_empty() {
        let plan = args.job.plan(&args.design, |design, _| engine(design).map(drop))?;
        let task = &plan.tasks[plan.tasks.len() - 1];
        (plan.design, task.op, vec![task.job.clone()])
    } else {
        let design = args.design.build(None)?;
        let key = |(&length, index)| {
            seeded_key(&design, length, Random::new(args.job.seed, "mix", index))
        };
        (
            design,
            Op::Modexp,
            args.batch.mix.iter().flatten().zip(0..).map(key).collect::<Result<_, _>>()?,
        )
    };
    let longest = keys.iter().map(|key| host::exponent_bits(&design, key)).fold(0, usize::max);
    let system = engine(&design)?.holding_exponents(longest);
    note_size(&system);
    let cores = system.config.cores as u64;
    let requests = args.batch.requests.unwrap_or((ROUNDS * cores).max(keys.len() as u64));
    ensure!(
        requests == 0 || requests >= keys.len() as u64,
        "--mix has more lengths than there are --requests"
    );
    let mut progress = Progress::new("requests", requests);
    let batch =
        batch::run(&system, &keys, (requests, args.job.seed), *mode, |done| progress.set(done))?;
    drop(progress);
    if batch.is_saturated() && requests < SETTLED_ROUNDS * cores {
        note(format_args!(
            "the first requests share one command, so a saturated engine settles only from --requests {}",
            SETTLED_ROUNDS * cores
        ));
    }
    let report = Report { system, has_own_table: table.is_some(), mode: *mode, op, keys, batch };
    if console.is_json() { console.object(&report.json()) } else { console.line(report.text()) }
}

fn seeded_key(design: &Design, exponent_bits: usize, mut random: Random) -> Result<Job, Error> {
    let exponent = random.bits(exponent_bits.min(host::LONGEST_EXPONENT));
    Job::new(random.odd(design.bits()), exponent, BigUint::ZERO)?.with_exponent_bits(exponent_bits)
}
