//! A core as gates in the bench of its test, for the commands that run it thousands of times.

use std::sync::mpsc::{RecvTimeoutError, channel};

use clap::ValueEnum;
use cryptosim_bench::Language;
use cryptosim_gates::{Glance, Harness, Project as Elaboration};
use cryptosim_text::{refuse, require};
use cryptosim_tool::TICK;
use cryptosim_trial::Runner;
use serde::Serialize;

use super::assumed::{LONG_RUN, roughly};
use super::build::Builder;
use super::probing::Acquainted;
use super::project::Project;
use super::workshop::Workshop;
use super::{Request, Setup, sweep};
use crate::job::KeyOp;
use crate::rtl::{CORE_FILE, SizedTwin};
use crate::vectors::Plan;
use crate::{Observer, Privacy, Result};

/// The K of a twin. Its gates have the same faults at this size as at any, and its cycles grow with the cube.
pub(crate) const TWIN_BITS: usize = 128;

/// The flags of `test` that mean nothing for gates. A script may still give them.
const IDLE_FLAGS: &str = "partial allow_metavalues fail_fast no_shrink no_wave time exhaustive rounds power_ups keep junit";

/// What a command on gates ran.
#[derive(Clone, Serialize)]
pub struct Subject {
    /// As `test` found it.
    #[serde(flatten)]
    pub setup: Setup,
    /// The Yosys that elaborated it.
    pub elaborated_by: String,
    /// Its gates that an output depends on. Each has up to three inputs.
    pub gates: usize,
    /// Likewise the bits of its registers.
    pub register_bits: usize,
    /// And those of its memories that are written.
    pub memory_bits: usize,
}

/// A core whose gates have given the right answers to its first vectors.
pub struct Rig<'a> {
    /// The gates in their bench.
    pub harness: &'a Harness<'a>,
    /// The set of its test.
    pub plan: Plan,
    /// What it is.
    pub subject: Subject,
    /// That of its vectors.
    pub privacy: Privacy,
    threads: rayon::ThreadPool,
}

/// A flag of `test` as a command on gates has it: hidden if it is idle or among the `unused` ones.
pub(crate) fn shown(arg: clap::Arg, unused: &str) -> clap::Arg {
    match arg.get_id().as_str() {
        id if [IDLE_FLAGS, unused].iter().flat_map(|it| it.split_whitespace()).any(|it| it == id) => arg.hide(true),
        "jobs" => arg.help("Threads [default: one for each core]"),
        "parameters" => arg.help("Set a parameter"),
        "simulator" => arg.help("The simulator that finds the core's pace, and that the gates must agree with [default: the fastest]"),
        _ => arg,
    }
}

/// Refuses each of these flags that is given, and those that no command on gates can obey.
pub(crate) fn refuse_flags(
    request: &Request,
    command: &str,
    own: &[(&'static str, bool)],
) -> Result<()> {
    let Request { running, outputs, .. } = request;
    let shared = [
        ("time", running.time.is_some()),
        ("exhaustive", running.exhaustive),
        ("rounds", running.rounds.is_some()),
        ("power_up", !running.power_ups.is_empty()),
        ("keep", outputs.keep.is_some()),
        ("junit", outputs.junit.is_some()),
    ];
    match shared.iter().chain(own).find(|it| it.1) {
        Some(&(flag, _)) => {
            Err(refuse!(Inapplicable, flag, "‹{flag}› does not apply to {command}; leave it out")
                .into())
        }
        None => Ok(()),
    }
}

/// `request` with the twin of its design as its core, if it names no other.
fn with_twin(
    request: &Request,
    workshop: &Workshop,
    observer: &mut dyn Observer,
) -> Result<Request> {
    let mut request = request.clone();
    let design = &mut request.core.design;
    if request.sources.is_empty() && design.arch.is_some() {
        design.bits = design.bits.or((!design.is_ecc() && !design.is_pka()).then_some(TWIN_BITS));
        let op = request.op.filter(|_| design.is_pka()).map(|op| {
            let other = |_| refuse!(Inapplicable, "op", "the signature engine has no {op}");
            KeyOp::from_str(&op.to_string(), true).map_err(other)
        });
        let choice = design.required_choice(observer)?;
        let twin = SizedTwin::of(
            design,
            choice,
            op.transpose()?,
            request.set.hash,
            request.set.exponent_bits,
        )?;
        if design.is_pka() {
            request.op = Some(twin.op);
        }
        // Its cycles have the precomputation in them, which those of the design's vectors leave out.
        if design.is_ecc() {
            (design.arch, design.parameters) = Default::default();
        }
        request.sources.core_file =
            Some(workshop.cache.sources(&[twin.sources, twin.for_test].concat())?.join(CORE_FILE));
    }
    Ok(request)
}

/// Builds the core of `request` for a simulator and as gates, and gives what `work` makes of it.
pub fn open<T>(
    request: &Request,
    observer: &mut dyn Observer,
    work: impl FnOnce(Rig<'_>, &mut dyn Observer) -> Result<T>,
) -> Result<T> {
    request.check()?;
    let sweep = sweep::points(&request.sources.parameters)?;
    require!(
        sweep.len() == 1,
        Inapplicable,
        "param",
        "only `test` sweeps; give each ‹param› one value"
    );
    let workshop = Workshop::open(observer)?;
    let request = &with_twin(request, &workshop, observer)?;
    let project = Project::read(request, observer)?;
    let built = Builder::new(request, &project, &workshop.cache)?.build(&sweep[0], observer)?;
    let (compiler, bench) = (&built.simulation.compiler, built.simulation.bench());
    require!(
        compiler.core().language == Language::Verilog,
        Inapplicable,
        "core",
        "Yosys reads no VHDL; write the core as Verilog with `ghdl --synth --out=verilog`, and give that"
    );
    observer.begin("elaborating", 1);
    let netlist = Elaboration {
        files: &compiler.sources.files,
        folders: &compiler.sources.folders,
        defines: &compiler.sources.defines,
        is_old_verilog: compiler.is_old_verilog,
        shell: &bench.shell(compiler.core()),
        scratch: &workshop.file(""),
    }
    .elaborate();
    observer.end();
    let netlist = &netlist?;
    let Acquainted { trial, plan, probed, setup, .. } =
        built.probe(request, &project, &sweep[0], observer)?;
    require!(
        probed.vector_time.is_some(),
        Unusable,
        "core",
        "{} answers no vector; `cryptosim test` shows why",
        project.top
    );

    let [register_bits, memory_bits] = netlist.state_bits();
    let subject = Subject {
        setup,
        elaborated_by: netlist.origin.clone(),
        gates: netlist.gates(),
        register_bits,
        memory_bits,
    };
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(request.running.jobs.unwrap_or(0)).build();
    let threads = threads.map_err(|cause| refuse!(OutOfRange, "jobs", "{cause}; lower ‹jobs›"))?;
    let harness = &Harness::new(netlist, &trial)?;
    let rig = Rig { harness, plan, subject, privacy: built.privacy, threads };
    rig.watch(observer, "‹param›, or ‹bits›,", || {
        harness.progress.begin("checking the gates", trial.pace().usual);
        harness.progress.expect(trial.pace().usual, trial.pace().usual);
        harness.agree()
    })?;
    work(rig, observer)
}

impl Rig<'_> {
    /// Refuses a user's own secret, for a command whose every output would give it away.
    pub(crate) fn refuse_secrets(&self, command: &str) -> Result<()> {
        require!(
            self.privacy == Privacy::Public,
            Inapplicable,
            "key",
            "{command} takes no secret of yours, and draws its own from ‹seed›; leave out the private key, exponent or scalar"
        );
        Ok(())
    }

    /// Does `work` on the rig's threads, and shows its progress. A long stage gets a forecast, which says that
    /// this `cure` cuts it.
    pub(crate) fn watch<T: Send>(
        &self,
        observer: &mut dyn Observer,
        cure: &str,
        work: impl FnOnce() -> T + Send,
    ) -> T {
        let (sender, outcome) = channel();
        let (mut shown, mut is_told) = (None, false);
        let outcome = self.threads.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work())));
            loop {
                match outcome.recv_timeout(TICK) {
                    Err(RecvTimeoutError::Timeout) => {}
                    over => return over,
                }
                let Some(Glance { label, items: [done, all], left }) =
                    self.harness.progress.glance()
                else {
                    continue;
                };
                if shown.replace(label) != Some(label) {
                    observer.begin(label, all);
                    is_told = false;
                }
                observer.advance(done);
                if let Some(left) = left.filter(|&it| it > LONG_RUN && !is_told) {
                    observer.note(&format!(
                        "{label} will take about {} more; {cure} cuts that",
                        roughly(left.as_secs_f64())
                    ));
                    is_told = true;
                }
            }
        });
        observer.end();
        outcome.expect("a scope passes on the panic of its work")
    }
}
