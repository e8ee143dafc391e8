//! One simulator process on a list of vectors.

mod hearing;
mod pace;
mod report;

use std::collections::BTreeSet;
use std::io::{BufWriter, Seek, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use cryptosim_text::require;
use cryptosim_vectors::Vector;

use self::hearing::{Ending, Hearing};
pub use self::pace::Pace;
pub(crate) use self::report::Timed;
use crate::error::{Error, Result, at};
use crate::simulator::{Build, Clock, Launch};
use crate::sources::{Language, is_identifier};
use crate::tool::Running;
use crate::{Bench, Executable, PowerUp, Simulator};

/// A state that turned up at seed s is sought among this many times s seeds, and s counts up to a limit.
const SEEDS_PER_SEED: u32 = 16;
const MOST_SEEDS: u32 = 256;

/// It is shown the replies so far after each one, and now and then between. `false` ends the run.
pub(crate) type Proceed<'a> = &'a mut dyn FnMut(&[Timed]) -> bool;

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

/// What one process is given.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    /// The inputs hold this until the first vector, as a core may check them on every clock.
    pub(crate) idle: &'a Vector,
    pub(crate) vectors: &'a [Vector],
    pub(crate) pace: &'a Pace,
}

/// A bench that has been built.
pub struct Simulation<'a> {
    pub(crate) bench: Bench<'a>,
    executable: Executable,
    options: Options<'a>,
    has_lost_states: AtomicBool,
}

impl<'a> Simulation<'a> {
    /// Builds the `bench`, unless the cache has it.
    pub fn new(bench: Bench<'a>, options: Options<'a>) -> Result<Self> {
        for plusarg in options.plusargs {
            let name = plusarg.split('=').next().unwrap_or(plusarg);
            require!(
                is_identifier(name)
                    && !pace::SETTINGS.contains(&name)
                    && bench.compiler.sources.language == Language::Verilog,
                Unusable,
                "plusarg",
                "‹plusarg› {plusarg:?} must be NAME or NAME=VALUE for a Verilog core, and not one of the bench's own"
            );
        }
        Ok(Self {
            executable: build(&bench, false)?,
            bench,
            options,
            has_lost_states: false.into(),
        })
    }

    /// What was built.
    pub fn bench(&self) -> &Bench<'a> {
        &self.bench
    }

    pub(crate) fn simulator(&self) -> Simulator {
        self.bench.compiler.simulator
    }

    /// Whether its core has anything that a power-up state would set.
    pub(crate) fn has_states(&self) -> bool {
        self.executable.has_states()
    }

    /// The replies to the vectors, as far as `proceed` lets the run go.
    pub(crate) fn run(&self, job: Job<'_>, proceed: Proceed<'_>) -> Result<Vec<Timed>> {
        let mut from = |state| {
            let launch = || self.executable.launch(&self.bench.compiler, state);
            self.run_with(&launch, job, 1, None, proceed)
        };
        let is_filled =
            self.simulator() == Simulator::Ghdl && job.pace.power_up != PowerUp::Unknown;
        match from(job.pace.power_up) {
            // VHDL stops at an index out of range, where the hardware would just wait for its reset.
            Err(Error::Ended { place, .. }) if is_filled && place == hearing::BEFORE_RESET => {
                self.has_lost_states.store(true, Relaxed);
                from(PowerUp::Unknown)
            }
            replies => replies,
        }
    }

    /// Whether a run has had to start from unknown bits, as the simulator stopped on the state in their place.
    pub fn has_lost_states(&self) -> bool {
        self.has_lost_states.load(Relaxed)
    }

    /// The reply to a single vector after powering up from each of `seeds`, likewise.
    pub(crate) fn run_lives(
        &self,
        job: Job<'_>,
        seeds: Range<u32>,
        proceed: Proceed<'_>,
    ) -> Result<Vec<Timed>> {
        if self.simulator() == Simulator::Verilator {
            let launch = || Ok(self.executable.launch_lives(seeds.clone()));
            return self.run_with(&launch, job, seeds.len(), None, proceed);
        }
        let mut replies = Vec::new();
        for seed in seeds {
            let pace = Pace { power_up: PowerUp::Random(seed), ..*job.pace };
            let reply = self.run(Job { pace: &pace, ..job }, &mut |_| proceed(&replies))?;
            let has_answered = !reply.is_empty();
            replies.extend(reply);
            if !has_answered || !proceed(&replies) {
                break;
            }
        }
        Ok(replies)
    }

    /// Refuses a VHDL core with a check that failed before reset ended, and has not been made since. A
    /// process runs only when its signals change, so such a check still fails.
    pub(crate) fn refuse_standing_complaints(&self, job: Job<'_>) -> Result<()> {
        if self.simulator() == Simulator::Ghdl {
            let launch = || self.executable.launch_traced(&self.bench.compiler);
            let pace = &Pace { is_traced: true, ..*job.pace };
            self.run_with(&launch, Job { vectors: &[], pace, ..job }, 1, None, &mut |_| true)?;
        }
        Ok(())
    }

    /// Writes all signals of a run to the VCD file at `path`, and says whether a vector timed out.
    /// `has_failure` tells the replies that the waveform is to explain.
    pub(crate) fn dump(
        &self,
        job: Job<'_>,
        path: &Path,
        has_failure: &dyn Fn(&[Timed]) -> bool,
    ) -> Result<bool> {
        let is_verilator = self.simulator() == Simulator::Verilator;
        let traced = build(&self.bench, is_verilator)?;
        let run = |state, wave| {
            let launch = || traced.launch(&self.bench.compiler, state);
            self.run_with(&launch, job, 1, wave, &mut |_| true)
        };
        let mut replies = run(job.pace.power_up, Some(path))?;
        // A traced model has more variables, so a seed may give it another state. One as rare is sought.
        if let (PowerUp::Random(seed), true) =
            (job.pace.power_up, is_verilator && !has_failure(&replies))
        {
            for state in (1..=SEEDS_PER_SEED * seed.min(MOST_SEEDS)).map(PowerUp::Random) {
                if has_failure(&run(state, None)?) {
                    replies = run(state, Some(path))?;
                    break;
                }
            }
        }
        Ok(replies.iter().any(|it| it.reply.is_hung() && it.reply.unknown_pin.is_none()))
    }

    fn run_with(
        &self,
        launch: &dyn Fn() -> Result<Launch>,
        job: Job<'_>,
        lives: usize,
        wave: Option<&Path>,
        proceed: Proceed<'_>,
    ) -> Result<Vec<Timed>> {
        let (data, mut sought) = (&self.bench.compiler.data, BTreeSet::new());
        let settings = job.pace.settings(self.bench.wiring.style, Some(job.vectors.len()));
        let settings: Vec<_> = settings.iter().map(|it| (it.name, it.value)).collect();
        loop {
            let Launch { mut command, file: _kept_until_the_end, heading } = launch()?;
            command.args(self.executable.arguments(&settings, wave));
            command.args(self.options.plusargs.iter().map(|plusarg| format!("+{plusarg}")));
            data.run_beside(&mut command);
            let running = Running::start(command, self.input(&heading, job, lives)?.into())?;
            match Hearing::new(self, job, lives, running).hear(proceed)? {
                Ending::Replies(replies) => return Ok(replies),
                Ending::MissingFile(name) => data.supply(&name, &mut sought)?,
            }
        }
    }

    /// The bench's standard input, in a file that has no name.
    fn input(&self, heading: &str, job: Job<'_>, lives: usize) -> Result<std::fs::File> {
        let lines =
            [job.idle].into_iter().chain(job.vectors).map(|it| self.bench.operands_line(it));
        let life = lines.collect::<Result<String>>()?;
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

fn build(bench: &Bench<'_>, has_waves: bool) -> Result<Executable> {
    let source = bench.source(&Pace::default());
    bench.compiler.build(&Build { bench: Some(&source), clock: Clock::Driven, has_waves })
}
