//! From the sources to a simulation that is ready to run.

use std::path::Path;
use std::time::{Duration, Instant};

use cryptosim_bench::core_file::CoreFile;
use cryptosim_bench::guess::{self, Sizing};
use cryptosim_bench::{Bench, listed};
use cryptosim_simulators::{Cache, Compiler, Options, Simulation};
use cryptosim_text::require;
use cryptosim_trial::Terms;

use super::project::Project;
use super::sweep::Point;
use super::{Request, domain};
use crate::staging::protect;
use crate::vectors::Plan;
use crate::{Observer, Privacy, Result};

/// After this, the user is told that a build goes on.
const LONG_BUILD: Duration = Duration::from_secs(20);

/// A core in its bench.
pub(super) struct Built<'a> {
    pub(super) simulation: Simulation<'a>,
    /// Its R may yet be found to be another.
    pub(super) plan: Plan,
    pub(super) sizing: Sizing,
    pub(super) terms: Terms,
    pub(super) privacy: Privacy,
    /// The outputs that are left open.
    pub(super) unconnected: Vec<String>,
    /// Whether any of its clock, reset and handshake came from the names of its ports.
    pub(super) is_guessed: bool,
}

pub(super) struct Builder<'a> {
    request: &'a Request,
    project: &'a Project,
    cache: &'a Cache,
    /// Where the core file is yet to be written. A sweep writes it once.
    core_file: Option<&'a Path>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        request: &'a Request,
        project: &'a Project,
        cache: &'a Cache,
    ) -> Result<Self> {
        let core_file = request.outputs.write_core.as_deref();
        if let Some(path) = core_file {
            require!(
                !path.is_file(),
                Unusable,
                "write_core",
                "{} exists, and may hold your edits; use it with ‹core›, or choose another name",
                path.display()
            );
        }
        Ok(Self { request, project, cache, core_file })
    }

    pub(super) fn build(
        &mut self,
        point: &Point,
        observer: &mut dyn Observer,
    ) -> Result<Built<'a>> {
        let (sources, chosen) = (self.project.sources(point)?, self.request.sources.simulator);
        let (built, passed_over) =
            Compiler::first(&sources, chosen, self.cache, |it| self.with(it, point, observer))?;
        if let Some(name) = passed_over.map(|it| it.name()) {
            observer.note(&format!(
                "{name} is faster, but cannot run these sources; ‹sim› {name} shows why"
            ));
        }
        Ok(built)
    }

    /// The inner error is the simulator's, which another one may not have.
    fn with(
        &mut self,
        compiler: Compiler<'a>,
        point: &Point,
        observer: &mut dyn Observer,
    ) -> Result<Result<Built<'a>, cryptosim_simulators::Error>> {
        let Self { request, project, .. } = *self;
        compiler.read.iter().for_each(|file| protect(file));
        request.outputs.spare_inputs()?;
        let (file, unconnected) = self.complete_file(&compiler, point, observer)?;
        let sizing = guess::sizing(&file, &compiler.interface, project.op)?;
        let mut plan = domain::plan(request, project, &file.domain, sizing, observer)?;
        let bench =
            Bench::new(&file, &compiler.interface, &plan.parameters, request.running.expect)?;
        if bench.needs_odd_modulus() {
            plan.generator.keep_moduli_odd(&mut plan.parameters);
        }
        let privacy = Privacy::of(&plan.parameters, request.show_private);
        let options = Options {
            plusargs: &request.sources.plusargs,
            allows_metavalues: request.running.allow_metavalues,
            hides_secrets: privacy.hides(),
        };
        let is_guessed = bench.has_clock() && !file.has_control_of(&project.file);
        require!(
            request.outputs.keep.is_none() || bench.can_stand_alone(&plan.parameters),
            Inapplicable,
            "keep",
            "a kept bench knows one right value for each result, and this core may give any of several; leave out ‹keep›"
        );
        let running = &request.running;
        let terms = Terms {
            cycle_offset: running.cycle_offset,
            exponent_bits: sizing.exponent_bits,
            operand_bits: sizing.operand_bits.filter(|_| sizing.signed_bits.is_none()),
            power_ups: running.power_ups.clone(),
            promises: running.promises.iter().chain(&project.file.promises).copied().collect(),
            manners: running.manners.clone(),
            rounds: running.rounds,
        };
        let (began, mut shown, mut is_told) = (Instant::now(), 0, false);
        let simulation = Simulation::new(compiler, bench, options, &mut |done, total| {
            if std::mem::replace(&mut shown, total) != total {
                observer.begin("building", total);
            }
            observer.advance(done);
            if began.elapsed() > LONG_BUILD && !std::mem::replace(&mut is_told, true) {
                observer.note(
                    "the simulation is still being built; later runs will find it in the cache",
                );
            }
        });
        observer.end();
        Ok(simulation.map(|simulation| Built {
            simulation,
            plan,
            sizing,
            terms,
            privacy,
            unconnected,
            is_guessed,
        }))
    }

    /// The core file with all its guesses, and the outputs that are left open. It is written before a
    /// port that fits nothing is refused.
    fn complete_file(
        &mut self,
        compiler: &Compiler<'_>,
        point: &Point,
        observer: &mut dyn Observer,
    ) -> Result<(CoreFile, Vec<String>)> {
        let mut file = self.project.file.clone();
        file.domain = domain::merged(self.request, self.project);
        let named = self
            .request
            .running
            .promises
            .iter()
            .filter(|it| !self.project.file.promises.contains(it));
        file.promises.extend(named);
        file.values = self.request.running.form().or(&file.values);
        if self.request.sources.tie_low {
            file.tie_low();
        }
        let left = guess::complete(&mut file, &compiler.interface, self.project.op)?;
        let written = self.core_file.take();
        if let Some(path) = written {
            self.project.write(file.clone(), point, path)?;
            observer.note(&format!("wrote {}; edit it, and test with ‹core›", path.display()));
        }
        let place = match written.or(self.request.sources.core_file.as_deref()) {
            Some(path) => format!("the [inputs] of {}", path.display()),
            None => "a core file, which ‹write_core› starts".to_owned(),
        };
        require!(
            left.inputs.is_empty(),
            Missing,
            "core",
            "cannot tell what drives {} of {}; say so in {place}, or hold them all at 0 with ‹tie_low›",
            listed(&left.inputs),
            self.project.top
        );
        require!(
            !left.may_signal,
            Missing,
            "core",
            "cannot tell whether {} says that the result is there; in a core file, which ‹write_core› starts, give [handshake] its `done`, or done = \"none\" for a fixed latency",
            left.outputs.join(" or ")
        );
        file.check_keys()?;
        Ok((file, left.outputs))
    }
}
