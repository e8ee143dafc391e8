//! The host's library for a system: it loads keys, submits requests and checks the answers.

use cryptosim_engine::{self as engine, Command, Exponent, Key, Refusal, Request, Status, Usage};
use cryptosim_kernel::{Circuit, Machine, Model, Operands, PhaseCycles};
use cryptosim_text::refuse;
use num_bigint::BigUint;

use super::{Error, System};
use crate::lanes::{self, Check, Power};
use crate::number::{length, to_bits, to_integer};
use crate::{Design, Exponentiation, Job, Mode, Output, exponentiation};

/// A request that has been answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The processor, which is free again.
    pub core: usize,
    /// It agrees with num-bigint, or else came from the lanes and passed their residue test.
    pub result: BigUint,
    /// The cycles since the host submitted it.
    pub latency: u64,
}

/// A request that is not answered yet.
#[derive(Clone)]
struct Outstanding {
    job: Job,
    /// What should reach the processor.
    operands: Operands,
    submitted: u64,
    /// What the lanes made of it, if they worked it out.
    from_lanes: Option<BigUint>,
}

/// A running system and its host. The host itself takes no time.
pub struct Driver {
    design: Design,
    config: engine::Config,
    mode: Mode,
    pub(super) hardware: engine::System,
    /// The host's own copy of each loaded key, for the check.
    keys: Vec<(Job, Operands)>,
    /// For each processor.
    outstanding: Vec<Option<Outstanding>>,
    /// `None` keeps the jobs out of the lanes.
    check: Option<Check>,
    answered: u64,
    has_shown: bool,
    /// The answers that were held against num-bigint.
    pub(super) checked: u64,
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
            check: None,
            answered: 0,
            has_shown: false,
            checked: 0,
            now: 0,
        }
    }

    /// In `fast` mode, works the processors' jobs out side by side. num-bigint then takes the answers
    /// that `check` names.
    pub fn in_lanes(self, check: Check) -> Self {
        Self { check: Some(check), ..self }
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
        let stored = (key.clone(), operands.clone());
        let exponents = [Default::default(), (operands.exponent.clone(), needed)];
        // Primes of very unequal lengths do not fit, and their fields stay empty.
        let fits = |field: &BigUint| length(field) <= self.config.half_bits();
        let fields = key.crt_fields.as_ref().filter(|fields| fields.iter().all(fits));
        let crt = fields.map_or(Default::default(), |fields| fields.each_ref().map(to_bits));
        let (slot, Operands { modulus, r_squared: factor, .. }) = (self.keys.len(), operands);
        self.hardware.read_key(slot, &Key { modulus, factor, exponents, crt });
        while !self.hardware.is_idle() {
            self.advance(1).map_err(|_| Error::StoreFull(self.config.keys))?;
        }
        self.keys.push(stored);
        Ok(Request { slot: slot as u8, exponent: Exponent::Private })
    }

    /// Asks processor `core` to raise `base` to a stored exponent.
    pub fn submit(&mut self, core: usize, request: Request, base: &BigUint) -> Result<(), Error> {
        let key = self
            .keys
            .get(usize::from(request.slot))
            .filter(|_| request.exponent == Exponent::Private);
        let (key, of_key) = key.ok_or(Refusal::UnknownKey(core))?;
        let job = Job::new(key.modulus().clone(), key.exponent().clone(), base.clone())?;
        let entry = self
            .outstanding
            .get_mut(core)
            .ok_or_else(|| refuse!(OutOfRange, "core", "there is no processor {core}"))?;
        if entry.is_some() {
            return Err(Refusal::Busy(core).into());
        }
        let operands = Operands { base: to_bits(job.base()), ..of_key.clone() };
        self.hardware.request(core, request, &operands.base);
        *entry = Some(Outstanding { job, operands, submitted: self.now, from_lanes: None });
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
            if self.check.is_some() {
                self.supply_results()?;
            }
            match self.hardware.status() {
                Some(Status::Done(core)) => return self.answer(core).map(Some),
                Some(Status::Refused(refusal)) => return Err(refusal.into()),
                Some(Status::Void) | None => {}
            }
        }
        Ok(None)
    }

    /// As [`Circuit::run_toggling`]. No answer comes on those edges.
    pub(super) fn advance_toggling(&mut self, limit: u64, toggles: &mut Vec<u32>) -> u64 {
        let edges =
            if self.needs_polling() { 0 } else { self.hardware.run_toggling(limit, toggles) };
        self.now += edges;
        edges
    }

    fn needs_polling(&self) -> bool {
        self.hardware.is_idle() && self.outstanding.iter().any(Option::is_some)
    }

    /// A processor that was sent other operands than its job's is left to work its own answer out.
    fn supply_results(&mut self) -> Result<(), Error> {
        let power = |(core, received): (usize, &Operands)| {
            let Outstanding { job, operands, .. } = self.outstanding[core].as_ref()?;
            let power =
                Power { base: job.base(), exponent: job.exponent(), modulus: job.modulus() };
            (received == operands).then_some((core, power))
        };
        let (cores, powers): (Vec<_>, Vec<_>) =
            self.hardware.deferred().into_iter().filter_map(power).unzip();
        for (core, result) in cores.into_iter().zip(lanes::exponentiate(&powers)?) {
            self.hardware.supply(core, to_bits(&result));
            if let Some(outstanding) = &mut self.outstanding[core] {
                outstanding.from_lanes = Some(result);
            }
        }
        Ok(())
    }

    fn answer(&mut self, core: usize) -> Result<Answer, Error> {
        let Outstanding { job, submitted, from_lanes, .. } =
            self.outstanding[core].take().ok_or(crate::Error::WrongResult)?;
        let raw = self.hardware.data(core);
        let is_sampled = |check: Check| check.takes(self.answered, 0..u64::MAX);
        // Reports show processor 0's first answer.
        let is_shown = core == 0 && !std::mem::replace(&mut self.has_shown, true);
        let is_taken = is_shown || self.check.is_none_or(is_sampled);
        self.answered += 1;
        let result = match from_lanes {
            Some(result) if !is_taken && result == to_integer(&raw) => result,
            _ => {
                self.checked += 1;
                let output = Output { raw, cycles: PhaseCycles::default(), mode: self.mode };
                exponentiation::check(&job, 0, output)?.result
            }
        };
        Ok(Answer { core, result, latency: self.now - submitted })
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
