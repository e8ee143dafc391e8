//! A batch of requests on the engine.

mod report;

use cryptosim_catalog::system::batch;
use cryptosim_catalog::{Design, Error, Job, host};
use cryptosim_reference::random::Random;
use cryptosim_text::require;
use num_bigint::BigUint;

pub use self::report::{Report, Run, Usage};
use super::request::{Request, Setup};
use crate::job::{RsaOp, only_for};
use crate::system::note_size;
use crate::{Observer, Result};

/// The requests for each processor, unless told otherwise.
const ROUNDS: u64 = 8;

/// With this many, the start hardly shows in a saturated engine's throughput.
const SETTLED_ROUNDS: u64 = 40;

pub(super) fn execute(
    request: &Request,
    setup: &Setup,
    observer: &mut dyn Observer,
) -> Result<Report> {
    let job = &request.job;
    let single =
        [("base", job.base.is_some()), ("crt", job.crt), ("show_private", request.show_private)];
    only_for("a single job; use ‹arch› accelerator", single)?;
    let engine = |design: &Design| request.system.engine(*design, setup.table.as_ref());
    let (design, op, keys) = if request.mix.is_empty() {
        let plan = job.plan(&request.design, |design, _| engine(design).map(drop), observer)?;
        let last = &plan.calculations[plan.calculations.len() - 1];
        (plan.design, last.op, vec![last.job.clone()])
    } else {
        only_for(
            "one key, not for ‹mix›",
            job.given_for_rsa().into_iter().chain([("key", job.key.is_some())]),
        )?;
        let design = request.design.build(None, observer)?;
        let key =
            |(&length, index)| seeded_key(&design, length, Random::new(job.seed(), "mix", index));
        (design, RsaOp::Modexp, request.mix.iter().zip(0..).map(key).collect::<Result<_, _>>()?)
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
    observer.begin("requests", requests);
    let batch = batch::run(
        &system,
        &keys,
        batch::Load { requests, seed: job.seed(), check_all: request.check_all },
        setup.mode,
        |done| observer.advance(done),
    )?;
    observer.end();
    if batch.is_saturated() && requests < SETTLED_ROUNDS * cores {
        observer.note(&format!(
            "the first requests share one command, so a saturated engine settles only from ‹requests› {}",
            SETTLED_ROUNDS * cores
        ));
    }
    Ok(Report::new(&system, setup, op, &keys, &batch))
}

fn seeded_key(design: &Design, exponent_bits: usize, mut random: Random) -> Result<Job, Error> {
    let exponent = random.bits(exponent_bits.min(host::LONGEST_EXPONENT));
    Job::new(random.odd(design.bits()), exponent, BigUint::ZERO)?.with_exponent_bits(exponent_bits)
}
