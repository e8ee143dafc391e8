//! A point multiplication on the elliptic-curve processor.

mod report;

use cryptosim_catalog::ecc::host::{Loaded, config, scalar_bits, timing};
use cryptosim_catalog::ecc::{Design, Memory, Outcome, Point};
use cryptosim_catalog::{Choice, Mode, Run as _, papers};
use cryptosim_ecc::Completion;
use cryptosim_ecc::program::Unit;
use cryptosim_reference::random::Random;
use cryptosim_text::require;
use num_bigint::BigUint;

pub use self::report::{Load, Report, Run};
use super::request::{Request, Setup};
use super::trace::{Label, RowKind, TraceSink};
use super::views::Views;
use crate::fields::{Phases, hex, parameters};
use crate::hardware::Hardware;
use crate::job::Multiplication;
use crate::staging::{Kind, StagedFile};
use crate::subject::Subject;
use crate::{Privacy, Result};

const OP: &str = "scalar-mult";

pub(super) fn execute(
    request: &Request,
    Setup { mode, table, mut watch }: Setup,
    sink: &mut dyn TraceSink,
) -> Result<Report> {
    let plan = request.point.plan(&request.design, &request.job, sink)?;
    let (design, choice) = (&plan.design, Choice::of_ecc(&plan.design));
    let hardware =
        Hardware::bare(&timing(design, table.as_ref()), table.as_ref(), choice.arch().name())?;
    require!(
        request.export.is_none() || config(design).memory == Memory::Distributed,
        Inapplicable,
        "export",
        "‹export› writes programs for distributed memories; leave out ‹memory› central"
    );
    let is_keys = plan.is_secret && request.point.scalar.is_none();
    require!(
        !is_keys || !watch.is_active() || request.job.op.is_some() || request.show_private,
        Missing,
        "op",
        "a waveform or trace reveals the key's scalar; if you want that, add ‹op› sign for a file that only you may read, or ‹show_private›"
    );
    watch.follow(Privacy::new(plan.is_secret, request.show_private), sink)?;
    hardware.warn(sink);
    let stage = |path| StagedFile::create(path, Kind::Program, request.force);
    let export = request.export.as_deref().map(stage).transpose()?;

    let blinding = request.blinding.all();
    let mut random = Random::new(request.job.seed(), "blinding", 0);
    let (blinded, scalar) =
        blinding.multiplication(&plan.curve, (&plan.scalar, &plan.point), &mut random)?;
    let loaded = Loaded::new(design, &blinded.job)?;
    let subject = Subject::new(loaded.clone());
    watch.check(&subject)?;
    let mut views = Views::begin(watch, &subject, OP, sink);
    views.open_results(RowKind::Command, &["value"], config(design).value_bits())?;
    let mut outcome = watched(&mut views, &loaded, mode, hardware.period_ns())?;
    if blinding.is_on() {
        outcome.result = blinded.unblind(&plan.curve, &plan.job, &outcome.result)?;
    }
    if let Some(file) = export {
        // The program is the same for every scalar of a length.
        file.commit_with(loaded.program.to_memh().as_bytes(), Privacy::Public)?;
    }
    let run = Run {
        toggles: views.finish()?,
        ..figures(&plan, &scalar, outcome, &hardware, request.show_private)
    };

    Ok(Report {
        arch: choice.arch().name(),
        settings: parameters(choice, &[]),
        load: (config(design).dsps > 0).then(|| load(&loaded)),
        choice,
        curve: plan.curve.name().to_owned(),
        bits: config(design).bits,
        r_bits: design.r_bits(),
        mode,
        device: hardware.device.clone(),
        modulus: hex(plan.curve.p()),
        runs: [run],
        hardware,
        config: config(design),
        origin: plan.origin + request.blinding.remark(["scalar", "point"]).as_str(),
    })
}

fn load(loaded: &Loaded) -> Load {
    let (config, mut adder, mut multipliers) = (loaded.program.config, 0, 0);
    let (_, cycles) = loaded.jump(|Completion { command, .. }| match command.unit {
        Unit::Adder => adder += config.latency(command.unit),
        Unit::Multiplier(_) => multipliers += config.latency(command.unit),
        Unit::Mover => {}
    });
    let [adder, all] = [adder, multipliers].map(|busy| busy as f64 / cycles.total() as f64);
    let multiplier = all / config.multipliers as f64;
    // An adder that mostly waits is held up by the chain of products, however many multipliers idle.
    let bottleneck = if adder > multiplier.max(0.5) { "adder" } else { "multipliers" };
    Load { adder_usage: adder, multiplier_usage: multiplier, bottleneck }
}

/// A trace has a row for each command. In `step` mode its value is read from the memory.
fn watched(
    views: &mut Views<'_>,
    loaded: &Loaded,
    mode: Mode,
    period_ns: Option<f64>,
) -> Result<Outcome> {
    let completions = if views.wants_results() { loaded.completions() } else { Vec::new() };
    let mut completions = completions.into_iter().peekable();
    let label = |command| Label::Words(loaded.label(&command));
    if mode != Mode::Step {
        completions
            .try_for_each(|(cycle, command, value)| views.row(cycle, label(command), &[value]))?;
        return Ok(loaded.check(loaded.fast_output()?)?);
    }
    let mut model = loaded.model();
    views.step(model.as_mut(), period_ns, |views, model| {
        while let Some((cycle, command, _)) =
            completions.next_if(|due| due.0 <= model.cycles().total())
        {
            views.row(cycle, label(command), &[loaded.stored(model, &command)])?;
        }
        Ok(completions.peek().map_or(u64::MAX, |next| next.0))
    })?;
    Ok(loaded.check(loaded.finish(model.as_mut())?)?)
}

/// The hardware ran through the `loaded` scalar, which may be a blinded one.
fn figures(
    plan: &Multiplication,
    loaded: &BigUint,
    outcome: Outcome,
    hardware: &Hardware,
    show_private: bool,
) -> Run {
    let Multiplication { design, curve, scalar, point, .. } = plan;
    // The paper measured its usual design, with two multipliers, on a curve of 160 bits.
    let is_the_papers = Design::new(160, 2).as_ref() == Ok(design)
        && curve.bits() == 160
        && loaded.bits() <= curve.order().bits()
        && *point != Point::Infinity;
    let published_clock = papers::figure("ecc.clock");
    let published = |id| {
        is_the_papers
            .then(|| (papers::figure(id).number() * published_clock.number() * 1e3).round() as u64)
    };
    Run {
        op: OP,
        scalar: (show_private || !plan.is_given).then(|| hex(scalar)),
        scalar_bits: scalar_bits(curve, loaded),
        point: point.clone(),
        result: outcome.result,
        cycles: outcome.cycles,
        precompute_cycles: outcome.precompute_cycles,
        published_cycles: published("ecc.multiplication"),
        time_ns: hardware.time_ns(outcome.cycles),
        precompute_time_ns: hardware.time_ns(outcome.precompute_cycles),
        phases: Phases(outcome.phases),
        toggles: None,
        published_precompute_cycles: published("ecc.precomputation"),
        published_clock,
    }
}
