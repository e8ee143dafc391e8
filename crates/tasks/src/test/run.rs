//! The test of one set of parameters.

use cryptosim_bench::Promise;
use cryptosim_text::require;
use cryptosim_trial::{Domain, Limits, Outcome, Runner, USUAL_BUDGET};

use super::build::{Builder, Built};
use super::exercised::{Exercised, exercised};
use super::failure::Inquiry;
use super::keep::Keep;
use super::probing::Acquainted;
use super::project::Project;
use super::report::{Outside, Reach, Run, Setup, Smallest};
use super::sweep::Point;
use super::workshop::Workshop;
use super::{Request, Stage, assumed, reach};
use crate::{Observer, Privacy, Result};

const LOST_STATES: &str = "some power-up states stop the simulator before reset ends, as an index out of \
    range does; U was run in their place";

/// It holds the outputs that are written once in a sweep.
pub(super) struct Tester<'a> {
    request: &'a Request,
    project: &'a Project,
    builder: Builder<'a>,
    keep: Option<Keep>,
    inquiry: Option<Inquiry<'a>>,
}

impl<'a> Tester<'a> {
    /// Refuses an output that cannot be written, before any work is done.
    pub(super) fn new(
        request: &'a Request,
        project: &'a Project,
        workshop: &'a Workshop,
    ) -> Result<Self> {
        let outputs = &request.outputs;
        Ok(Self {
            request,
            project,
            builder: Builder::new(request, project, &workshop.cache)?,
            keep: outputs
                .keep
                .as_deref()
                .map(|path| Keep::create(path, outputs.force))
                .transpose()?,
            inquiry: Some(Inquiry::new(request, workshop)?),
        })
    }

    pub(super) fn run<O: Observer>(
        &mut self,
        point: &Point,
        observer: &mut O,
        show: &mut dyn FnMut(&mut O, Stage<'_>),
    ) -> Result<Run> {
        let Self { request, project, .. } = *self;
        let built = self.builder.build(point, observer)?;
        let Built { simulation, terms, privacy, is_guessed, .. } = &built;
        let (running, bench) = (&request.running, simulation.bench());
        let Acquainted { trial, plan, probed, setup, mut notes } =
            built.probe(request, project, point, observer)?;
        show(observer, Stage::SetUp(&setup));

        let domain = running.exhaustive.then(|| trial.domain()).transpose()?;
        let is_open = plan.is_open();
        let (generator, mut set) = (plan.generator, plan.construct(observer)?);
        if let Some(shard) = running.shard {
            set.narrow(shard.of(set.parameters().count)?);
        }
        if let Some(keep) = self.keep.take() {
            keep.write(simulation, &trial, &set, observer)?;
        }
        let goes_on =
            is_open && running.shard.is_none() && domain.is_none() && probed.vector_time.is_some();
        let drawn =
            if goes_on { trial.drawn_within(running.budget.unwrap_or(USUAL_BUDGET)) } else { 0 };
        let (count, limits) =
            (set.parameters().count, self.limits(probed.vector_time.is_none(), drawn));
        let runs = trial.power_ups(0).len() as u32;
        let forecast = |time| assumed::forecast(time * runs, count, limits.jobs);
        let long =
            probed.vector_time.filter(|&it| running.time.is_none() && forecast(it).is_some());
        if let Some(text) =
            long.map(|full| trial.mean_time(&set, full)).transpose()?.and_then(forecast)
        {
            observer.note(&text);
        }
        show(observer, Stage::Running);
        observer.begin("simulating", count + drawn + domain.as_ref().map_or(0, Domain::count));
        let outcome = trial.run(&set, domain.as_ref(), limits, &mut |done| observer.advance(done));
        observer.end();
        let outcome = outcome?;
        if simulation.has_lost_states() {
            observer.note(LOST_STATES);
            notes.push(LOST_STATES.to_owned());
        }
        require!(
            !(limits.is_silent && *is_guessed && outcome.has_no_answer()),
            Missing,
            "core",
            "{} answered no vector, but its clock, reset or handshake above are only guessed. Name them all in a core file, which ‹write_core› starts; if it is still silent, it fails. A very slow core needs ‹timeout›",
            project.top
        );
        let smallest = match self.inquiry.take_if(|_| !outcome.all.passed) {
            Some(inquiry) => {
                inquiry.smallest(&trial, &outcome, point, set.parameters(), observer)?
            }
            None => None,
        };
        let coverage = reach::reach(&outcome, &set, domain.as_ref(), generator, running, observer)?;
        let exercised = exercised(&outcome.rigour, bench, trial.pace(), &terms.promises);
        let start = set.parameters().start;
        let mut run = Run {
            own: start..start + count,
            ..report(outcome, coverage, exercised, setup, smallest, notes, *privacy)
        };
        if privacy.hides() {
            run.hide_secrets();
        }
        Ok(run)
    }

    fn limits(&self, is_silent: bool, drawn: u64) -> Limits {
        let running = &self.request.running;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Limits {
            jobs: running.jobs.unwrap_or(cores),
            time: running.time,
            fail_fast: running.fail_fast,
            is_one_batch: !self.request.own.cases.is_empty(),
            is_silent,
            drawn,
        }
    }
}

fn report(
    outcome: Outcome,
    coverage: Reach,
    exercised: Exercised,
    setup: Setup,
    smallest: Option<Smallest>,
    notes: Vec<String>,
    privacy: Privacy,
) -> Run {
    let Outcome { mut all, usual, failures, excludes, ran, rigour, .. } = outcome;
    let promises = Promise::ALL.map(|it| (it, rigour.promises.get(&it).copied())).into();
    all.notes.extend(notes);
    all.passed &= !coverage.is_unfinished;
    Run {
        outside_domain: Outside {
            vectors: all.vectors - usual.vectors,
            failed: all.failed - usual.failed,
            exclude: excludes,
        },
        verdict: all,
        usual,
        smallest,
        setup,
        coverage,
        promises,
        exercised,
        failures,
        ran,
        own: 0..0,
        privacy,
    }
}
