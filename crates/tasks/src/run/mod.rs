//! Running a design on a job, under a waveform or a trace if one is asked for.

pub mod block;
pub mod ecc;
pub mod engine;
pub mod pka;
mod power;
mod request;
pub mod rsa;
pub mod trace;
mod views;
mod watch;

use cryptosim_catalog::{Arch, Mode};
use cryptosim_text::require;
use serde::Serialize;

pub use self::power::{ProbeRequest, Toggles};
pub use self::request::Request;
use self::request::Setup;
use self::trace::TraceSink;
use self::watch::Watch;
pub use self::watch::{Per, WatchRequest};
use crate::job::{KeyOp, only_for};
use crate::{Call, Result, input};

/// What a run came to. Every result that it shows agrees with num-bigint.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Report {
    /// Exponentiations on a processor or the accelerator.
    Rsa(Box<rsa::Report>),
    /// A point multiplication.
    Ecc(Box<ecc::Report>),
    /// A job of the signature engine.
    Pka(Box<pka::Report>),
    /// A job of a block on a bus.
    Block(Box<block::Report>),
    /// A batch of requests on the engine.
    Engine(Box<engine::Report>),
}

/// Runs the job. The rows of a trace go to `sink` as they come, and are not in the report.
pub fn execute(request: &Request, sink: &mut dyn TraceSink) -> Result<Report> {
    let _call = Call::begin();
    let Request { design, system, watch, .. } = request;
    let is_engine = design.arch == Some(Arch::Engine);
    if is_engine {
        let single = [("blind", request.blinding.all().is_on())];
        only_for("a single job; use ‹arch› accelerator", single)?;
        require!(
            watch.trace != Some(Per::Product),
            Inapplicable,
            "trace",
            "a ‹trace› of products is for a single job; use ‹arch› accelerator, or ‹trace› cycle"
        );
    } else {
        let of_batch = [
            ("requests", request.requests.is_some()),
            ("mix", !request.mix.is_empty()),
            ("check_all", request.check_all),
        ];
        only_for("‹arch› engine", system.given_for_engine().into_iter().chain(of_batch))?;
    }
    only_for(
        "‹arch› accelerator and engine",
        [("keys", system.keys.is_some() && !design.is_system())],
    )?;
    let mode = request.mode.unwrap_or(if is_engine && !watch.is_per_cycle() {
        Mode::Fast
    } else {
        Mode::Step
    });
    let table = input::table(request.timing.as_deref(), request.device)?;
    let table = input::clocked(table, request.clock.as_deref())?;
    let setup =
        Setup { mode, table, watch: Watch::open(watch, mode, request.job.seed(), request.force)? };
    if let Some(bus) = request.bus {
        return Ok(Report::Block(block::execute(request, bus, setup, sink)?.into()));
    }
    if design.is_pka() {
        return Ok(Report::Pka(pka::execute(request, setup, sink)?.into()));
    }
    only_for("‹arch› pka", request.signature.given())?;
    KeyOp::refuse_of_engine(request.job.op)?;
    if design.is_ecc() {
        return Ok(Report::Ecc(ecc::execute(request, setup, sink)?.into()));
    }
    let own = [("export", request.export.is_some()), ("curve", design.curve.is_some())];
    only_for("‹arch› ecc", request.point.given().into_iter().chain(own))?;
    Ok(if is_engine {
        Report::Engine(engine::execute(request, setup, sink)?.into())
    } else {
        Report::Rsa(rsa::execute(request, setup, sink)?.into())
    })
}
