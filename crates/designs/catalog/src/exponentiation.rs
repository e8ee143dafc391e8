//! An exponentiation on a design.

use cryptosim_kernel::{Description, Isa, Jump, Model, Operands};
use cryptosim_reference::montgomery::r_squared;
use num_bigint::BigUint;

use crate::error::check_fit;
use crate::number::{to_bits, to_integer};
use crate::{Design, Error, Job, Mode, Outcome, Output, Run, Simulation};

/// A job with the values that the host writes for it.
#[derive(Clone)]
pub struct Exponentiation {
    /// What runs it.
    pub design: Design,
    job: Job,
    /// What the host writes.
    pub operands: Operands,
    /// The vector instructions that the model is stepped with.
    pub isa: Isa,
}

impl Exponentiation {
    /// Refuses a job that `design` does not hold.
    pub fn new(design: &Design, job: &Job) -> Result<Self, Error> {
        check_fit(design.bits(), job.modulus())?;
        let operands = Operands {
            modulus: to_bits(job.modulus()),
            base: to_bits(job.base()),
            exponent: to_bits(job.exponent()),
            exponent_bits: design.exponent_bits(job),
            r_squared: to_bits(&r_squared(job.modulus(), design.r_bits())),
        };
        Ok(Self { design: *design, job: job.clone(), operands, isa: Isa::detect() })
    }

    /// Loads `base`, which is below 2N and congruent to the job's, as it is.
    pub fn with_unreduced_base(mut self, base: &BigUint) -> Self {
        self.operands.base = to_bits(base);
        self
    }

    /// Starts it in `fast` mode.
    pub fn jumper(&self) -> Box<dyn Jump> {
        self.design.hardware().jump(self.operands.clone())
    }

    /// Starts it in `step` mode, behind the library's stable interface.
    pub fn simulation(self) -> Simulation {
        let (model, limit, mut job) = (self.model(), self.cycle_limit(), self.job);
        job.exponent_bits = Some(self.operands.exponent_bits);
        Simulation::new(model, limit, job)
    }

    /// Holds `output` against num-bigint.
    pub fn check(&self, output: Output) -> Result<Outcome, Error> {
        check(&self.job, self.operands.exponent_bits, output)
    }

    /// Runs it, and checks the output.
    pub fn checked(&self, mode: Mode) -> Result<Outcome, Error> {
        self.check(self.output(mode)?)
    }
}

impl Run for Exponentiation {
    fn description(&self) -> &'static Description {
        self.design.choice.arch().description()
    }

    fn trace_signals(&self) -> &'static [&'static str] {
        self.design.hardware().caption().trace_signals
    }

    fn model(&self) -> Box<dyn Model> {
        self.design.hardware().start(&self.operands, self.isa)
    }

    fn fast_output(&self) -> Result<Output, Error> {
        let (raw, cycles) = self.jumper().finish();
        Ok(Output { raw, cycles, mode: Mode::Fast })
    }

    fn last_cycle(&self) -> u64 {
        self.design.hardware().last_cycle(&self.operands)
    }
}

impl Design {
    /// Loads `job` and starts it. The simulation stands on cycle 0.
    pub fn load(&self, job: &Job) -> Result<Simulation, Error> {
        Ok(Exponentiation::new(self, job)?.simulation())
    }

    /// Runs `job` to its end and checks the result against num-bigint.
    pub fn run(&self, job: &Job, mode: Mode) -> Result<Outcome, Error> {
        Exponentiation::new(self, job)?.checked(mode)
    }
}

impl Simulation {
    /// Runs to the end and checks the result against num-bigint.
    pub fn finish(mut self) -> Result<Outcome, Error> {
        let output = self.output()?;
        check(&self.job, self.job.exponent_bits.unwrap_or_default(), output)
    }
}

pub(crate) fn check(job: &Job, exponent_bits: usize, output: Output) -> Result<Outcome, Error> {
    let (raw, Output { cycles, mode, .. }) = (to_integer(&output.raw), output);
    // The last product is at most N, and it is N only for a result of zero.
    let result = if raw == *job.modulus() { BigUint::ZERO } else { raw.clone() };
    if result != job.base().modpow(job.exponent(), job.modulus()) {
        return Err(Error::WrongResult);
    }
    let phases = cycles.iter().collect();
    Ok(Outcome { result, raw, cycles: cycles.total(), phases, exponent_bits, mode })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_check_refuses_anything_but_the_result_or_n_for_zero() {
        let passes = |base: u32, raw: u64| {
            let job = Job::new(9u32.into(), 2u32.into(), base.into()).unwrap();
            let output = Output { raw: raw.into(), cycles: Default::default(), mode: Mode::Step };
            check(&job, 2, output).is_ok()
        };
        assert!(passes(2, 4) && passes(3, 0) && passes(3, 9));
        assert!(!passes(2, 5) && !passes(2, 13) && !passes(2, 9) && !passes(3, 18));
    }
}
