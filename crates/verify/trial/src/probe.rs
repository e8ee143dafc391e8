//! A few ordinary vectors, which show how a core must be driven and how long it takes.

use std::time::{Duration, Instant};

use cryptosim_bench::{Intake, MOST_CYCLES, Pace, PowerUp, Style, Timed};
use cryptosim_ops::{describe, shrink};
use cryptosim_text::numbers::grouped;
use cryptosim_text::refuse;
use cryptosim_vectors::{Cases, Extent, Generator, Parameters, Set, Vector};

use crate::radix::FoundRadix;
use crate::{Result, Trial, Uniform};

const PROBES: u64 = 8;

/// More probes are run only while they have taken fewer clocks than this.
const BRIEF_CLOCKS: u64 = 1 << 16;

/// A vector may take this many times the clocks of the slowest probe, and some more.
const MARGIN: u64 = 16;
const SLACK: u64 = 1000;

/// The longest latency that is sought.
const MOST_LATENCY: u64 = 4095;

/// A core that is silent may only be trapped by the state that it powered up in.
const OTHER_STATES: [PowerUp; 4] =
    [PowerUp::Zeros, PowerUp::Ones, PowerUp::Random(2), PowerUp::Random(3)];
const OTHER_STATES_CLOCKS: u64 = 1 << 20;

/// After this wait for a first answer, the user is told.
const LONG_WAIT: Duration = Duration::from_secs(10);

/// What the user has settled already.
pub struct Probe {
    /// The clocks after which a vector counts as hung.
    pub timeout: Option<u64>,
    /// Whether R is to be found.
    pub seeks_radix: bool,
    /// Whether the core has told its word, which then limits the values that R may have.
    pub knows_word: bool,
}

/// What the probes showed.
pub struct Probed {
    /// The time that a full-size vector takes, unless the core answered none. A pipeline answers if its
    /// outputs ever change.
    pub vector_time: Option<Duration>,
    /// What became of the search for R, if the answers depend on it.
    pub radix: Option<FoundRadix>,
}

impl Trial<'_> {
    /// Learns how the core is driven, and its R. `note` is told of a long wait.
    pub fn probe(&mut self, probe: &Probe, note: &mut dyn FnMut(&str)) -> Result<Probed> {
        let patience = probe.timeout.unwrap_or(patience(&self.parameters));
        self.pace.power_up = self.power_ups(0)[0];
        self.pace.is_guess = probe.seeks_radix && self.bench.has_constant_of_r();
        let mut answers = self.find_pace(patience, note)?;
        if self.bench.style.can_hang() {
            let others = match &self.terms.power_ups[..] {
                [_, chosen @ ..] => chosen,
                [] if !self.has_states() => &[],
                [] => &OTHER_STATES[..],
            };
            for &state in others {
                if answers.is_none() {
                    self.pace.power_up = state;
                    answers = self.find_pace(patience.min(OTHER_STATES_CLOCKS), &mut |_| {})?;
                }
            }
            // A core that answers in the very clock of `start` has seemed silent so far.
            if self.find_habits(answers.map(|it| it.0))? {
                answers = self.measure(patience, note)?;
            }
            let learnt = answers.map(|(clocks, _)| (MARGIN * clocks + SLACK).min(MOST_CYCLES));
            self.pace.timeout = probe.timeout.or(learnt).unwrap_or(patience);
            self.pace.rests = self.pace.rests.min(self.pace.timeout);
        }
        self.pace.usual = answers.map_or(0, |it| it.0);
        answers.map(|_| self.check_terms()).transpose()?;
        let seeks_radix = probe.seeks_radix && answers.is_some();
        let radix = if seeks_radix { self.find_radix(probe.knows_word)? } else { None };
        self.pace.is_guess = false;
        self.runner.refuse_standing_complaints(self.session(&[], &self.pace))?;
        Ok(Probed { vector_time: answers.map(|(_, time)| time), radix })
    }

    /// Settles the pace. If the core answers, gives the clocks of its slowest probe, and the time of one.
    fn find_pace(
        &mut self,
        patience: u64,
        note: &mut dyn FnMut(&str),
    ) -> Result<Option<(u64, Duration)>> {
        let probes = &self.ordinary;
        match self.bench.style {
            Style::Pipeline { latency, interval, has_valid, .. } => {
                let latency =
                    latency.map_or_else(|| self.find_latency(probes, note), |it| Ok(Some(it)))?;
                let clocks = latency.unwrap_or(0);
                let interval = interval.map_or_else(|| self.find_interval(clocks), Ok)?;
                // A `done` that is no valid bit may stay up until the next job.
                self.pace =
                    Pace { pulses: has_valid || interval == 1, ..self.pipelined(clocks, interval) };
                if latency.is_none() {
                    return Ok(None);
                }
            }
            Style::Handshake { hold, intake, .. } => {
                self.pace.timeout = patience;
                self.pace.pulses = intake == Intake::Transfer;
                let probes = &probes[..probes.len().min(2)];
                self.pace.hold =
                    hold.map_or_else(|| self.needs_hold(probes, patience, note), Ok)?;
            }
            Style::Recipe { .. } => self.pace.timeout = patience,
        }
        self.measure(patience, note)
    }

    /// Runs the probes at the pace so far, and gives the same.
    fn measure(
        &mut self,
        patience: u64,
        note: &mut dyn FnMut(&str),
    ) -> Result<Option<(u64, Duration)>> {
        let (began, mut told) = (Instant::now(), Some(note));
        let mut times = Vec::new();
        let mut proceed = |replies: &[Timed]| {
            times.resize(replies.len(), began.elapsed());
            let has_answer = replies.iter().any(|it| !it.reply.is_hung());
            if let Some(note) = told.take_if(|_| !has_answer && began.elapsed() > LONG_WAIT) {
                note(&waiting(patience));
            }
            replies.iter().map(|it| it.clocks).sum::<u64>() < BRIEF_CLOCKS
                || !has_answer && replies.len() < 2
        };
        let replies =
            self.simulate(&self.ordinary, &Pace { alone: true, ..self.pace }, &mut proceed)?;
        self.probe_cycles = replies.iter().map(|it| it.reply.cycles).collect();
        let clocks = replies.iter().filter(|it| !it.reply.is_hung()).map(|it| it.clocks).max();
        // The first reply waits for the simulator to start too.
        let time = match times[..] {
            [first, .., last] => (last - first) / (times.len() as u32 - 1),
            _ => began.elapsed(),
        };
        Ok(clocks.map(|clocks| (clocks, time)))
    }

    pub(crate) fn pipelined(&self, latency: u64, interval: u64) -> Pace {
        Pace { timeout: MOST_CYCLES, latency, interval, ..self.pace }
    }
}

fn waiting(patience: u64) -> String {
    format!(
        "the core has not answered yet; it is given {} cycles, unless you set ‹timeout›",
        grouped(patience)
    )
}

/// More clocks than a slow core takes: one that adds a few bits on each, in every product.
fn patience(parameters: &Parameters) -> u64 {
    let products = (describe(parameters.op).products)(&parameters.dimensions());
    let (k, products) = (parameters.bits as u64, products as u64);
    ((k * k / 2 + 64 * k) * (products + 8)).clamp(100_000, MOST_CYCLES)
}

impl Trial<'_> {
    /// Uniform operands in the usual domain, with exponents of full length.
    pub(crate) fn ordinary_vectors(&self, cases: Option<&Cases>) -> Result<Vec<Vector>> {
        let probes = if Generator::NEWEST.takes(self.parameters.op) {
            let uniform = Uniform::new(self, self.parameters.clone(), PROBES)?;
            (0..PROBES).map(|position| uniform.get(position)).collect::<Result<Vec<_>>>()?
        } else {
            self.first_given(cases)?
                .into_iter()
                .map(|it| self.lengthened(it))
                .collect::<Result<_>>()?
        };
        let probes = Vec::from_iter(probes.into_iter().flatten());
        let none = || {
            refuse!(OutOfRange, "bits", "no vector fits the core's inputs; check ‹bits› and ‹op›")
        };
        Ok(Some(probes).filter(|it| !it.is_empty()).ok_or_else(none)?)
    }

    /// Where no generator draws cases, the user's first ones. Tiny ones make up their number, as a
    /// pipeline's latency shows only in answers that differ.
    fn first_given(&self, cases: Option<&Cases>) -> Result<Vec<Vector>> {
        let parameters = Parameters { cases: cases.cloned(), start: 0, ..self.parameters.clone() };
        let set = Set::new(Generator::NEWEST, parameters, Extent::Directed, &mut drop)?;
        let given = (0..set.parameters().count.min(PROBES)).map(|position| set.get(position));
        let given = given.collect::<Result<Vec<_>, _>>()?;
        let tiny = shrink::tiny(self.operation, &self.operands(&given[0]), self.parameters.bits);
        let tiny = tiny.into_iter().rev().filter_map(|operands| self.case(operands));
        Ok(given.into_iter().chain(tiny).take(PROBES as usize).collect())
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
                if let Some(note) = told.take_if(|_| began.elapsed() > LONG_WAIT) {
                    note(&waiting(patience));
                }
                so_far.iter().all(|it| it.reply.is_hung())
            };
            // Only the last round may take long for two probes.
            let probes = if timeout == patience { probes } else { &probes[..1] };
            let pace = Pace { hold, timeout, is_guess: hold || self.pace.is_guess, ..self.pace };
            let replies = self.simulate(probes, &pace, &mut proceed)?;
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

    /// The fewest clocks after which the outputs are those that held inputs lead to in the end. `None`
    /// if they never change. A core with no clock may need some too, for the delays in its source.
    fn find_latency(&self, probes: &[Vector], note: &mut dyn FnMut(&str)) -> Result<Option<u64>> {
        let outputs = |latency| -> Result<Vec<_>> {
            let pace = Pace { is_guess: true, ..self.pipelined(latency, latency + 1) };
            let replies = self.simulate(probes, &pace, &mut |_| true)?;
            Ok(replies.into_iter().map(|it| it.reply.digits).collect())
        };
        let (mut too_few, mut enough, mut settled) = (None, 0, outputs(0)?);
        let mut has_varied = false;
        loop {
            let later = outputs(2 * enough + 1)?;
            let varies = later.iter().any(|it| *it != later[0]);
            has_varied |= varies;
            if later == settled && varies {
                break;
            } else if enough == MOST_LATENCY {
                note(
                    "the outputs never settle on values that follow the inputs; if the core has a handshake, name it in a core file",
                );
                return Ok(has_varied.then_some(0));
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
        Ok(Some(enough))
    }
}
