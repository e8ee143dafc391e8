//! The test of one set of parameters.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use cryptosim_hdl::core_file::CoreFile;
use cryptosim_hdl::trial::{self, Limits, Outcome, Probe, Trial};
use cryptosim_hdl::{Bench, Compiler, Simulation, Wiring, guess};
use cryptosim_text::{require, respell};
use cryptosim_vectors::{Field, Hex, Parameters, Set, Vector};

use super::keep::Keep;
use super::project::Project;
use super::report::{Outside, Reach, Run, Setup, Smallest};
use super::sweep::Point;
use super::workshop::Workshop;
use super::{Listener, Request, Wave, assumed, domain, repeat};
use crate::staging::{Kind, StagedFile};
use crate::{Observer, Privacy, Result};

const USUAL_WAVE: &str = "cryptosim-failure.vcd";

/// It holds the outputs that are written once in a sweep.
pub(super) struct Runner<'a> {
    request: &'a Request,
    project: &'a Project,
    workshop: &'a Workshop,
    core_file: Option<&'a Path>,
    keep: Option<Keep>,
    wave: Option<StagedFile>,
    has_failed: bool,
}

impl<'a> Runner<'a> {
    /// Refuses an output that cannot be written, before any work is done.
    pub(super) fn new(
        request: &'a Request,
        project: &'a Project,
        workshop: &'a Workshop,
    ) -> Result<Self> {
        let outputs = &request.outputs;
        let core_file = outputs.write_core.as_deref();
        if let Some(path) = core_file {
            require!(
                !path.is_file(),
                Unusable,
                "write_core",
                "{} exists, and may hold your edits; use it with ‹core›, or choose another name",
                path.display()
            );
        }
        let keep =
            outputs.keep.as_deref().map(|path| Keep::create(path, outputs.force)).transpose()?;
        let wave = match &outputs.wave {
            Wave::At(path) => Some(StagedFile::create(path, Kind::Waveform, outputs.force)?),
            Wave::Usual | Wave::None => None,
        };
        Ok(Self { request, project, workshop, core_file, keep, wave, has_failed: false })
    }

    pub(super) fn run(&mut self, point: &Point, listener: &mut dyn Listener) -> Result<Run> {
        let Self { request, project, workshop, .. } = *self;
        let (running, sources) = (&request.running, project.sources(point)?);
        let compiler = Compiler::new(&sources, request.sources.simulator, &workshop.cache)?;
        if let Some(faster) = compiler.passed_over {
            let name = faster.name();
            listener.note(&format!(
                "{name} is faster, but refuses these sources; ‹sim› {name} shows why"
            ));
        }
        let (file, unconnected) = self.complete_file(&compiler, point, listener)?;
        let sizing = guess::sizing(&file, &compiler.interface)?;
        let mut plan = domain::plan(request, project, &file.domain, sizing, listener)?;
        let wiring = Wiring::new(&file, &compiler.interface, &plan.parameters, running.expect)?;
        if wiring.needs_odd_modulus() {
            plan.generator.keep_moduli_odd(&mut plan.parameters);
        }
        let (simulator, simulator_version) = (compiler.simulator, compiler.version().to_owned());
        let bench = Bench::new(compiler, wiring, plan.parameters.bits);
        let simulation = Simulation::new(&bench, &request.sources.plusargs)?;

        let mut notes = Vec::new();
        let mut note = |text: &str| {
            listener.note(text);
            notes.push(respell(text, request.spell));
        };
        let seeks_radix = sizing.r_bits.is_none() && plan.parameters.design.is_none();
        let probe = Probe { timeout: running.timeout, seeks_radix };
        let probed = probe.run(&simulation, &plan.parameters, &mut note)?;
        let radix = match probed.radix {
            Some(found) => Some(assumed::adopt_radix(&mut plan.parameters, found, &mut note)),
            None => bench
                .wiring()
                .depends_on_radix(project.op)
                .then(|| format!("2^{}", plan.parameters.r_bits)),
        };
        let setup = Setup {
            top: project.top.clone(),
            op: project.op,
            simulator,
            simulator_version,
            parameters: point.iter().map(|(name, value)| (name.clone(), value.into())).collect(),
            bits: plan.parameters.bits,
            r_bits: plan.parameters.r_bits,
            timeout: probed.pace.timeout,
            assumed: assumed::rows(bench.wiring(), &unconnected, &probed, &plan.parameters, radix),
        };
        listener.set_up(&setup);

        let set = plan.construct(listener)?;
        let trial = Trial::new(&simulation, set.parameters(), probed.pace, running.cycle_offset)?;
        if let Some(keep) = self.keep.take() {
            keep.write(&bench, &probed.pace, &trial, &set, listener)?;
        }
        let (count, limits) = (set.parameters().count, self.limits(probed.vector_time.is_none()));
        let forecast = |time| assumed::forecast(time, count, limits.jobs);
        let long =
            probed.vector_time.filter(|&it| running.time.is_none() && forecast(it).is_some());
        let mean = long.map(|full| trial.mean_time(&set, full)).transpose()?;
        mean.and_then(forecast).into_iter().for_each(|text| listener.note(&text));
        listener.begin("simulating", count);
        let outcome = trial.run(&set, limits, &mut |done| listener.advance(done));
        listener.end();
        let outcome = outcome?;
        let smallest = self.smallest(&trial, &outcome, point, set.parameters(), listener)?;
        Ok(report(outcome, &set, setup, smallest, notes))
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
            "cannot tell what drives {} of {}; say so in {place}",
            left.inputs.join(", "),
            self.project.top
        );
        require!(
            !left.may_signal,
            Missing,
            "core",
            "cannot tell whether {} says that the result is there; in a core file, which ‹write_core› starts, give [handshake] its `done`, or done = \"none\" for a fixed latency",
            left.outputs.join(" or ")
        );
        Wiring::check_keys(&file)?;
        Ok((file, left.outputs))
    }

    fn limits(&self, is_silent: bool) -> Limits {
        let running = &self.request.running;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Limits {
            jobs: running.jobs.unwrap_or(cores),
            time: running.time,
            fail_fast: running.fail_fast,
            is_one_batch: !self.request.own.cases.is_empty(),
            is_silent,
        }
    }

    fn smallest(
        &mut self,
        trial: &Trial<'_>,
        outcome: &Outcome,
        point: &Point,
        parameters: &Parameters,
        observer: &mut dyn Observer,
    ) -> Result<Option<Smallest>> {
        if outcome.all.passed || std::mem::replace(&mut self.has_failed, true) {
            return Ok(None);
        }
        let request = self.request;
        let shrinks = !request.running.no_shrink && request.own.cases.is_empty();
        let Some(found) = trial.smallest(outcome, shrinks)? else { return Ok(None) };
        let privacy = Privacy::of(parameters, false);
        let wave = match (&request.outputs.wave, self.wave.take()) {
            (Wave::At(path), Some(file)) => {
                Some((path.clone(), self.dump(trial, &found, file, privacy)?))
            }
            (Wave::Usual, _) => {
                let path = PathBuf::from(USUAL_WAVE);
                let dumped = StagedFile::create(&path, Kind::Waveform, false)
                    .and_then(|file| self.dump(trial, &found, file, privacy));
                // The verdict stands without it.
                let dumped =
                    dumped.map_err(|cause| observer.note(&format!("no waveform: {cause}")));
                dumped.ok().map(|cycles| (path, cycles))
            }
            (Wave::At(_) | Wave::None, _) => None,
        };
        let operands = |vector: &Vector| -> BTreeMap<Field, Hex> {
            trial.operands(vector).into_iter().map(|(field, value)| (field, Hex(value))).collect()
        };
        let (wave, wave_cycles) = wave.unzip();
        Ok(Some(Smallest {
            is_shrunk: found.is_shrunk,
            only_after: found.before.iter().map(operands).collect(),
            only_before: found.after.iter().map(operands).collect(),
            repeat: repeat::command(request, point, parameters, trial, &found),
            compare: wave
                .as_ref()
                .and_then(|it| repeat::comparison(request, parameters, &found, it)),
            wave,
            wave_cycles: wave_cycles.flatten(),
            failure: found.failure,
        }))
    }

    /// If the waveform has only the first cycles, gives their number.
    fn dump(
        &self,
        trial: &Trial<'_>,
        smallest: &trial::Smallest,
        file: StagedFile,
        privacy: Privacy,
    ) -> Result<Option<u64>> {
        let path = self.workshop.file(USUAL_WAVE);
        let cycles = trial.dump(smallest, &path)?;
        let copied = File::open(path).and_then(|mut dump| io::copy(&mut dump, &mut file.file()));
        copied.map_err(|cause| file.failure(cause))?;
        file.commit(privacy).map(|()| cycles)
    }
}

fn report(
    outcome: Outcome,
    set: &Set,
    setup: Setup,
    smallest: Option<Smallest>,
    notes: Vec<String>,
) -> Run {
    let Outcome { mut all, usual, failures, excludes, ran, census, unfit, cut, .. } = outcome;
    all.notes.extend(notes);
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
        coverage: Reach {
            planned: set.parameters().count,
            unfit,
            cut,
            counts: census.counts(set),
            corners: census.corners(set),
            algorithms: census.algorithms(set),
        },
        failures,
        ran,
    }
}
