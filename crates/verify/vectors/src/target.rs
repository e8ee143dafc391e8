//! The core that a set is aimed at: parameters that have been checked, and the design if it is one of
//! ours. Operations reach a design only through here.

use cryptosim_catalog::ecc::{self, Scheduler};
use cryptosim_catalog::host::{self, length};
use cryptosim_catalog::{
    Choice, Design, Exponentiation, Job, LoneProduct, Mode, Multiplied, Operation, Run, crt,
};
use cryptosim_kernel::{Jump, Method, Operands, Order};
use cryptosim_reference::curve::{Curve, Point};
use cryptosim_reference::montgomery::Constants;
use cryptosim_reference::rsa::{Private, RsaKey};
use num_bigint::BigUint;

use crate::vector::Values;
use crate::{Error, Field};

pub(crate) struct Target {
    /// K, the modulus capacity.
    pub(crate) bits: usize,
    pub(crate) r_bits: usize,
    pub(crate) word_bits: usize,
    pub(crate) exponent_bits: Option<usize>,
    /// The capacity for each prime of an RSA key, and its R.
    pub(crate) half_bits: usize,
    pub(crate) half_r_bits: usize,
    pub(crate) hardware: Hardware,
    /// What every vector shares. A generator draws what is left open.
    pub(crate) modulus: Option<BigUint>,
    pub(crate) key: Option<RsaKey>,
    pub(crate) curve: Option<Curve>,
    /// Operands that every vector shares: the exponent, or the three fields of the first point.
    pub(crate) pinned: Values,
    /// Whether a modulus may be even: no Montgomery form is involved.
    pub(crate) takes_even_modulus: bool,
}

impl Target {
    /// With 4N ≤ R, products of operands below 2N stay below 2N and need no subtraction.
    pub(crate) fn has_margin(&self) -> bool {
        self.r_bits >= self.bits + 2
    }

    /// Refuses a modulus that this core cannot work in.
    pub(crate) fn check_modulus(&self, modulus: &BigUint) -> Result<(), Error> {
        match self.takes_even_modulus {
            true => host::check_modulus_size(modulus)?,
            false => host::check_modulus(modulus)?,
        }
        Ok(host::check_fit(self.bits, modulus)?)
    }

    /// The bits that a layout gives `field`, unless the operation says otherwise.
    pub(crate) fn usual_width(&self, field: Field) -> usize {
        use Field::*;
        match field {
            Tags => 0,
            Infinity | Infinity2 | ResultInfinity => 1,
            Index | Cycles | PrecomputeCycles => 64,
            Order | Scalar => self.curve.as_ref().map_or(0, |curve| length(curve.order())),
            U | X | Y | X2 | Y2 | ResultX | ResultY => self.bits,
            ExponentBits | RBits | HalfRBits => 32,
            NPrimeWord => self.word_bits,
            NPrime => self.r_bits,
            P | Q | Dp | Dq | Qinv | Mp | Mq | RawP | RawQ | R2ModP | R2ModQ => self.half_bits,
            Exponent => self.exponent_bits.unwrap_or(self.bits),
            Modulus | A | B | Base | E | Result | Raw | RModN | R2ModN | RInv => self.bits,
        }
    }

    /// [`Self::usual_width`], but `raw` has a bit for the carry out of K bits.
    pub(crate) fn width_with_carry(&self, field: Field) -> usize {
        self.usual_width(field) + usize::from(field == Field::Raw)
    }
}

/// What a design asks of the parameters that stand beside it.
pub(crate) struct Demands {
    pub(crate) name: &'static str,
    pub(crate) r_bits: usize,
    pub(crate) has_points: bool,
}

impl Demands {
    pub(crate) fn of(choice: Choice, bits: usize) -> Result<Self, Error> {
        let has_points = choice.arch().does(Operation::Points);
        Ok(Self { name: choice.arch().name(), r_bits: choice.arithmetic(bits)?.r_bits, has_points })
    }
}

/// The design that gives raw results and cycles. Without one, num-bigint gives the answers.
pub(crate) struct Hardware {
    /// With a private key, the design that takes one half.
    design: Option<Design>,
    ecc: Option<ecc::Design>,
    mode: Mode,
}

impl Hardware {
    /// `choice` with a capacity of `bits`. `scheduler` plans any elliptic-curve programs.
    pub(crate) fn new(
        choice: Option<Choice>,
        bits: usize,
        stepped: bool,
        scheduler: Scheduler,
    ) -> Result<Self, Error> {
        let (mut design, mut ecc) = (None, None);
        match choice {
            Some(choice) if Demands::of(choice, bits)?.has_points => {
                ecc = Some(ecc::host::with_scheduler(choice.build_ecc(bits)?, scheduler));
            }
            Some(choice) => design = Some(choice.build(bits)?),
            None => {}
        }
        Ok(Self { design, ecc, mode: if stepped { Mode::Step } else { Mode::Fast } })
    }

    /// Whether a design works the vectors out.
    pub(crate) fn is_present(&self) -> bool {
        self.design.is_some() || self.ecc.is_some()
    }

    /// Whether it does so clock by clock.
    pub(crate) fn is_stepped(&self) -> bool {
        self.mode == Mode::Step
    }

    /// An exponentiator's log₂R.
    pub(crate) fn r_bits(&self) -> Option<usize> {
        self.design.map(|design| design.r_bits())
    }

    /// How an exponentiator multiplies.
    pub(crate) fn method(&self) -> Option<Method> {
        self.design.map(|design| host::hardware(&design).method())
    }

    /// The exponentiation of a vector's `values` in `fast` mode, if the design goes left to right.
    pub(crate) fn left_to_right(&self, values: &Values) -> Option<Box<dyn Jump>> {
        let hardware = host::hardware(&self.design?);
        let [modulus, base, exponent, r_squared] =
            [Field::Modulus, Field::Base, Field::Exponent, Field::R2ModN]
                .map(|it| host::to_bits(&values[&it]));
        let exponent_bits = usize::try_from(&values[&Field::ExponentBits]).ok()?;
        let operands = Operands { modulus, base, exponent, exponent_bits, r_squared };
        (hardware.method().order == Order::LeftToRight).then(|| hardware.jump(operands))
    }

    /// The raw Montgomery product. A design's cycles go into `values`.
    pub(crate) fn multiply(
        &self,
        constants: &Constants,
        [a, b]: [&BigUint; 2],
        values: &mut Values,
    ) -> Result<BigUint, Error> {
        let Some(design) = &self.design else { return Ok(constants.product(a, b).raw) };
        let Multiplied { raw, cycles } =
            LoneProduct::new(design, constants, a, b)?.checked(self.mode)?;
        values.insert(Field::Cycles, cycles.into());
        Ok(raw)
    }

    /// A design's raw result for `base` loaded as it is. Its H and cycles go into `values`.
    ///
    /// The last product is at most N, so it is the reduced result unless that is zero. A result
    /// `from_lanes` then needs only the design's timetable.
    pub(crate) fn exponentiate(
        &self,
        job: &Job,
        base: &BigUint,
        from_lanes: Option<&BigUint>,
        values: &mut Values,
    ) -> Result<Option<BigUint>, Error> {
        let Some(design) = &self.design else { return Ok(None) };
        let run = Exponentiation::new(design, job)?.with_unreduced_base(base);
        let (raw, cycles) = match from_lanes.filter(|result| result.bits() > 0) {
            Some(result) => (result.clone(), run.last_cycle()),
            None => run.checked(self.mode).map(|outcome| (outcome.raw, outcome.cycles))?,
        };
        values.insert(Field::ExponentBits, run.operands.exponent_bits.into());
        values.insert(Field::Cycles, cycles.into());
        Ok(Some(raw))
    }

    /// Adds to `values` what a design gives modulo each prime of `key`.
    pub(crate) fn exponentiate_halves(
        &self,
        key: &Private,
        base: &BigUint,
        from_lanes: &[BigUint],
        values: &mut Values,
    ) -> Result<(), Error> {
        let Some(design) = &self.design else { return Ok(()) };
        for (half, job) in crt::jobs(design, key, base)?.iter().enumerate() {
            let raw = self.exponentiate(job, job.base(), from_lanes.get(half), values)?;
            values.extend(raw.map(|raw| ([Field::RawP, Field::RawQ][half], raw)));
        }
        Ok(())
    }

    /// The point that `job` comes to, and a design's cycles for its tables. The rest of its cycles
    /// go into `values`.
    pub(crate) fn on_curve(
        &self,
        job: &ecc::Job,
        values: &mut Values,
    ) -> Result<(Point, Option<u64>), Error> {
        let Some(design) = &self.ecc else { return Ok((ecc::host::expected(job), None)) };
        let outcome = design.run(job, self.mode)?;
        values.insert(Field::Cycles, outcome.cycles.into());
        Ok((outcome.result, Some(outcome.precompute_cycles)))
    }
}
