//! One job through a system, transfers included.

use cryptosim_engine::COMPUTE;
use cryptosim_kernel::{Description, Model};

use super::{Cores, Driver, Error, System, USUAL_KEYS};
use crate::run::{self, with_margin};
use crate::{Arch, Design, Exponentiation, Family, Job, Mode, Outcome, Output, Run};

/// A job whose key is in the store. Cycle 0 is when the host has written the command.
#[derive(Clone)]
pub struct Transaction {
    system: System,
    job: Job,
    /// The processor's part of it.
    pub computation: Exponentiation,
}

impl Transaction {
    /// Refuses a job that `system` does not hold.
    pub fn new(system: &System, job: &Job) -> Result<Self, crate::Error> {
        let computation = Exponentiation::new(&system.design, job)?;
        let system = system.clone().holding_exponents(computation.operands.exponent_bits);
        Ok(Self { system, job: job.clone(), computation })
    }

    fn start(&self, mode: Mode) -> Box<dyn Model> {
        let mut driver = Driver::new(&self.system, mode);
        let request = driver.load_key(&self.job);
        request
            .and_then(|request| driver.submit(0, request, self.job.base()))
            .expect("an idle system with an empty store takes a job that fits it");
        driver.into_model()
    }

    /// The cycle that is the processor's own cycle 0.
    pub fn start_cycle(&self) -> u64 {
        let (mut model, limit) = (self.start(Mode::Fast), self.cycle_limit());
        while model.position().is_some_and(|position| *position.phase != COMPUTE)
            && model.cycles().total() < limit
        {
            model.step();
        }
        model.cycles().total()
    }

    /// Holds `output` against num-bigint.
    pub fn check(&self, output: Output) -> Result<Outcome, crate::Error> {
        self.computation.check(output)
    }
}

impl Run for Transaction {
    fn description(&self) -> &'static Description {
        self.system.arch.description()
    }

    fn model(&self) -> Box<dyn Model> {
        self.start(Mode::Step)
    }

    fn fast_output(&self) -> Result<Output, crate::Error> {
        let output = run::finish(self.start(Mode::Fast).as_mut(), self.cycle_limit())?;
        Ok(Output { mode: Mode::Fast, ..output })
    }

    fn last_cycle(&self) -> u64 {
        self.fast_output().map_or(self.cycle_limit(), |output| output.cycles.total())
    }

    /// Beyond the usual transfers, a long exponent takes less than a cycle for each bit, and a few
    /// handovers wait for the slow clock.
    fn cycle_limit(&self) -> u64 {
        let config = self.system.config;
        let beyond = config.exponent_bits as u64 + 16 * config.slow_halves;
        with_margin(self.computation.last_cycle() + self.system.formula_transfers() + beyond)
    }
}

impl System {
    /// Runs one job, transfers included, and checks it against num-bigint.
    pub fn run(&self, job: &Job, mode: Mode) -> Result<Outcome, Error> {
        let transaction = Transaction::new(self, job)?;
        Ok(transaction.check(transaction.output(mode)?)?)
    }
}

/// `job` on `design`, or on the usual system around it if `arch` is one.
pub fn load(arch: Arch, design: Design, job: &Job) -> Result<Box<dyn Run>, Error> {
    let cores = match arch.family() {
        Family::Accelerator => Cores::Accelerator,
        Family::Engine => Cores::Within(None),
        Family::Exponentiator(_) | Family::Curve | Family::Protocol => {
            return Ok(Box::new(Exponentiation::new(&design, job)?));
        }
    };
    Ok(Box::new(Transaction::new(&System::new(design, cores, USUAL_KEYS, None)?, job)?))
}
