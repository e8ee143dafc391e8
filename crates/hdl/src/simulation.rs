//! One simulator process on a list of vectors.

use std::collections::VecDeque;
use std::io::{BufWriter, Seek, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use cryptosim_text::require;
use cryptosim_vectors::check::Reply;
use cryptosim_vectors::{Field, Vector};
use serde::Serialize;

use crate::error::{Error, Result, at};
use crate::simulator::{Build, Clock, Fill};
use crate::sources::{Language, is_identifier};
use crate::tool::{Heard, Running};
use crate::wiring::Style;
use crate::{Bench, Executable, Simulator};

/// What a bench puts before each of its reports. A core may have left its own line unfinished.
const MARK: &str = "cryptosim: ";

/// A bench reports at least once in as many clocks as the vector has taken so far. It has stalled if
/// it is silent for this long, and four times as long as the vector had taken.
const LEAST_SILENCE: Duration = Duration::from_secs(15);

/// How often a caller is asked whether to go on.
const TICK: Duration = Duration::from_millis(100);

/// Vectors that take no longer are all run under every filling of unknown bits.
const QUICK_CLOCKS: u64 = 2000;

const LAST_WORDS: usize = 8;
const LONGEST_WORDS: usize = 400;

/// What a bench is told when it starts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    /// The clocks after which a vector counts as hung.
    pub timeout: u64,
    pub(crate) hold: bool,
    pub(crate) latency: u64,
    pub(crate) interval: u64,
    /// Whether each vector is kept apart from the others.
    pub(crate) alone: bool,
    pub(crate) is_live: bool,
}

#[derive(Serialize)]
pub(crate) struct Setting {
    name: &'static str,
    value: u64,
    meaning: &'static str,
}

impl Pace {
    pub(crate) fn settings(&self, style: Style) -> Vec<Setting> {
        let setting = |name, value, meaning| Setting { name, value, meaning };
        let mut settings = vec![
            setting("timeout", self.timeout, "the clocks after which a vector counts as hung"),
            setting("live", self.is_live.into(), "1: cryptosim feeds and judges the vectors"),
        ];
        if let Style::Pipeline { .. } = style {
            let interval =
                if self.alone { self.interval.max(self.latency + 1) } else { self.interval };
            settings.push(setting(
                "latency",
                self.latency,
                "the clocks from the inputs to the outputs",
            ));
            settings.push(setting("interval", interval, "the clocks from one vector to the next"));
        } else {
            settings.push(setting(
                "alone",
                self.alone.into(),
                "1: reset the core after each vector",
            ));
        }
        if style == Style::PulseOrHold {
            settings.push(setting("hold", self.hold.into(), "1: keep start up until done"));
        }
        settings
    }
}

/// A reply, and the clocks that its vector took with all loading and unloading.
#[derive(Clone, Debug)]
pub(crate) struct Timed {
    pub(crate) reply: Reply,
    pub(crate) clocks: u64,
}

/// It is shown the replies so far after each one, and now and then between. `false` ends the run.
pub(crate) type Proceed<'a> = &'a mut dyn FnMut(&[Timed]) -> bool;

/// A bench that has been built.
pub struct Simulation<'a> {
    pub(crate) bench: &'a Bench<'a>,
    executable: Executable,
    plusargs: &'a [String],
}

impl<'a> Simulation<'a> {
    /// Builds the `bench`, unless the cache has it. A Verilog core may be given `plusargs`.
    pub fn new(bench: &'a Bench<'a>, plusargs: &'a [String]) -> Result<Self> {
        for plusarg in plusargs {
            let name = plusarg.split('=').next().unwrap_or(plusarg);
            let is_taken =
                ["timeout", "live", "alone", "hold", "latency", "interval", "wave"].contains(&name);
            require!(
                is_identifier(name)
                    && !is_taken
                    && bench.compiler.sources.language == Language::Verilog,
                Unusable,
                "plusarg",
                "‹plusarg› {plusarg:?} must be NAME or NAME=VALUE for a Verilog core, and not one of the bench's own"
            );
        }
        Self::build(bench, plusargs, false)
    }

    fn build(bench: &'a Bench<'a>, plusargs: &'a [String], has_waves: bool) -> Result<Self> {
        let source = bench.source(&Pace::default());
        let has_waves = has_waves && bench.compiler.simulator == Simulator::Verilator;
        let build = Build { bench: Some(&source), clock: Clock::Driven, has_waves };
        Ok(Self { bench, executable: bench.compiler.build(&build)?, plusargs })
    }

    /// The replies to `vectors`, as far as `proceed` lets the run go.
    pub(crate) fn run(
        &self,
        vectors: &[Vector],
        pace: &Pace,
        proceed: Proceed<'_>,
    ) -> Result<Vec<Timed>> {
        self.run_with(vectors, pace, Fill::Random, None, proceed)
    }

    /// The same, but the first `depth` replies, or all if they are quick, show a digit as x if it depends on how a two-state
    /// simulator fills unknown bits.
    pub(crate) fn run_for_unknowns(
        &self,
        vectors: &[Vector],
        depth: usize,
        pace: &Pace,
        proceed: Proceed<'_>,
    ) -> Result<Vec<Timed>> {
        let mut replies = self.run(vectors, pace, proceed)?;
        let is_quick = replies.iter().all(|it| it.clocks <= QUICK_CLOCKS);
        let depth = if is_quick { replies.len() } else { depth.min(replies.len()) };
        if self.bench.compiler.simulator != Simulator::Verilator || depth == 0 {
            return Ok(replies);
        }
        for fill in [Fill::Zeros, Fill::Ones] {
            let others =
                self.run_with(vectors, pace, fill, None, &mut |so_far| so_far.len() < depth)?;
            replies
                .iter_mut()
                .zip(others)
                .for_each(|(own, other)| merge(&mut own.reply, other.reply));
        }
        Ok(replies)
    }

    /// Writes all signals of a run to the VCD file at `path`, and says whether a vector timed out.
    pub(crate) fn dump(&self, vectors: &[Vector], pace: &Pace, path: &Path) -> Result<bool> {
        let traced = Self::build(self.bench, self.plusargs, true)?;
        let replies = traced.run_with(vectors, pace, Fill::Random, Some(path), &mut |_| true)?;
        Ok(replies.iter().any(|it| it.reply.is_hung()))
    }

    fn start(
        &self,
        vectors: &[Vector],
        pace: &Pace,
        fill: Fill,
        wave: Option<&Path>,
    ) -> Result<Running> {
        let folder = std::env::temp_dir();
        let mut input = BufWriter::new(tempfile::tempfile().map_err(at(&folder))?);
        for vector in vectors {
            input.write_all(self.bench.operands_line(vector)?.as_bytes()).map_err(at(&folder))?;
        }
        let input = input.rewind().and_then(|()| Ok(input.into_inner()?)).map_err(at(&folder))?;
        let settings = Pace { is_live: true, ..*pace }.settings(self.bench.wiring.style);
        let settings: Vec<_> = settings.iter().map(|it| (it.name, it.value)).collect();
        let mut command = self.executable.command_with(&settings, fill, wave);
        command.args(self.plusargs.iter().map(|plusarg| format!("+{plusarg}")));
        Running::start(command, input.into())
    }

    fn run_with(
        &self,
        vectors: &[Vector],
        pace: &Pace,
        fill: Fill,
        wave: Option<&Path>,
        proceed: Proceed<'_>,
    ) -> Result<Vec<Timed>> {
        let running = self.start(vectors, pace, fill, wave)?;
        let (mut replies, mut last_words, mut has_ended) = (Vec::new(), VecDeque::new(), false);
        let (mut began, mut heard) = (Instant::now(), Instant::now());
        let place = |replies: &[Timed]| place(vectors.get(replies.len()).or(vectors.last()));
        loop {
            match running.listen(TICK) {
                Heard::Silence => {}
                Heard::End if has_ended && replies.len() == vectors.len() => return Ok(replies),
                Heard::End => return Err(ended(place(&replies), &last_words)),
                Heard::Line(line) => match line.rsplit_once(MARK).map(|(_, report)| report) {
                    Some("busy") => heard = Instant::now(),
                    Some("end") => has_ended = true,
                    report => match report.and_then(|report| self.timed(report, pace)) {
                        Some(timed) => {
                            replies.push(timed);
                            (began, heard) = (Instant::now(), Instant::now());
                        }
                        None => {
                            last_words.drain(..usize::from(last_words.len() == LAST_WORDS));
                            last_words.push_back(format!("{line:.LONGEST_WORDS$}"));
                            // Icarus goes on after $error, where the others stop.
                            if line.starts_with("ERROR: ") && line.contains("v:") {
                                return Err(ended(place(&replies), &last_words));
                            }
                        }
                    },
                },
            }
            if replies.len() > vectors.len() {
                let said = "\nthe core prints lines that pass for the bench's own".to_owned();
                return Err(Error::Ended { place: place(&replies), said });
            }
            if !proceed(&replies) {
                return Ok(replies);
            }
            if heard.elapsed() > LEAST_SILENCE + 4 * (heard - began) {
                return Err(Error::Stalled {
                    place: place(&replies),
                    seconds: heard.elapsed().as_secs(),
                });
            }
        }
    }

    fn timed(&self, report: &str, pace: &Pace) -> Option<Timed> {
        let outputs = &self.bench.wiring.program.given;
        match report.split(' ').collect::<Vec<_>>()[..] {
            ["hung"] => {
                let is_pipeline = !self.bench.wiring.can_hang();
                let cycles = if is_pipeline { pace.latency } else { pace.timeout };
                Some(Timed { reply: Reply { digits: [].into(), cycles }, clocks: cycles })
            }
            ["answer", ref values @ .., "cycles", cycles, "clocks", clocks]
                if values.len() == outputs.len() =>
            {
                let digits =
                    outputs.keys().zip(values).map(|(&it, digits)| (it, digits.to_lowercase()));
                let reply = Reply { digits: digits.collect(), cycles: cycles.parse().ok()? };
                Some(Timed { reply, clocks: clocks.parse().ok()? })
            }
            _ => None,
        }
    }
}

fn ended(place: String, last_words: &VecDeque<String>) -> Error {
    Error::Ended { place, said: last_words.iter().map(|line| format!("\n{line}")).collect() }
}

/// The vector in hand, for a message.
fn place(vector: Option<&Vector>) -> String {
    let Some(Vector { values, .. }) = vector else { return "with no vector".to_owned() };
    let shown = [
        Field::Modulus,
        Field::A,
        Field::B,
        Field::Base,
        Field::Exponent,
        Field::Scalar,
        Field::X,
        Field::U,
    ];
    let shown = shown.iter().filter_map(|field| {
        let digits = format!("{:#x}", values.get(field)?);
        Some(if digits.len() > 66 {
            format!("{field} {digits:.34}...")
        } else {
            format!("{field} {digits}")
        })
    });
    format!("on {}", shown.collect::<Vec<_>>().join(", "))
}

/// A hang under any fill is a hang, and a digit that differs is unknown.
fn merge(reply: &mut Reply, other: Reply) {
    if other.is_hung() {
        *reply = other;
        return;
    }
    for (own, other) in reply.digits.values_mut().zip(other.digits.values()) {
        *own = own.chars().zip(other.chars()).map(|(a, b)| if a == b { a } else { 'x' }).collect();
    }
}
