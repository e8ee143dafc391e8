//! A job in progress, clock by clock.

use cryptosim_kernel::{Bits, Model, Signal};
use num_bigint::BigUint;

use crate::number::to_integer;
use crate::{Error, Job, Output, run};

/// A design running a job in `step` mode.
pub struct Simulation<J = Job> {
    model: Box<dyn Model>,
    /// The cycle on which the model counts as hung.
    limit: u64,
    pub(crate) job: J,
    probed: Bits,
}

impl<J> Simulation<J> {
    pub(crate) fn new(model: Box<dyn Model>, limit: u64, job: J) -> Self {
        Self { model, limit, job, probed: Bits::default() }
    }

    pub(crate) fn output(&mut self) -> Result<Output, Error> {
        run::finish(self.model.as_mut(), self.limit)
    }

    /// One rising edge. Does nothing once the job is done.
    pub fn step(&mut self) {
        self.model.step();
    }

    /// Takes rising edges until [`Self::cycle`] reaches `cycle` or the job is done.
    ///
    /// This is faster than calling [`Self::step`] for each.
    pub fn run_to(&mut self, cycle: u64) {
        self.model.run_to(cycle);
    }

    /// The edges taken since the one that started the job.
    pub fn cycle(&self) -> u64 {
        self.model.cycles().total()
    }

    /// Whether the job has finished.
    pub fn is_done(&self) -> bool {
        self.model.is_done()
    }

    /// What the next edge works on, for people: `loop: product 1, iteration 7, word 3`.
    pub fn position(&self) -> String {
        self.model.position().map_or("done".to_owned(), |position| position.to_string())
    }

    /// Every register and memory.
    pub fn signals(&self) -> &[Signal] {
        self.model.signals()
    }

    /// The present value of the register or memory at `path`, such as `z.sum`.
    pub fn read(&self, path: &str) -> Result<BigUint, Error> {
        let index = self.model.find(path).ok_or_else(|| Error::UnknownSignal(path.to_owned()))?;
        let mut value = Bits::default();
        self.model.read(index, &mut value);
        Ok(to_integer(&value))
    }

    /// The present value of `signals()[index]` in 64-bit words, lowest first and without leading
    /// zeros; `None` past the last signal. It neither searches nor allocates, so it suits every cycle.
    pub fn probe(&mut self, index: usize) -> Option<&[u64]> {
        self.model.signals().get(index)?;
        self.model.read(index, &mut self.probed);
        Some(self.probed.limbs())
    }
}
