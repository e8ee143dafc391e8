//! The host's library for a system: it loads keys, submits requests and checks every answer.

use cryptosim_engine::{self as engine, Command, Exponent, Key, Refusal, Request, Status, Usage};
use cryptosim_kernel::{Circuit, Machine, Model, PhaseCycles};
use cryptosim_text::refuse;
use num_bigint::BigUint;

use super::{Error, System};
use crate::number::to_bits;
use crate::{Design, Exponentiation, Job, Mode, Output, exponentiation};

/// A request that has been answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The processor, which is free again.
    pub core: usize,
    /// It agrees with num-bigint.
    pub result: BigUint,
    /// The cycles since the host submitted it.
    pub latency: u64,
}

/// A running system and its host. The host itself takes no time.
pub struct Driver {
    design: Design,
    config: engine::Config,
    mode: Mode,
    hardware: engine::System,
    /// The host's own copy of each loaded key, for the check.
    keys: Vec<Job>,
    /// For each processor, its job and when that was submitted.
    outstanding: Vec<Option<(Job, u64)>>,
    now: u64,
}

impl Driver {
    /// Powers the system up.
    pub fn new(&System { design, config, .. }: &System, mode: Mode) -> Self {
        let hardware = engine::System::new(config, mode == Mode::Step);
        Self {
            design,
            config,
            mode,
            hardware,
            keys: Vec::new(),
            outstanding: vec![None; config.cores],
            now: 0,
        }
    }

    /// Puts the modulus and the exponent of `key` into the next slot, while no request is out, and
    /// gives the request that uses them.
    pub fn load_key(&mut self, key: &Job) -> Result<Request, Error> {
        if let Some(core) = self.outstanding.iter().position(Option::is_some) {
            return Err(Refusal::Busy(core).into());
        }
        let operands = Exponentiation::new(&self.design, key)?.operands;
        let (needed, given) = (operands.exponent_bits, self.config.exponent_bits);
        if needed > given {
            return Err(crate::Error::ExponentDoesNotFit { needed, given }.into());
        }
        let exponents = [Default::default(), (operands.exponent, needed)];
        let slot = self.keys.len();
        self.hardware.read_key(
            slot,
            &Key { modulus: operands.modulus, factor: operands.r_squared, exponents },
        );
        while !self.hardware.is_idle() {
            self.advance(1).map_err(|_| Error::StoreFull(self.config.keys))?;
        }
        self.keys.push(key.clone());
        Ok(Request { slot: slot as u8, exponent: Exponent::Private })
    }

    /// Asks processor `core` to raise `base` to a stored exponent.
    pub fn submit(&mut self, core: usize, request: Request, base: &BigUint) -> Result<(), Error> {
        let key = self
            .keys
            .get(usize::from(request.slot))
            .filter(|_| request.exponent == Exponent::Private);
        let key = key.ok_or(Refusal::UnknownKey(core))?;
        let job = Job::new(key.modulus().clone(), key.exponent().clone(), base.clone())?;
        let entry = self
            .outstanding
            .get_mut(core)
            .ok_or_else(|| refuse!(OutOfRange, "core", "there is no processor {core}"))?;
        if entry.is_some() {
            return Err(Refusal::Busy(core).into());
        }
        self.hardware.request(core, request, &to_bits(job.base()));
        *entry = Some((job, self.now));
        Ok(())
    }

    /// Takes up to `limit` edges, and stops early at an answer. It polls while any is due.
    pub fn advance(&mut self, limit: u64) -> Result<Option<Answer>, Error> {
        let end = self.now.saturating_add(limit);
        while self.now < end {
            if self.needs_polling() {
                self.hardware.command(Command::Polling as u8);
            }
            self.now += self.hardware.run(end - self.now);
            match self.hardware.status() {
                Some(Status::Done(core)) => return self.answer(core).map(Some),
                Some(Status::Refused(refusal)) => return Err(refusal.into()),
                Some(Status::Void) | None => {}
            }
        }
        Ok(None)
    }

    fn needs_polling(&self) -> bool {
        self.hardware.is_idle() && self.outstanding.iter().any(Option::is_some)
    }

    fn answer(&mut self, core: usize) -> Result<Answer, Error> {
        let (job, submitted) = self.outstanding[core].take().ok_or(crate::Error::WrongResult)?;
        let output = Output {
            raw: self.hardware.data(core),
            cycles: PhaseCycles::default(),
            mode: self.mode,
        };
        let outcome = exponentiation::check(&job, 0, output)?;
        Ok(Answer { core, result: outcome.result, latency: self.now - submitted })
    }

    /// The cycles since power-up.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// No answer comes before the last of this many edges.
    pub fn horizon(&self) -> u64 {
        if self.needs_polling() { 1 } else { self.hardware.horizon() }
    }

    /// The cycles that the shared resources and each processor have been in use for.
    pub fn usage(&self) -> (Usage, Vec<u64>) {
        (self.hardware.usage(), self.hardware.working().collect())
    }

    pub(super) fn into_model(self) -> Box<dyn Model> {
        Machine::boxed(self.hardware)
    }
}
