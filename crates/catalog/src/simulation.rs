//! A job in progress, clock by clock.

use cryptosim_kernel::{Bits, Isa, Model, Operands, Signal};
use num_bigint::BigUint;

use crate::{Design, Error, Job, Mode, Outcome, host};

/// A design running a job in `step` mode.
pub struct Simulation<J = Job> {
    pub(crate) model: Box<dyn Model>,
    pub(crate) job: J,
}

impl Simulation {
    pub(crate) fn start(design: &Design, job: &Job, operands: &Operands, isa: Isa) -> Self {
        let mut job = job.clone();
        job.exponent_bits = Some(operands.exponent_bits);
        Self { model: design.start(operands, isa), job }
    }

    /// Runs to the end and checks the result against num-bigint.
    pub fn finish(mut self) -> Result<Outcome, Error> {
        self.run_to(u64::MAX);
        let run = (self.model.result(), self.model.cycles().clone());
        host::check(&self.job, self.job.exponent_bits.unwrap_or_default(), Mode::Step, run)
    }
}

impl<J> Simulation<J> {
    /// One rising edge. Does nothing once the job is done.
    pub fn step(&mut self) {
        self.model.advance(1);
    }

    /// Takes rising edges until [`Self::cycle`] reaches `cycle` or the job is done.
    ///
    /// This is many times faster than calling [`Self::step`] for each.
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
        let index = self.signals().iter().position(|signal| signal.path == path);
        let mut value = Bits::default();
        self.model.read(index.ok_or_else(|| Error::UnknownSignal(path.to_owned()))?, &mut value);
        Ok(host::to_integer(&value))
    }
}
