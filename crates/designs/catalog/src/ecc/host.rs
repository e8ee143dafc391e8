//! The host's side of a run on a curve, for callers that watch or batch runs.

use std::ops::Range;
use std::sync::Arc;

use cryptosim_ecc::program::{Command, Flow, PRECOMPUTE, PointOperation, Program};
use cryptosim_ecc::{Completion, Config, Operands, Processor, Scheduler};
use cryptosim_kernel::{Bits, Circuit, Description, Machine, Model, PhaseCycles};
use cryptosim_reference::montgomery::r_squared;
use cryptosim_timing::{Estimate, Table};
use num_bigint::BigUint;

use super::job::Work;
use super::{Curve, Design, Job, Outcome, Point};
use crate::error::check_fit;
use crate::number::{length, to_bits, to_integer};
use crate::{Error, Mode, Output, Run};

/// A job with the program and the values that the host writes for it.
#[derive(Clone)]
pub struct Loaded {
    job: Job,
    /// What the controller runs.
    pub program: Arc<Program>,
    /// What the host writes.
    pub operands: Operands,
}

/// The hardware behind `design`.
pub fn config(design: &Design) -> Config {
    design.config()
}

/// `design` with its programs planned by `scheduler`, in place of the newest.
pub fn with_scheduler(design: Design, scheduler: Scheduler) -> Design {
    Design { scheduler, ..design }
}

/// Clock period and area from `table`, or else from the design's paper.
pub fn timing(design: &Design, table: Option<&Table>) -> Estimate {
    crate::timing::estimate(design.choice, &design.blocks(), table)
}

/// The bits of `scalar` that the controller runs through: n's, so that its own length stays hidden.
pub fn scalar_bits(curve: &Curve, scalar: &BigUint) -> usize {
    length(curve.order()).max(length(scalar))
}

/// What `job` comes to in num-bigint.
pub fn expected(Job { curve, point, work }: &Job) -> Point {
    match work {
        Work::Multiply(scalar) => curve.multiply(scalar, point),
        Work::Add(other) => curve.add(point, other),
        Work::Double => curve.add(point, point),
    }
}

impl Loaded {
    /// Refuses a job that `design` does not hold.
    pub fn new(design: &Design, job: &Job) -> Result<Self, Error> {
        let (curve, config, zero) = (&job.curve, design.config(), &BigUint::ZERO);
        check_fit(config.bits, curve.p())?;
        let (operation, scalar, other) = match &job.work {
            Work::Multiply(scalar) => (
                PointOperation::Multiply(
                    cryptosim_ecc::method(design.choice.settings()),
                    scalar_bits(curve, scalar),
                ),
                scalar,
                &Point::Infinity,
            ),
            Work::Add(other) => (PointOperation::Add, zero, other),
            Work::Double => (PointOperation::Double, zero, &Point::Infinity),
        };
        let one = &BigUint::from(1u32);
        let [p, q] = [&job.point, other]
            .map(|point| point.coordinates().map_or([zero; 3], |(x, y)| [x, y, one]));
        let r_squared = r_squared(curve.p(), config.r_bits());
        let inputs = [&r_squared, one, zero, curve.a(), curve.b()].into_iter().chain(p).chain(q);
        let operands = Operands {
            modulus: to_bits(curve.p()),
            inputs: inputs.map(to_bits).collect(),
            scalar: operation.scalar(config, &to_bits(scalar), &to_bits(&(curve.p() - 2u32))),
        };
        Ok(Self { job: job.clone(), program: Arc::new(operation.program(config)), operands })
    }

    /// Runs in `fast` mode, without the check.
    pub fn jump(&self, observe: impl FnMut(Completion<'_>)) -> (Bits, PhaseCycles) {
        cryptosim_ecc::jump(&self.program, &self.operands, observe)
    }

    /// Every command of the run with the cycle that it ends on and its result, in that order.
    pub fn completions(&self) -> Vec<(u64, Command, Bits)> {
        let mut completions = Vec::new();
        self.jump(|it| {
            completions.push((it.cycle, *it.command, Bits::from_limbs(it.limbs.to_vec())))
        });
        completions.sort_by_key(|&(cycle, ..)| cycle);
        completions
    }

    /// The cycles of each turn of the loop that reads the scalar, from its top bits down. A turn ends
    /// as its last command is issued. The jumps after that take a cycle more or less with the bits, in
    /// that command's shadow, so their times would show what no timer sees.
    pub fn turns(&self) -> Vec<Range<u64>> {
        let addresses = self.program.instructions.iter().enumerate().rev();
        let mut loops = addresses.filter_map(|(last, instruction)| match instruction.flow {
            Flow::Repeat(top) => Some((top, last + 1)),
            _ => None,
        });
        // The last loop is the inversion.
        let Some((top, after)) = loops.nth(1) else { return Vec::new() };
        let mut processor = Processor::start(self.program.clone(), &self.operands);
        let (mut cycle, mut issued, mut marks) = (0, 0, Vec::new());
        while processor.next_instruction() != after && processor.phase().is_some() {
            let before = processor.next_instruction();
            cycle += processor.run(u64::MAX);
            let next = processor.next_instruction();
            if next != before && !self.program.instructions[before].commands.is_empty() {
                issued = cycle;
            }
            marks.extend((next != before && (next == top || next == after)).then_some(issued));
        }
        marks.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    /// What a stepped `model` has in the slot that `command` writes.
    pub fn stored(&self, model: &dyn Model, command: &Command) -> Bits {
        let (path, mut words) =
            (format!("lane{}.memory.words", command.to.memory), Bits::default());
        if let Some(index) = model.signals().iter().position(|signal| signal.path == path) {
            model.read(index, &mut words);
        }
        let width = self.program.config.value_bits();
        Bits::from_limbs(words.field(command.to.slot * width, width).collect())
    }

    /// `command` in words.
    pub fn label(&self, command: &Command) -> String {
        format!("{}: {}", command.unit, self.program.describe(command))
    }

    /// Holds `output` against num-bigint.
    pub fn check(&self, output: Output) -> Result<Outcome, Error> {
        let Output { raw: result, cycles, mode } = output;
        let (outputs, is_infinity) = self.program.unpack(&result);
        let [x, y] = [0, 1].map(|index| to_integer(&outputs[index]));
        let is_blank = is_infinity && x.bits() + y.bits() == 0;
        let result = if is_blank { Point::Infinity } else { Point::Affine(x, y) };
        if result != expected(&self.job) || is_infinity != is_blank {
            return Err(Error::WrongResult);
        }
        let phases: Vec<_> = cycles.iter().filter(|(phase, _)| *phase != PRECOMPUTE).collect();
        let own = phases.iter().map(|phase| phase.1).sum();
        Ok(Outcome { result, cycles: own, precompute_cycles: cycles.total() - own, phases, mode })
    }
}

impl Run for Loaded {
    fn description(&self) -> &'static Description {
        &cryptosim_ecc::DESCRIPTION
    }

    fn model(&self) -> Box<dyn Model> {
        Machine::boxed(Processor::start(self.program.clone(), &self.operands))
    }

    fn fast_output(&self) -> Result<Output, Error> {
        let (raw, cycles) = self.jump(|_| ());
        Ok(Output { raw, cycles, mode: Mode::Fast })
    }

    fn last_cycle(&self) -> u64 {
        self.jump(|_| ()).1.total()
    }

    /// A bound from the program alone, since the last cycle costs a run in `fast` mode.
    fn cycle_limit(&self) -> u64 {
        self.program.most_cycles()
    }
}
