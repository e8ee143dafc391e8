//! A design with its seeded secret, ready to be measured.

use cryptosim_catalog::blinding::{self, Blinding, Group};
use cryptosim_catalog::ecc::host::Loaded;
use cryptosim_catalog::ecc::{self, Curve};
use cryptosim_catalog::system::{Crowd, System};
use cryptosim_catalog::{Design, Exponentiation, Job, Run, host};
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_text::require;
use num_bigint::BigUint;

use crate::trial::{Machine, Trial};
use crate::{Error, Probe};

/// The t-test keeps 32 bytes for each.
pub(crate) const MOST_SAMPLES: u64 = 1 << 22;

/// With fewer bits, guessing gets them all too often for a verdict.
const SHORTEST_SECRET: usize = 16;

/// What is measured.
#[derive(Clone)]
pub enum Hardware {
    /// An RSA design alone.
    Bare(Design),
    /// Processor 0 of a system, while any others work on other keys.
    System(Box<System>),
    /// The elliptic-curve processor.
    Curve(ecc::Design, Box<Curve>),
}

/// The hardware, its host's countermeasures and the measurement.
#[derive(Clone)]
pub struct Setup {
    /// What is measured.
    pub hardware: Hardware,
    /// Whether the job is the half modulo p of an exponentiation by CRT. Its exponent gives N's factors away.
    pub is_half: bool,
    /// What the host randomises.
    pub blinding: Blinding,
    /// The window and the noise.
    pub probe: Probe,
    /// For the key, the inputs, the blinding and the noise.
    pub seed: u64,
}

impl Setup {
    /// The cycles of a trace: those of the longest job. It needs no key, whose primes may take minutes.
    pub fn cycles(&self) -> Result<u64, Error> {
        let spare = self.blinding.spare_bits();
        let longest = |design: &Design| -> Result<u64, Error> {
            let modulus = ones(design.bits());
            let exponent = ones(host::private_exponent_bits(design, &modulus) + spare);
            Ok(Exponentiation::new(design, &Job::new(modulus, exponent, BigUint::ZERO)?)?
                .last_cycle())
        };
        match &self.hardware {
            Hardware::Bare(design) => longest(design),
            // Its transfers may wait for one other processor's.
            Hardware::System(system) => {
                Ok(longest(&system.design)? + 2 * system.formula_transfers())
            }
            Hardware::Curve(design, curve) => {
                let bits = host::length(&(curve.order() * curve.cofactor()));
                let bits = if spare > 0 { bits + spare } else { host::length(curve.order()) };
                let job = ecc::Job::multiply(curve, ones(bits), curve.generator().clone())?;
                Ok(Loaded::new(design, &job)?.last_cycle())
            }
        }
    }

    pub(crate) fn secret_bits(&self) -> usize {
        match &self.hardware {
            Hardware::Bare(design) => design.bits(),
            Hardware::System(system) => system.design.bits(),
            Hardware::Curve(_, curve) => host::length(curve.order()),
        }
    }
}

/// The base or the point of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    /// The same every time.
    Fixed,
    Random,
}

/// A [`Setup`] with its secret.
#[derive(Clone)]
pub struct Assessment {
    pub(crate) setup: Setup,
    /// The cycles of a trace.
    pub(crate) cycles: u64,
    /// The private exponent or the scalar.
    pub(crate) secret: BigUint,
    /// Every secret is below it.
    pub(crate) order: BigUint,
    /// N, or on a curve p.
    modulus: BigUint,
    public_exponent: BigUint,
}

impl Assessment {
    /// Refuses traces that are too long to hold, and then makes the key.
    pub fn new(setup: Setup) -> Result<Self, Error> {
        let (bits, mut random) = (setup.secret_bits(), Random::new(setup.seed, "key", 0));
        require!(
            bits >= SHORTEST_SECRET,
            OutOfRange,
            "bits",
            "a secret of {bits} bits is too short for a verdict; it needs {SHORTEST_SECRET} or more"
        );
        let cycles = setup.cycles()?;
        setup.probe.check_fit(cycles, MOST_SAMPLES, "the statistics hold")?;
        let [secret, order, modulus, public_exponent] = match &setup.hardware {
            Hardware::Curve(_, curve) => [
                random.below(curve.order()),
                curve.order().clone(),
                curve.p().clone(),
                BigUint::ZERO,
            ],
            Hardware::Bare(_) | Hardware::System(_) => {
                let RsaKey { modulus, public_exponent, private } =
                    RsaKey::generate(bits << u32::from(setup.is_half), &mut random);
                let private = private.expect("a generated key has its private half");
                match setup.is_half {
                    true => [private.dp, &private.p - 1u32, private.p, public_exponent],
                    false => {
                        [private.d.clone(), blinding::order(&private), modulus, public_exponent]
                    }
                }
            }
        };
        Ok(Self { setup, cycles, secret, order, modulus, public_exponent })
    }

    /// The same on a system with this many `processors`, if the hardware is a system.
    pub(crate) fn with_processors(&self, processors: usize) -> Self {
        let mut assessment = self.clone();
        if let Hardware::System(system) = &mut assessment.setup.hardware {
            system.config.cores = processors;
        }
        assessment
    }

    /// The stream for item `index` of a `purpose`.
    pub(crate) fn random(&self, purpose: &str, index: u64) -> Random {
        Random::new(self.setup.seed, purpose, index)
    }

    /// A job on `secret`. All else that varies, the noise too, comes from `random`.
    pub(crate) fn trial(
        &self,
        secret: &BigUint,
        input: Input,
        mut random: Random,
    ) -> Result<Trial, Error> {
        let Setup { hardware, blinding, probe, .. } = &self.setup;
        let seed = if input == Input::Fixed { self.setup.seed } else { random.word() };
        let input = Random::new(seed, "input", 0).below(&self.modulus);
        let mut exponentiation = |design: &Design| -> Result<Job, Error> {
            let job = Job::new(self.modulus.clone(), secret.clone(), input.clone())?;
            let job = job.with_exponent_bits(host::private_exponent_bits(design, secret))?;
            let group = Group { order: &self.order, public_exponent: &self.public_exponent };
            Ok(blinding.exponentiation(design, &job, group, &mut random)?.job)
        };
        let (machine, secret) = match hardware {
            Hardware::Bare(design) => {
                let job = exponentiation(design)?;
                (Machine::Bare(Exponentiation::new(design, &job)?), job.exponent().clone())
            }
            Hardware::System(system) => {
                let job = exponentiation(&system.design)?;
                let crowd = Crowd::new(system, &job, Random::new(random.word(), "crowd", 0))?;
                (Machine::System(crowd.into()), job.exponent().clone())
            }
            Hardware::Curve(design, curve) => {
                let point =
                    curve.multiply(&(input % (&self.order - 1u32) + 1u32), curve.generator());
                let (blinded, scalar) =
                    blinding.multiplication(curve, (secret, &point), &mut random)?;
                let bits = ecc::host::scalar_bits(curve, &scalar);
                (Machine::Curve(*design, bits, Loaded::new(design, &blinded.job)?), scalar)
            }
        };
        Ok(Trial { machine, secret, probe: *probe, random })
    }
}
