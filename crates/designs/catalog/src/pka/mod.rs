//! The signature engine, and the host that drives it.

mod constants;
mod scheme;

use std::sync::Arc;

use cryptosim_kernel::{Bits, Description, Machine, Model, Phase, PhaseCycles};
use cryptosim_pka::program::Program;
use cryptosim_pka::{Completion, Config, Engine, Scheduler};
use cryptosim_timing::{Estimate, Table};
use num_bigint::BigUint;

pub use self::scheme::{Answer, Purpose, Scheme};
use crate::error::{check_fit, field_size};
use crate::number::{length, to_bits, to_integer};
use crate::{Choice, Error, Mode, Operation, Output, Run};

/// An engine with the program of one scheme.
#[derive(Clone, Debug)]
pub struct Design {
    /// Its parameters.
    pub choice: Choice,
    /// What it does.
    pub scheme: Scheme,
    /// What it holds.
    pub program: Arc<Program>,
}

/// A design with the numbers that the host writes for one job.
#[derive(Clone)]
pub struct Loaded {
    /// The hardware.
    pub design: Design,
    inputs: Vec<BigUint>,
}

/// An answer that agrees with num-bigint, and the cycles that it took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// What the host read.
    pub answer: Answer,
    /// Rising edges from `start` to `done`.
    pub cycles: u64,
    /// Those cycles by phase.
    pub phases: Vec<(Phase, u64)>,
}

impl Choice {
    /// The signature engine for `scheme`. It holds fields of `bits` bits, or else just that of the scheme.
    pub fn build_pka(self, scheme: Scheme, bits: Option<usize>) -> Result<Design, Error> {
        self.build_pka_with(scheme, bits, Scheduler::NEWEST)
    }

    /// The same, with its program ordered by `scheduler`.
    pub fn build_pka_with(
        self,
        scheme: Scheme,
        bits: Option<usize>,
        scheduler: Scheduler,
    ) -> Result<Design, Error> {
        if !self.arch().does(Operation::Protocols) {
            return Err(Error::Unsupported(self.arch().name()));
        }
        let bits = field_size(bits.unwrap_or(length(scheme.p())))?;
        check_fit(bits, scheme.p())?;
        let config = Config { scheduler, ..Config::new(bits, self.settings()) };
        let program = scheme.protocol()?.program(config, &constants::of(&scheme, config));
        Ok(Design { choice: self, scheme, program: Arc::new(program) })
    }
}

impl Design {
    /// Takes a number for each of [`Scheme::inputs`]. One that is out of range is the engine's to refuse.
    pub fn load(&self, inputs: Vec<BigUint>) -> Result<Loaded, Error> {
        let fields = self.scheme.inputs();
        assert_eq!(inputs.len(), fields.len(), "a job has every input");
        for ((name, bits), value) in fields.into_iter().zip(&inputs) {
            let most = bits.unwrap_or(self.program.config.r_bits());
            if length(value) > most {
                return Err(Error::InputTooLong(name, most));
            }
        }
        Ok(Loaded { design: self.clone(), inputs })
    }

    /// What the host has read as a model's `result`, unchecked.
    pub fn answer(&self, result: &Bits) -> Answer {
        let outputs = self.program.unpack(result);
        Answer(self.scheme.outputs().iter().copied().zip(outputs.iter().map(to_integer)).collect())
    }

    /// Clock period and area from `table`, or else from the shipped one.
    pub fn timing(&self, table: Option<&Table>) -> Estimate {
        crate::timing::estimate(self.choice, &self.program.blocks(), table)
    }
}

impl Loaded {
    /// What the host writes.
    pub fn inputs(&self) -> &[BigUint] {
        &self.inputs
    }

    fn words(&self) -> Vec<Bits> {
        self.inputs.iter().map(to_bits).collect()
    }

    /// Runs in `fast` mode, without the check.
    pub fn jump(&self, observe: impl FnMut(Completion<'_>)) -> (Bits, PhaseCycles) {
        cryptosim_pka::jump(&self.design.program, &self.words(), observe)
    }

    /// Holds `output` against num-bigint.
    pub fn check(&self, output: Output) -> Result<Outcome, Error> {
        let answer = self.design.answer(&output.raw);
        if answer != self.design.scheme.expected(&self.inputs) {
            return Err(Error::WrongResult);
        }
        Ok(Outcome {
            answer,
            cycles: output.cycles.total(),
            phases: output.cycles.iter().collect(),
        })
    }

    /// Runs to the end, with the check.
    pub fn checked(&self, mode: Mode) -> Result<Outcome, Error> {
        self.check(self.output(mode)?)
    }
}

impl Run for Loaded {
    fn description(&self) -> &'static Description {
        &cryptosim_pka::DESCRIPTION
    }

    fn model(&self) -> Box<dyn Model> {
        Machine::boxed(Engine::start(self.design.program.clone(), &self.words()))
    }

    fn fast_output(&self) -> Result<Output, Error> {
        let (raw, cycles) = self.jump(|_| ());
        Ok(Output { raw, cycles, mode: Mode::Fast })
    }

    fn last_cycle(&self) -> u64 {
        self.design.program.cycles()
    }
}
