//! The host's side of a run, for callers that watch or batch runs.

use cryptosim_kernel::{Bits, Isa, Jump, Model, Operands, PhaseCycles, Product};
use cryptosim_reference::montgomery::{Constants, r_squared};
use cryptosim_systolic::link::Link;
use cryptosim_timing::{Estimate, Table};
use num_bigint::BigUint;

pub use crate::design::capacity;
pub use crate::error::LONGEST_EXPONENT;
pub use crate::job::{check_modulus, length};
use crate::{Design, Error, Job, Mode, Outcome, Simulation};

/// What the host writes into `design` for `job`.
pub fn operands(design: &Design, job: &Job) -> Result<Operands, Error> {
    check_fit(design.bits(), job.modulus())?;
    Ok(Operands {
        modulus: to_bits(job.modulus()),
        base: to_bits(job.base()),
        exponent: to_bits(job.exponent()),
        exponent_bits: design.exponent_bits(job),
        r_squared: to_bits(&r_squared(job.modulus(), design.r_bits())),
    })
}

/// Refuses a modulus that is longer than K = `capacity`.
pub fn check_fit(capacity: usize, modulus: &BigUint) -> Result<(), Error> {
    let needed = length(modulus);
    if needed > capacity { Err(Error::ModulusDoesNotFit { needed, capacity }) } else { Ok(()) }
}

/// The H for a private exponent: the design's full length, so that its own length stays hidden.
pub fn private_exponent_bits(design: &Design, exponent: &BigUint) -> usize {
    design.full_exponent_bits().max(length(exponent))
}

/// The H that `design` runs `job` with.
pub fn exponent_bits(design: &Design, job: &Job) -> usize {
    design.exponent_bits(job)
}

/// The cycle on which `job` is due to finish, for progress bars and cycle windows.
pub fn last_cycle(design: &Design, job: &Job) -> u64 {
    let [modulus, base, r_squared] = Default::default();
    let (exponent, exponent_bits) = (to_bits(job.exponent()), design.exponent_bits(job));
    design.last_cycle(&Operands { modulus, base, r_squared, exponent, exponent_bits })
}

/// Clock period and area from `table`, or else from the design's paper.
pub fn timing(design: &Design, table: Option<&Table>) -> Estimate {
    table.map_or_else(|| design.timing(), |table| design.timing_from(table))
}

/// [`Design::load`] with the vector instructions chosen, so that tests can run each.
pub fn load(design: &Design, job: &Job, isa: Isa) -> Result<Simulation, Error> {
    Ok(Simulation::start(design, job, &operands(design, job)?, isa))
}

/// Starts `job` in `fast` mode.
pub fn jumper(design: &Design, job: &Job) -> Result<Box<dyn Jump>, Error> {
    Ok(design.jump(operands(design, job)?))
}

/// Runs a [`jumper`] to its end and checks the result.
pub fn finish_jumping(
    design: &Design,
    job: &Job,
    mut jumper: Box<dyn Jump>,
) -> Result<Outcome, Error> {
    check(job, design.exponent_bits(job), Mode::Fast, jumper.finish())
}

/// A design that runs one job after another. An array has its dual-port memory before it.
pub struct Station {
    design: Design,
    link: Option<Link>,
}

impl Station {
    /// `design`, with no modulus loaded.
    pub fn new(design: Design) -> Self {
        Self { design, link: design.array().map(Link::new) }
    }

    /// Runs and checks `job`. Also gives the cycles of its transfers, which are not in the outcome.
    pub fn run(&mut self, job: &Job, mode: Mode) -> Result<(Outcome, u64), Error> {
        let Some(link) = &mut self.link else { return Ok((self.design.run(job, mode)?, 0)) };
        let before = link.cycles;
        let operands = link.send(&operands(&self.design, job)?);
        let exponent_bits = operands.exponent_bits;
        let (raw, cycles) = compute(&self.design, operands, mode);
        Ok((check(job, exponent_bits, mode, (link.receive(&raw), cycles))?, link.cycles - before))
    }
}

fn compute(design: &Design, operands: Operands, mode: Mode) -> (Bits, PhaseCycles) {
    if mode == Mode::Fast {
        return design.jump(operands).finish();
    }
    let mut model = design.start(&operands, Isa::detect());
    model.run_to(u64::MAX);
    (model.result(), model.cycles().clone())
}

/// [`Design::run`] with `base`, which is below 2N and congruent to the job's, loaded as it is.
pub fn run_unreduced(
    design: &Design,
    job: &Job,
    base: &BigUint,
    mode: Mode,
) -> Result<Outcome, Error> {
    let operands = Operands { base: to_bits(base), ..operands(design, job)? };
    check(job, operands.exponent_bits, mode, compute(design, operands, mode))
}

/// One unreduced product of operands below 2N, and the cycles from one product to the next.
///
/// A design's first product multiplies the base by R² mod N, so `b` is loaded in that place.
pub fn multiply(
    design: &Design,
    constants: &Constants,
    [a, b]: [&BigUint; 2],
    mode: Mode,
) -> Result<(BigUint, u64), Error> {
    check_fit(design.bits(), &constants.modulus)?;
    let operands = Operands {
        modulus: to_bits(&constants.modulus),
        base: to_bits(a),
        exponent: Bits::default(),
        exponent_bits: 1,
        r_squared: to_bits(b),
    };
    let products: Vec<Product> = match mode {
        Mode::Step => products(design.start(&operands, Isa::detect()).as_mut()).take(2).collect(),
        Mode::Fast => {
            let mut jumper = design.jump(operands);
            std::iter::from_fn(|| jumper.next_product()).take(2).collect()
        }
    };
    match &products[..] {
        [first, second] if to_integer(&first.z) == constants.product(a, b).raw => {
            Ok((to_integer(&first.z), second.cycle - first.cycle))
        }
        _ => Err(Error::WrongResult),
    }
}

/// Runs `model` to its end, a product at a time.
pub fn products(model: &mut dyn Model) -> impl Iterator<Item = Product> {
    std::iter::from_fn(move || {
        (!model.is_done()).then(|| {
            model.advance(u64::MAX);
            model.product()
        })
    })
    .flatten()
}

/// The model inside a simulation.
pub fn model<J>(simulation: &mut Simulation<J>) -> &mut dyn Model {
    simulation.model.as_mut()
}

/// The model, without the host's check at its end.
pub fn into_model<J>(simulation: Simulation<J>) -> Box<dyn Model> {
    simulation.model
}

pub(crate) fn check(
    job: &Job,
    exponent_bits: usize,
    mode: Mode,
    (raw, cycles): (Bits, PhaseCycles),
) -> Result<Outcome, Error> {
    let raw = to_integer(&raw);
    // The last product is at most N, and it is N only for a result of zero.
    let result = if raw == *job.modulus() { BigUint::ZERO } else { raw.clone() };
    if result != job.base().modpow(job.exponent(), job.modulus()) {
        return Err(Error::WrongResult);
    }
    let phases = cycles.iter().collect();
    Ok(Outcome { result, raw, cycles: cycles.total(), phases, exponent_bits, mode })
}

/// A number as a model takes it.
pub fn to_bits(value: &BigUint) -> Bits {
    Bits::from_limbs(value.to_u64_digits())
}

/// A model's value as a number.
pub fn to_integer(value: &Bits) -> BigUint {
    BigUint::new(
        value.limbs().iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_check_refuses_anything_but_the_result_or_n_for_zero() {
        let passes = |base: u32, raw: u64| {
            let job = Job::new(9u32.into(), 2u32.into(), base.into()).unwrap();
            check(&job, 2, Mode::Step, (raw.into(), PhaseCycles::default())).is_ok()
        };
        assert!(passes(2, 4) && passes(3, 0) && passes(3, 9));
        assert!(!passes(2, 5) && !passes(2, 13) && !passes(2, 9) && !passes(3, 18));
    }
}
