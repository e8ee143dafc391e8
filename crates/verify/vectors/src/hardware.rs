//! The catalog's designs as the hardware of an operation. Vectors reach a design only through here.

use std::sync::{Mutex, PoisonError};

use cryptosim_catalog::ecc::{self, Scheduler};
use cryptosim_catalog::host::{self, length, to_integer};
use cryptosim_catalog::lanes::Power;
use cryptosim_catalog::pka::{self, Scheme};
use cryptosim_catalog::{
    Choice, Design, Exponentiation, Job, LoneProduct, Mode, Multiplied, Operation, Run, crt,
};
use cryptosim_kernel::{Bits, Method, Operands, Order};
use cryptosim_ops::{
    Field, Hardware, HardwareError, InnerLoop, Op, PointJob, Products, Steps, Values,
};
use cryptosim_reference::curve::{Curve, Point};
use cryptosim_reference::montgomery::Constants;
use cryptosim_reference::rsa::Private;
use cryptosim_text::require;
use num_bigint::BigUint;

use crate::{Error, protocol};

/// Refuses a design whose own steps are not those that `steps` show.
pub(crate) fn check_steps(steps: Steps, design: &Design) -> Result<(), Error> {
    let hardware = host::hardware(design);
    let Method { order, window, digit_bits, .. } = hardware.method();
    let product = Operands::lone_product([3, 1, 1].map(Bits::from));
    let names_factors = hardware.jump(product).next_factors().is_some();
    let is_binary =
        order == Order::RightToLeft && window == 1 && (digit_bits == 1 || steps == Steps::Product);
    require!(
        is_binary || names_factors,
        Inapplicable,
        "steps",
        "‹steps› follows the binary method, and its iterations radix 2; use ‹window› 1 with ‹steps› product or ‹radix› 2"
    );
    Ok(())
}

/// The design that gives raw results and cycles. Without one, num-bigint gives the answers.
pub(crate) struct Host {
    /// With a private key, the design that takes one half.
    design: Option<Design>,
    ecc: Option<ecc::Design>,
    engines: Option<Engines>,
    mode: Mode,
}

/// The signature engine. A digest's length is built into it, and a user's cases may have several.
struct Engines {
    op: Op,
    choice: Choice,
    bits: usize,
    scheduler: Scheduler,
    built: Mutex<Vec<pka::Design>>,
}

impl Engines {
    fn for_scheme(&self, scheme: Scheme) -> Result<pka::Design, cryptosim_catalog::Error> {
        let mut built = self.built.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = built.iter().find(|design| design.scheme == scheme) {
            return Ok(known.clone());
        }
        let design = self.choice.build_pka_with(scheme, Some(self.bits), self.scheduler)?;
        built.push(design.clone());
        Ok(design)
    }
}

impl Host {
    /// `choice` with a capacity of `bits`. `scheduler` plans any elliptic-curve programs.
    pub(crate) fn new(
        op: Op,
        choice: Option<Choice>,
        bits: usize,
        stepped: bool,
        scheduler: Scheduler,
    ) -> Result<Self, Error> {
        let (mut design, mut ecc, mut engines) = (None, None, None);
        match choice {
            Some(choice) if choice.arch().does(Operation::Points) => {
                ecc = Some(ecc::host::with_scheduler(choice.build_ecc(bits)?, scheduler));
            }
            Some(choice) if choice.arch().does(Operation::Protocols) => {
                // No engine is built with the first version, which orders no pipeline.
                let scheduler = if scheduler == Scheduler::V1 { Scheduler::V2 } else { scheduler };
                engines = Some(Engines { op, choice, bits, scheduler, built: Mutex::default() });
            }
            Some(choice) => design = Some(choice.build(bits)?),
            None => {}
        }
        Ok(Self { design, ecc, engines, mode: if stepped { Mode::Step } else { Mode::Fast } })
    }

    /// An exponentiator's log₂R.
    pub(crate) fn r_bits(&self) -> Option<usize> {
        self.design.map(|design| design.r_bits())
    }

    /// A design's raw result for `base` loaded as it is. Its H and cycles go into `values`.
    ///
    /// The last product is at most N, so it is the reduced result unless that is zero. A result
    /// `from_lanes` then needs only the design's timetable.
    fn run(
        &self,
        design: &Design,
        (job, base): (&Job, &BigUint),
        from_lanes: Option<&BigUint>,
        values: &mut Values,
    ) -> Result<BigUint, cryptosim_catalog::Error> {
        let run = Exponentiation::new(design, job)?.with_unreduced_base(base);
        let (raw, cycles) = match from_lanes.filter(|result| result.bits() > 0) {
            Some(result) => (result.clone(), run.last_cycle()),
            None => run.checked(self.mode).map(|outcome| (outcome.raw, outcome.cycles))?,
        };
        values.insert(Field::ExponentBits, run.operands.exponent_bits.into());
        values.insert(Field::Cycles, cycles.into());
        Ok(raw)
    }
}

impl Hardware for Host {
    fn is_present(&self) -> bool {
        self.design.is_some() || self.ecc.is_some() || self.engines.is_some()
    }

    fn is_stepped(&self) -> bool {
        self.mode == Mode::Step
    }

    fn inner_loop(&self) -> Option<InnerLoop> {
        let Method { multiplicand_shift, digit_bits, .. } = host::hardware(&self.design?).method();
        Some(InnerLoop { shift: multiplicand_shift, digit_bits })
    }

    fn left_to_right(&self, values: &Values) -> Option<Products> {
        let hardware = host::hardware(&self.design?);
        let [modulus, base, exponent, r_squared] =
            [Field::Modulus, Field::Base, Field::Exponent, Field::R2ModN]
                .map(|it| host::to_bits(&values[&it]));
        let exponent_bits = usize::try_from(&values[&Field::ExponentBits]).ok()?;
        let operands = Operands { modulus, base, exponent, exponent_bits, r_squared };
        let mut jumper =
            (hardware.method().order == Order::LeftToRight).then(|| hardware.jump(operands))?;
        Some(Box::new(std::iter::from_fn(move || {
            let (factors, product) = jumper.next_factors().zip(jumper.next_product())?;
            Some((product.index, factors.map(|it| to_integer(&it))))
        })))
    }

    fn multiply(
        &self,
        constants: &Constants,
        [a, b]: [&BigUint; 2],
        values: &mut Values,
    ) -> Result<BigUint, HardwareError> {
        let Some(design) = &self.design else { return Ok(constants.product(a, b).raw) };
        let Multiplied { raw, cycles } =
            LoneProduct::new(design, constants, a, b)?.checked(self.mode)?;
        values.insert(Field::Cycles, cycles.into());
        Ok(raw)
    }

    fn exponentiate(
        &self,
        power: Power<'_>,
        exponent_bits: Option<usize>,
        from_lanes: Option<&BigUint>,
        values: &mut Values,
    ) -> Result<BigUint, HardwareError> {
        let Power { base, exponent, modulus } = power;
        let bits = exponent_bits.unwrap_or(length(exponent));
        host::check_exponent(exponent, bits)?;
        let Some(design) = &self.design else {
            values.insert(Field::ExponentBits, bits.into());
            return Ok(from_lanes.cloned().unwrap_or_else(|| power.alone()));
        };
        let mut job = Job::new(modulus.clone(), exponent.clone(), base.clone())?;
        if exponent_bits.is_some() {
            job = job.with_exponent_bits(bits)?;
        }
        Ok(self.run(design, (&job, base), from_lanes, values)?)
    }

    fn exponentiate_halves(
        &self,
        key: &Private,
        base: &BigUint,
        from_lanes: &[BigUint],
        values: &mut Values,
    ) -> Result<(), HardwareError> {
        let Some(design) = &self.design else { return Ok(()) };
        for (half, job) in crt::jobs(design, key, base)?.iter().enumerate() {
            let raw = self.run(design, (job, job.base()), from_lanes.get(half), values)?;
            values.insert([Field::RawP, Field::RawQ][half], raw);
        }
        Ok(())
    }

    fn confirm(
        &self,
        curve: Option<&Curve>,
        operands: &Values,
        values: &mut Values,
    ) -> Result<(), HardwareError> {
        let Some(engines) = &self.engines else { return Ok(()) };
        values.merge(operands.clone());
        let job = protocol::job(engines.op, curve, values);
        let (scheme, inputs) = job.expect("the parameters have been checked");
        let loaded = engines.for_scheme(scheme)?.load(inputs)?;
        let output = loaded.output(self.mode)?;
        if loaded
            .design
            .answer(&output.raw)
            .0
            .iter()
            .any(|(name, it)| values[&protocol::field(name)] != *it)
        {
            return Err(cryptosim_catalog::Error::WrongResult.into());
        }
        values.insert(Field::Cycles, output.cycles.total().into());
        Ok(())
    }

    fn on_curve(
        &self,
        curve: &Curve,
        job: PointJob,
        values: &mut Values,
    ) -> Result<Point, HardwareError> {
        let has_tables = matches!(job, PointJob::Multiply(..));
        let job = match job {
            PointJob::Multiply(scalar, point) => ecc::Job::multiply(curve, scalar, point),
            PointJob::Add(p, q) => ecc::Job::add(curve, p, q),
            PointJob::Double(point) => ecc::Job::double(curve, point),
        }?;
        let Some(design) = &self.ecc else { return Ok(ecc::host::expected(&job)) };
        let outcome = design.run(&job, self.mode)?;
        values.insert(Field::Cycles, outcome.cycles.into());
        if has_tables {
            values.insert(Field::PrecomputeCycles, outcome.precompute_cycles.into());
        }
        Ok(outcome.result)
    }
}
