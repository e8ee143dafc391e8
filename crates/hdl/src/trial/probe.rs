//! A few ordinary vectors, which show how a core must be driven and how long it takes.

use std::time::{Duration, Instant};

use cryptosim_reference::montgomery::power_of_two;
use cryptosim_text::numbers::grouped;
use cryptosim_text::refuse;
use cryptosim_vectors::op::{self, Structure};
use cryptosim_vectors::{Extent, Field, Generator, OUT_OF_DOMAIN, Op, Parameters, Set, Vector};

use super::Trial;
use super::radix::FoundRadix;
use crate::error::Result;
use crate::simulation::Timed;
use crate::wiring::Style;
use crate::wiring::program::Quantity;
use crate::{MOST_CYCLES, Pace, Simulation};

const PROBES: u64 = 8;

/// More probes are run only while they have taken less than this.
const BRIEF: Duration = Duration::from_millis(500);

/// A vector may take this many times the clocks of the slowest probe, and some more.
const MARGIN: u64 = 16;
const SLACK: u64 = 1000;

/// The longest latency that is sought.
const MOST_LATENCY: u64 = 4095;

/// After this wait for a first answer, the user is told.
const LONG_WAIT: Duration = Duration::from_secs(10);

/// What the user has settled already.
pub struct Probe {
    /// The clocks after which a vector counts as hung.
    pub timeout: Option<u64>,
    /// Whether R is to be found.
    pub seeks_radix: bool,
}

/// What the probes showed.
pub struct Probed {
    /// How to drive the core.
    pub pace: Pace,
    /// The time that a full-size vector takes, unless the core answered none.
    pub vector_time: Option<Duration>,
    /// What became of the search for R, if the answers depend on it.
    pub radix: Option<FoundRadix>,
}

impl Probe {
    /// `note` is told of a long wait.
    pub fn run(
        &self,
        simulation: &Simulation<'_>,
        parameters: &Parameters,
        note: &mut dyn FnMut(&str),
    ) -> Result<Probed> {
        let mut trial = Trial::new(simulation, parameters, Pace::default(), 0)?;
        let mut probes = trial.ordinary_vectors()?;
        let patience = self.timeout.unwrap_or(patience(parameters));
        match simulation.bench.wiring.style {
            Style::Pipeline { latency, interval, has_start } => {
                let latency = latency.map_or_else(|| trial.find_latency(&probes, note), Ok)?;
                let interval = interval.unwrap_or(if has_start { latency + 1 } else { 1 });
                trial.pace = pipelined(latency, interval);
            }
            style => {
                trial.pace.timeout = patience;
                if style == Style::PulseOrHold {
                    trial.pace.hold =
                        trial.needs_hold(&probes[..probes.len().min(2)], patience, note)?;
                }
            }
        }

        let (began, mut told) = (Instant::now(), Some(note));
        let mut times = Vec::new();
        let mut proceed = |replies: &[Timed]| {
            times.resize(replies.len(), began.elapsed());
            let has_answer = replies.iter().any(|it| !it.reply.is_hung());
            if let Some(note) = told.take_if(|_| !has_answer && began.elapsed() > LONG_WAIT) {
                note(&waiting(patience));
            }
            began.elapsed() < BRIEF || !has_answer && replies.len() < 2
        };
        let apart = Pace { alone: true, ..trial.pace };
        let replies = simulation.run(&probes, &apart, &mut proceed)?;
        let clocks = replies.iter().filter(|it| !it.reply.is_hung()).map(|it| it.clocks).max();
        // The first reply waits for the simulator to start too.
        let vector_time = clocks.map(|_| match times[..] {
            [first, .., last] => (last - first) / (times.len() as u32 - 1),
            _ => began.elapsed(),
        });
        if simulation.bench.wiring.can_hang() {
            let learnt = clocks.map(|clocks| (MARGIN * clocks + SLACK).min(MOST_CYCLES));
            trial.pace.timeout = self.timeout.or(learnt).unwrap_or(patience);
        }
        probes.truncate(if self.seeks_radix && clocks.is_some() { probes.len() } else { 0 });
        Ok(Probed { pace: trial.pace, vector_time, radix: trial.find_radix(&probes)? })
    }
}

fn pipelined(latency: u64, interval: u64) -> Pace {
    Pace { timeout: MOST_CYCLES, latency, interval, ..Pace::default() }
}

fn waiting(patience: u64) -> String {
    format!(
        "the core has not answered yet; it is given {} cycles, unless you set ‹timeout›",
        grouped(patience)
    )
}

/// More clocks than a slow core takes: one that adds a few bits on each, in every product.
fn patience(&Parameters { op, bits, exponent_bits, .. }: &Parameters) -> u64 {
    let (k, operation) = (bits as u64, op::describe(op));
    let products = match operation.structure {
        Structure::Curve | Structure::Curve25519 => 32 * k,
        Structure::PrivateKey => 2 * k,
        Structure::Modulus if operation.operands.contains(&Field::Exponent) => {
            2 * exponent_bits.unwrap_or(bits) as u64
        }
        Structure::Modulus if op == Op::Modinv => 2 * k,
        Structure::Modulus => 0,
    };
    ((k * k / 2 + 64 * k) * (products + 8)).clamp(100_000, MOST_CYCLES)
}

impl Trial<'_> {
    /// Uniform operands in the usual domain, with exponents of full length.
    fn ordinary_vectors(&self) -> Result<Vec<Vector>> {
        let own = &self.parameters;
        let set = |include: &[&str], exclude: &[&str]| {
            let include = include.iter().map(|&it| it.to_owned()).collect();
            let exclude = exclude.iter().map(|&it| it.to_owned()).chain(own.exclude.clone());
            let exclude =
                exclude.filter(|tag| !["random", "uniform"].contains(&tag.as_str())).collect();
            let parameters =
                Parameters { include, exclude, start: 0, count: PROBES, ..own.clone() };
            let set = Set::new(Generator::NEWEST, parameters, Extent::Count, &mut drop)?;
            (0..PROBES).map(|position| set.get(position)).collect::<Result<Vec<_>, _>>()
        };
        // A pinned operand, or a toy size, may leave no such vector.
        let vectors = set(&["uniform"], &[OUT_OF_DOMAIN]).or_else(|_| set(&[], &[]))?;
        let taken =
            self.simulation.bench.wiring.program.taken.get(&Quantity::Field(Field::Exponent));
        let length = taken.map(|&taken| taken.min(own.exponent_bits.unwrap_or(own.bits)));
        let mut probes = Vec::new();
        for vector in vectors {
            let Some(vector) = self.fitted(vector)? else { continue };
            let mut operands = self.operands(&vector);
            let exponent = operands.get_mut(&Field::Exponent).zip(length);
            let longer = exponent.map(|(exponent, length)| *exponent |= power_of_two(length - 1));
            probes.push(longer.and_then(|()| self.case(operands)).unwrap_or(vector));
        }
        let none = || {
            refuse!(OutOfRange, "bits", "no vector fits the core's inputs; check ‹bits› and ‹op›")
        };
        Ok(Some(probes).filter(|it| !it.is_empty()).ok_or_else(none)?)
    }

    /// Whether the core answers only while `start` is held. Either way may hang, so both are given
    /// a growing time in turn.
    fn needs_hold(
        &self,
        probes: &[Vector],
        patience: u64,
        note: &mut dyn FnMut(&str),
    ) -> Result<bool> {
        let (began, mut told) = (Instant::now(), Some(note));
        let mut answers = |hold, timeout| -> Result<Option<u64>> {
            let mut proceed = |so_far: &[Timed]| {
                told.take_if(|_| began.elapsed() > LONG_WAIT)
                    .into_iter()
                    .for_each(|note| note(&waiting(patience)));
                so_far.iter().all(|it| it.reply.is_hung())
            };
            // Only the last round may take long for two probes.
            let probes = if timeout == patience { probes } else { &probes[..1] };
            let replies =
                self.simulation.run(probes, &Pace { hold, timeout, ..self.pace }, &mut proceed)?;
            Ok(replies.iter().find(|it| !it.reply.is_hung()).map(|it| it.clocks))
        };
        let timeouts =
            std::iter::successors(Some(4096), |it| Some(it * 16)).take_while(|&it| it < patience);
        for timeout in timeouts.chain([patience]) {
            if answers(false, timeout)?.is_some() {
                return Ok(false);
            } else if let Some(clocks) = answers(true, timeout)? {
                return Ok(answers(false, (2 * clocks + SLACK).min(patience))?.is_none());
            }
        }
        Ok(false)
    }

    /// The fewest clocks after which the outputs are those that held inputs lead to in the end.
    fn find_latency(&self, probes: &[Vector], note: &mut dyn FnMut(&str)) -> Result<u64> {
        let outputs = |latency| -> Result<Vec<_>> {
            let replies =
                self.simulation.run(probes, &pipelined(latency, latency + 1), &mut |_| true)?;
            Ok(replies.into_iter().map(|it| it.reply.digits).collect())
        };
        let (mut too_few, mut enough, mut settled) = (None, 0, outputs(0)?);
        loop {
            let later = outputs(2 * enough + 1)?;
            if later == settled && later.iter().any(|it| *it != later[0]) {
                break;
            } else if enough == MOST_LATENCY || self.simulation.bench.wiring.program.clock.is_none()
            {
                note(
                    "the outputs never settle on values that follow the inputs; if the core has a handshake, name it in a core file",
                );
                return Ok(0);
            }
            (too_few, enough, settled) = (Some(enough), 2 * enough + 1, later);
        }
        while let Some(middle) =
            too_few.map(|it| enough.midpoint(it)).filter(|&it| Some(it) != too_few)
        {
            match outputs(middle)? == settled {
                true => enough = middle,
                false => too_few = Some(middle),
            }
        }
        Ok(enough)
    }
}
