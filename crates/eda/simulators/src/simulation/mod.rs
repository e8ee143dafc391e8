//! One simulator process on a list of vectors.

mod hearing;
mod skimming;

use std::collections::BTreeSet;
use std::io::{BufWriter, Seek, Write};
use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use cryptosim_bench::{Bench, Language, Manner, Pace, PowerUp, Timed, is_identifier};
use cryptosim_text::require;
use cryptosim_tool::Running;
use cryptosim_trial::{self as trial, Proceed, Runner, Session, Slowness};

use self::hearing::{Ending, Hearing};
use crate::compiler::{Build, Clock, Progress};
use crate::error::{Error, Result, at};
use crate::executable::Launch;
use crate::{Compiler, Executable, Simulator, verilator};

/// A state that turned up at seed s is sought among this many times s seeds, and s counts up to a limit.
const SEEDS_PER_SEED: u32 = 16;
const MOST_SEEDS: u32 = 256;

/// What holds for every process of a simulation.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// For a Verilog core, without the `+`.
    pub plusargs: &'a [String],
    /// Whether VHDL's arithmetic may be given unknown bits after reset.
    pub allows_metavalues: bool,
    /// Whether errors leave out the operands, and whatever the core printed.
    pub hides_secrets: bool,
}

/// A bench that has been built.
pub struct Simulation<'a> {
    /// What accepted the sources.
    pub compiler: Compiler<'a>,
    bench: Bench,
    executable: Executable,
    options: Options<'a>,
    has_lost_states: AtomicBool,
}

impl<'a> Simulation<'a> {
    /// Builds the `bench`, unless the cache has it.
    pub fn new(
        compiler: Compiler<'a>,
        bench: Bench,
        options: Options<'a>,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let settings = bench.settings(&Pace::default(), None);
        for plusarg in options.plusargs {
            let name = plusarg.split('=').next().unwrap_or(plusarg);
            require!(
                is_identifier(name)
                    && settings.iter().map(|it| it.name).chain(["wave"]).all(|own| own != name)
                    && compiler.core().language == Language::Verilog,
                Unusable,
                "plusarg",
                "‹plusarg› {plusarg:?} must be NAME or NAME=VALUE for a Verilog core, and not one of the bench's own"
            );
        }
        let executable = build(&compiler, &bench, false, progress)?;
        Ok(Self { compiler, bench, executable, options, has_lost_states: false.into() })
    }

    /// Whether a run has had to start from unknown bits, as the simulator stopped on the state in their place.
    pub fn has_lost_states(&self) -> bool {
        self.has_lost_states.load(Relaxed)
    }

    fn run_with(
        &self,
        launch: &dyn Fn() -> Result<Launch>,
        session: Session<'_>,
        lives: usize,
        wave: Option<&Path>,
        proceed: Proceed<'_>,
    ) -> Result<Vec<Timed>> {
        let (data, mut sought) = (&self.compiler.data, BTreeSet::new());
        loop {
            let Launch { mut command, file: _kept_until_the_end, heading, is_traced } = launch()?;
            self.configure(&mut command, session.pace, session.vectors.len(), wave);
            let running = Running::start(command, self.input(&heading, session, lives)?.into())?;
            match Hearing::new(self, session, lives, is_traced, running).hear(proceed)? {
                Ending::Replies(replies) => return Ok(replies),
                Ending::MissingFile(name) => data.supply(&name, &mut sought)?,
            }
        }
    }

    /// Makes `command` run so many `jobs` at this `pace`.
    fn configure(&self, command: &mut Command, pace: &Pace, jobs: usize, wave: Option<&Path>) {
        command.args(self.executable.arguments(&self.bench.settings(pace, Some(jobs)), wave));
        command.args(self.options.plusargs.iter().map(|plusarg| format!("+{plusarg}")));
        self.compiler.data.run_beside(command);
    }

    /// The bench's standard input, in a file that has no name.
    fn input(&self, heading: &str, session: Session<'_>, lives: usize) -> Result<std::fs::File> {
        let manners = session.manners.iter().copied().chain(std::iter::repeat(Manner::default()));
        let jobs = session.vectors.iter().zip(manners);
        let jobs = jobs.map(|(vector, manner)| self.bench.job_lines(vector, manner, session.idle));
        let life = [self.bench.idle_line(session.idle)]
            .into_iter()
            .chain(jobs)
            .collect::<Result<String, _>>()?;
        let write = || {
            let mut input = BufWriter::new(tempfile::tempfile()?);
            input.write_all(heading.as_bytes())?;
            (0..lives).try_for_each(|_| input.write_all(life.as_bytes()))?;
            input.rewind()?;
            Ok(input.into_inner()?)
        };
        write().map_err(at(&std::env::temp_dir()))
    }
}

fn build(
    compiler: &Compiler<'_>,
    bench: &Bench,
    has_waves: bool,
    progress: Progress<'_>,
) -> Result<Executable> {
    let source = bench.source(compiler.core(), &Pace::default());
    compiler.build(&Build { bench: Some(&source), clock: Clock::Driven, has_waves }, progress)
}

impl Runner for Simulation<'_> {
    fn bench(&self) -> &Bench {
        &self.bench
    }

    /// Only Verilator has many lives in one process.
    fn slowness(&self) -> Slowness {
        match self.compiler.simulator {
            Simulator::Verilator => Slowness { clock: 1, life: 1 },
            Simulator::Icarus => Slowness { clock: 64, life: 16 },
            Simulator::Ghdl => Slowness { clock: 64, life: 64 },
        }
    }

    fn power_ups(&self, number: usize) -> Vec<PowerUp> {
        let has_four_states = self.compiler.simulator != Simulator::Verilator;
        let filled = [PowerUp::numbered(number), PowerUp::Zeros, PowerUp::Ones];
        let filled = filled.into_iter().filter(|_| self.executable.has_states());
        has_four_states.then_some(PowerUp::Unknown).into_iter().chain(filled).collect()
    }

    fn run(&self, session: Session<'_>, proceed: Proceed<'_>) -> trial::Result<Vec<Timed>> {
        let mut from = |state| {
            let launch = || self.executable.launch(&self.compiler, state);
            self.run_with(&launch, session, 1, None, proceed)
        };
        let state = session.pace.power_up;
        let is_filled = self.compiler.simulator == Simulator::Ghdl && state != PowerUp::Unknown;
        Ok(match from(state) {
            // VHDL stops at an index out of range, where the hardware would just wait for its reset.
            Err(Error::Ended(at)) if is_filled && at.place == hearing::BEFORE_RESET => {
                self.has_lost_states.store(true, Relaxed);
                from(PowerUp::Unknown)
            }
            replies => replies,
        }?)
    }

    fn skim(
        &self,
        session: Session<'_>,
        jobs: &[u8],
        count: usize,
    ) -> trial::Result<Vec<Option<u64>>> {
        Ok(self.skim_jobs(session, jobs, count)?)
    }

    fn run_lives(
        &self,
        session: Session<'_>,
        seeds: Range<u32>,
        proceed: Proceed<'_>,
    ) -> trial::Result<Vec<Timed>> {
        if self.compiler.simulator == Simulator::Verilator {
            let launch = || {
                let mut command = self.executable.command();
                command.args(verilator::lives(seeds.clone()));
                Ok(command.into())
            };
            return Ok(self.run_with(&launch, session, seeds.len(), None, proceed)?);
        }
        let mut replies = Vec::new();
        for seed in seeds {
            let pace = &Pace { power_up: PowerUp::Random(seed), ..*session.pace };
            let reply = self.run(Session { pace, ..session }, &mut |_| proceed(&replies))?;
            let has_answered = !reply.is_empty();
            replies.extend(reply);
            if !has_answered || !proceed(&replies) {
                break;
            }
        }
        Ok(replies)
    }

    /// A VHDL process runs only when its signals change, so a check that has not been made again still fails.
    fn refuse_standing_complaints(&self, session: Session<'_>) -> trial::Result<()> {
        if self.compiler.simulator == Simulator::Ghdl {
            let launch = || self.executable.launch_traced(&self.compiler);
            self.run_with(&launch, Session { vectors: &[], ..session }, 1, None, &mut |_| true)?;
        }
        Ok(())
    }

    fn dump(
        &self,
        session: Session<'_>,
        path: &Path,
        has_failure: &dyn Fn(&[Timed]) -> bool,
    ) -> trial::Result<Vec<Timed>> {
        let is_verilator = self.compiler.simulator == Simulator::Verilator;
        let traced = build(&self.compiler, &self.bench, is_verilator, &mut |_, _| {})?;
        let run = |state, wave| {
            let launch = || traced.launch(&self.compiler, state);
            self.run_with(&launch, session, 1, wave, &mut |_| true)
        };
        let replies = run(session.pace.power_up, Some(path))?;
        // A traced model has more variables, so a seed may give it another state. One as rare is sought.
        if let PowerUp::Random(seed) = session.pace.power_up
            && is_verilator
            && !has_failure(&replies)
        {
            for state in (1..=SEEDS_PER_SEED * seed.min(MOST_SEEDS)).map(PowerUp::Random) {
                if has_failure(&run(state, None)?) {
                    return Ok(run(state, Some(path))?);
                }
            }
        }
        Ok(replies)
    }

    fn is_interrupted(&self) -> bool {
        cryptosim_tool::is_interrupted()
    }
}
