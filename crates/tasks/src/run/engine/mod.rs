//! A batch of requests on the engine.

mod report;

use cryptosim_catalog::system::batch;
use cryptosim_catalog::{Design, Error, Job, host};
use cryptosim_reference::random::Random;
use cryptosim_text::require;
use num_bigint::BigUint;

pub use self::report::{Report, Run, Usage};
use super::request::{Request, Setup};
use super::trace::TraceSink;
use super::views::Views;
use crate::job::{RsaOp, only_for};
use crate::subject::Subject;
use crate::system::note_size;
use crate::{Privacy, Result};

/// The requests for each processor, unless told otherwise.
const ROUNDS: u64 = 8;

/// With this many, the start hardly shows in a saturated engine's throughput.
const SETTLED_ROUNDS: u64 = 40;

/// A watched batch is first run in `fast` mode, to find its length.
const MOST_WATCHED: u64 = 10_000;

pub(super) fn execute(
    request: &Request,
    mut setup: Setup,
    observer: &mut dyn TraceSink,
) -> Result<Report> {
    let job = &request.job;
    let single = [("base", job.base.is_some()), ("crt", job.crt)];
    only_for("a single job; use ‹arch› accelerator", single)?;
    only_for(
        "a single job, or the engine's ‹trace›; use ‹arch› accelerator",
        [("show_private", request.show_private && !setup.watch.is_active())],
    )?;
    let mut watch = setup.watch.take();
    let engine = |design: &Design| request.system.engine(*design, setup.table.as_ref());
    let (design, op, keys) = if request.mix.is_empty() {
        let plan = job.plan(&request.design, |design, _| engine(design).map(drop), observer)?;
        let last = &plan.calculations[plan.calculations.len() - 1];
        if watch.is_active() && last.op == RsaOp::Decrypt {
            require!(
                job.key.is_none() || job.op.is_some() || request.show_private,
                Missing,
                "op",
                "the engine would decrypt, and a waveform or trace of that reveals the key; add ‹op› decrypt if you want that, or ‹op› encrypt"
            );
        }
        watch.follow(Privacy::new(last.is_secret, request.show_private), observer)?;
        (plan.design, last.op, vec![last.job.clone()])
    } else {
        only_for(
            "one key, not for ‹mix›",
            job.given_for_rsa().into_iter().chain([("key", job.key.is_some())]),
        )?;
        let design = request.design.build(None, observer)?;
        let key =
            |(&length, index)| seeded_key(&design, length, Random::new(job.seed(), "mix", index));
        (
            design,
            RsaOp::Modexp,
            request.mix.iter().flatten().zip(0..).map(key).collect::<Result<_, _>>()?,
        )
    };
    let longest = keys.iter().map(|key| host::exponent_bits(&design, key)).fold(0, usize::max);
    let system = engine(&design)?.holding_exponents(longest);
    note_size(&system, observer);
    let cores = system.config.cores as u64;
    let requests = request.requests.unwrap_or((ROUNDS * cores).max(keys.len() as u64));
    require!(
        requests == 0 || requests >= keys.len() as u64,
        OutOfRange,
        "requests",
        "‹mix› has more lengths than there are ‹requests›"
    );
    require!(
        requests <= MOST_WATCHED || !watch.is_active(),
        OutOfRange,
        "requests",
        "a waveform or trace follows at most {MOST_WATCHED} requests; lower ‹requests›"
    );
    let load = batch::Load { requests, seed: job.seed(), check_all: request.check_all };
    let plan = batch::Plan::new(&system, &keys, load)?;
    let mut running = plan.start(setup.mode)?;
    let (batch, toggles) = if watch.is_active() {
        let subject = Subject::new(plan);
        watch.check(&subject)?;
        let mut views = Views::begin(watch, &subject, "requests", observer);
        views.step(&mut running.machine, Some(system.clocks.fast.value), |_, _| Ok(u64::MAX))?;
        (running.finish(drop)?, views.finish()?)
    } else {
        observer.begin("requests", requests);
        (running.finish(|done| observer.advance(done))?, None)
    };
    observer.end();
    if batch.is_saturated() && requests < SETTLED_ROUNDS * cores {
        observer.note(&format!(
            "the first requests share one command, so a saturated engine settles only from ‹requests› {}",
            SETTLED_ROUNDS * cores
        ));
    }
    Ok(Report { toggles, ..Report::new(&system, &setup, op, &keys, &batch) })
}

fn seeded_key(design: &Design, exponent_bits: usize, mut random: Random) -> Result<Job, Error> {
    let exponent = random.bits(exponent_bits.min(host::LONGEST_EXPONENT));
    Job::new(random.odd(design.bits()), exponent, BigUint::ZERO)?.with_exponent_bits(exponent_bits)
}
