//! The controller and the datapath on their two clocks, and the host's ports.

#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use cryptosim_kernel::{Bits, Circuit, Operands, Phase, Position, Probes, UnitValue, phase};

use crate::Config;
use crate::controller::{Command, Controller, State, Status};
use crate::datapath::{Datapath, ScratchPad};
use crate::layout::{Key, Operand, Request, split};

static LOAD_KEY: Phase = phase::published("load-key", "staging memory to key store; wipe it");
static COMMAND: Phase =
    phase::inferred("command", "take the command, read the request, start, poll");
static KEY: Phase = phase::published("key", "N, exponent and W from the key store");
static FILL: Phase = phase::published("fill", "scratch-pad to BufferIn, on the slow clock");
static DATA: Phase = phase::published("data", "BufferIn to the processor");
/// The phase in which the controller waits for a processor.
pub static COMPUTE: Phase = phase::published("compute", "the processor's exponentiation");
static RESULT: Phase = phase::published("result", "processor to BufferOut");
static DRAIN: Phase = phase::published("drain", "BufferOut to scratch-pad, on the slow clock");

/// The fast cycles for which each shared resource was in use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// On all but waiting for a command or for a processor.
    pub controller: u64,
    /// With the scratch-pad memory behind it.
    pub memory_interface: u64,
    /// Mux and Ser2Par.
    pub input_bus: u64,
    /// Par2Ser.
    pub output_bus: u64,
}

/// An accelerator or an engine. Its cycles are those of the fast clock.
pub struct System {
    pub(crate) controller: Controller,
    pub(crate) datapath: Datapath,
    pub(crate) control_port: Option<u8>,
    /// The host's interrupt handler keeps what the status port has shown.
    statuses: VecDeque<Status>,
    /// Half periods of the fast clock since the slow clock's last edge.
    pub(crate) divider: u64,
    usage: Usage,
}

impl System {
    /// An idle system with an empty key store. Unless it `is_stepped`, its processors jump products.
    pub fn new(config: Config, is_stepped: bool) -> Self {
        Self {
            controller: Controller::new(config.cores),
            datapath: Datapath::new(config, is_stepped),
            control_port: None,
            statuses: VecDeque::new(),
            divider: 0,
            usage: Usage::default(),
        }
    }

    /// The host writes `key`, which fits the configuration, to the staging memory and has it read.
    pub fn read_key(&mut self, slot: usize, key: &Key) {
        let entry = self.datapath.config.entry(key);
        self.datapath.scratch_pad.staging = [slot as u32].into_iter().chain(entry).collect();
        self.command(Command::ReadKey as u8);
    }

    /// The host writes a request for a processor, with its data, and has the table read.
    pub fn request(&mut self, core: usize, request: Request, base: &Bits) {
        let words = self.datapath.config.data_words();
        let ScratchPad { table, data, .. } = &mut self.datapath.scratch_pad;
        table[core] = request.encode();
        data[core * words..]
            .iter_mut()
            .zip(split(base, words))
            .for_each(|(cell, word)| *cell = word);
        self.command(Command::ReadRequestTable as u8);
    }

    /// The host writes the control port.
    pub fn command(&mut self, byte: u8) {
        self.control_port = Some(byte);
    }

    /// The oldest status that the host has not seen.
    pub fn status(&mut self) -> Option<Status> {
        self.statuses.pop_front()
    }

    /// The host reads a processor's data from the scratch-pad memory.
    pub fn data(&self, core: usize) -> Bits {
        let words = self.datapath.config.data_words();
        let mut value = Bits::default();
        value.assign_words(&self.datapath.scratch_pad.data[core * words..][..words]);
        value
    }

    /// In `fast` mode, once a finished processor lacks its result: each processor that lacks one,
    /// with the operands that it took in. A result that is not supplied is worked out when it is read.
    pub fn deferred(&self) -> Vec<(usize, &Operands)> {
        let cores = &self.datapath.cores;
        let is_due = cores.iter().any(|core| core.done && core.deferred.is_some());
        let waiting = cores.iter().enumerate().take_while(|_| is_due);
        waiting.filter_map(|(index, core)| Some((index, core.deferred.as_ref()?))).collect()
    }

    /// Gives a processor the result of its [`Self::deferred`] job.
    pub fn supply(&mut self, core: usize, result: Bits) {
        let core = &mut self.datapath.cores[core];
        (core.deferred, core.result) = (None, result);
    }

    /// Whether the controller waits for a command.
    pub fn is_idle(&self) -> bool {
        self.controller.state == State::Idle && self.control_port.is_none()
    }

    /// The use of the shared resources so far.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// The cycles that each processor has computed for.
    pub fn working(&self) -> impl Iterator<Item = u64> {
        self.datapath.cores.iter().map(|core| core.working)
    }

    /// At least 1: the edges up to the first that can show the host anything new.
    pub fn horizon(&self) -> u64 {
        self.quiet_edges().unwrap_or(1)
    }

    /// The edges ahead, if there are any, on which the controller only waits.
    fn quiet_edges(&self) -> Option<u64> {
        let cores = &self.datapath.cores;
        let first_done = || cores.iter().filter_map(|core| core.horizon()).min();
        match (self.controller.state, self.control_port) {
            (State::Idle, None) => first_done().or(Some(u64::MAX)),
            (State::Poll, None) if !cores.iter().any(|core| core.done) => first_done(),
            _ => None,
        }
    }

    /// Whether a slow edge falls within the next `edges`. With Q = 1.5 or 2.5, one that falls
    /// between two fast edges is seen at the second.
    fn divide(&mut self, edges: u64) -> bool {
        let period = self.datapath.config.slow_halves;
        let halves = self.divider + 2 * (edges % period);
        self.divider = halves % period;
        halves >= period
    }

    fn clock_processors(&mut self, edges: u64) {
        for core in &mut self.datapath.cores {
            let mut left = edges;
            while left > 0 {
                left -= core.run(left);
            }
        }
    }

    /// One edge. `done` is the polled processor's, from before it.
    fn clock_shared_blocks(&mut self, done: bool) {
        let has_slow_edge = self.divide(1);
        let end = self.datapath.transfer(&self.controller, has_slow_edge);
        self.statuses.extend(self.controller.clock(&mut self.control_port, end, done));
        self.datapath.hand_over(self.controller.state);
    }

    /// A transfer involves no processor that is computing, so those take its edges together afterwards.
    fn run_transfer(&mut self, limit: u64) -> u64 {
        let (state, mut edges) = (self.controller.state, 0);
        while edges < limit && self.controller.state == state && self.statuses.is_empty() {
            self.account();
            self.clock_shared_blocks(false);
            edges += 1;
        }
        self.clock_processors(edges);
        edges
    }

    fn account(&mut self) {
        let Usage { controller, memory_interface, input_bus, output_bus } = &mut self.usage;
        match self.controller.state {
            State::Idle | State::Poll if self.control_port.is_none() => {
                let is_searching = self.datapath.cores.iter().any(|core| core.done);
                return *controller += u64::from(is_searching);
            }
            State::Idle | State::Poll | State::Start => {}
            State::Send(_) => *input_bus += 1,
            State::Receive => *output_bus += 1,
            _ => *memory_interface += 1,
        }
        *controller += 1;
    }
}

impl Circuit for System {
    fn step(&mut self) {
        self.account();
        let done = self.datapath.cores[self.controller.polled].done;
        self.clock_processors(1);
        self.clock_shared_blocks(done);
    }

    /// A lone processor's products end a stretch, so that they can be traced.
    fn run(&mut self, limit: u64) -> u64 {
        let is_transfer =
            !matches!(self.controller.state, State::Idle | State::Poll | State::Start);
        if is_transfer && self.statuses.is_empty() {
            return self.run_transfer(limit);
        }
        let Some(mut edges) = self.quiet_edges().map(|quiet| quiet.min(limit)) else {
            self.step();
            return 1;
        };
        match &mut self.datapath.cores[..] {
            [only] => edges = only.run(edges),
            _ => self.clock_processors(edges),
        }
        if self.controller.state == State::Poll {
            self.controller.skip(edges);
        }
        self.divide(edges);
        edges
    }

    /// While the controller waits, only the processors, the divider and the polling move.
    fn run_toggling(&mut self, limit: u64, toggles: &mut Vec<u32>) -> u64 {
        let edges = self.quiet_edges().map_or(0, |quiet| quiet.min(limit));
        let (first, cores) = (toggles.len(), self.datapath.cores.len());
        let (period, polls) =
            (self.datapath.config.slow_halves, self.controller.state == State::Poll);
        let (divider, polled) = (&mut self.divider, &mut self.controller.polled);
        toggles.extend((0..edges).map(|_| {
            let before = (*divider, *polled);
            *divider = if *divider + 2 >= period { *divider + 2 - period } else { *divider + 2 };
            if polls {
                *polled = if *polled + 1 == cores { 0 } else { *polled + 1 };
            }
            (before.0 ^ *divider).count_ones() + (before.1 ^ *polled).count_ones()
        }));
        for core in self.datapath.cores.iter_mut().filter(|_| edges > 0) {
            core.run_toggling(&mut toggles[first..]);
        }
        edges
    }

    fn phase(&self) -> Option<&'static Phase> {
        Some(match self.controller.state {
            _ if self.is_idle() => return None,
            State::Poll if self.quiet_edges().is_some() => &COMPUTE,
            State::Idle | State::ReadEntry | State::Start | State::Poll => &COMMAND,
            State::LoadKey | State::Wipe => &LOAD_KEY,
            State::Send(Operand::Base) => &DATA,
            State::Send(_) => &KEY,
            State::Fill => &FILL,
            State::Receive => &RESULT,
            State::Drain => &DRAIN,
        })
    }

    fn position(&self) -> Option<Position> {
        let inside = self.datapath.cores[0].model.as_ref().and_then(|model| model.position());
        inside.or(Some(Position {
            phase: self.phase()?,
            counters: vec![("word", self.datapath.sent)],
        }))
    }

    fn probes(&self) -> Probes<Self> {
        crate::probes::declare(self)
    }

    fn product_valid(&self) -> bool {
        self.datapath.cores[0].model.as_ref().is_some_and(|model| model.product().is_some())
    }

    fn product(&self) -> Vec<UnitValue> {
        let product = self.datapath.cores[0].model.as_ref().and_then(|model| model.product());
        product.map(|product| product.values).unwrap_or_default()
    }

    fn result(&self) -> Bits {
        self.data(0)
    }
}
