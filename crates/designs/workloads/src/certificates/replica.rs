//! One replica: worker threads on one CPU, a scheduler, and an engine.
//!
//! The fanout numbers the requests, and request j goes to thread j mod W of every replica.
//!
//! ```text
//! Idle ─► Receiving ─► Checking ─► Waiting ─► Signing ─► Idle
//!         group wait   the CPU     the mutex  its processor
//! ```

use cryptosim_catalog::Job;
use cryptosim_catalog::lanes::Check;
use cryptosim_catalog::system::{Answer, Driver, Request};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::combiner::Reply;
use super::keys;
use super::setup::{Forgery, Scheduler, Setup};
use crate::Error;

enum Stage {
    Idle,
    /// Until this cycle.
    Receiving(u64),
    Checking(u64),
    Waiting,
    Signing(usize, String),
}

struct Thread {
    /// The one that it works on, or will next.
    request: usize,
    stage: Stage,
}

pub(super) struct Replica<'a> {
    setup: &'a Setup,
    fault: Option<Forgery>,
    pub(super) engine: Driver,
    key: Request,
    threads: Vec<Thread>,
    timing: Random,
    cpu_free_from: u64,
    /// The serial numbers given out, which is also the grants of their mutex.
    granted: usize,
    replied: usize,
}

impl<'a> Replica<'a> {
    /// Loads `exponent`, a share or the whole private one, into an engine of its own.
    pub(super) fn new(
        setup: &'a Setup,
        number: usize,
        exponent: BigUint,
        exponent_bits: usize,
    ) -> Result<Self, Error> {
        let mut engine =
            Driver::new(&setup.system.clone().holding_exponents(exponent_bits), setup.mode)
                .in_lanes(Check::Sample(setup.seed));
        let key = Job::new(setup.key.modulus.clone(), exponent, BigUint::ZERO)?;
        Ok(Self {
            setup,
            fault: setup.faults.iter().find(|it| it.replica == number).map(|it| it.fault),
            key: engine.load_key(&key.with_exponent_bits(exponent_bits)?)?,
            engine,
            threads: (0..setup.threads())
                .map(|request| Thread { request, stage: Stage::Idle })
                .collect(),
            timing: Random::new(setup.seed, "timing", number as u64),
            cpu_free_from: 0,
            granted: 0,
            replied: 0,
        })
    }

    /// The next cycle on which a thread's wait or work ends.
    pub(super) fn next_event(&self) -> Option<u64> {
        let end = |thread: &Thread| match thread.stage {
            Stage::Receiving(end) | Stage::Checking(end) => Some(end),
            _ => None,
        };
        self.threads.iter().filter_map(end).min()
    }

    /// Moves every thread as far as it can go now, with the first `delivered` requests at hand.
    pub(super) fn settle(&mut self, delivered: usize) -> Result<(), Error> {
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            for thread in 0..self.threads.len() {
                if let Some(stage) = self.next_stage(thread, delivered)? {
                    (self.threads[thread].stage, has_moved) = (stage, true);
                }
            }
        }
        Ok(())
    }

    fn next_stage(&mut self, thread: usize, delivered: usize) -> Result<Option<Stage>, Error> {
        let (now, setup, request) = (self.engine.now(), self.setup, self.threads[thread].request);
        let may_run = setup.scheduler != Scheduler::Npds || request == self.replied;
        Ok(Some(match self.threads[thread].stage {
            Stage::Idle if request < delivered && may_run => {
                Stage::Receiving(now + self.group_wait())
            }
            Stage::Receiving(end) if end <= now => {
                let replication = if setup.replicas > 1 { setup.costs.replication } else { 0.0 };
                let work = setup.cycles(setup.costs.host_ms * (1.0 + replication));
                self.cpu_free_from = self.cpu_free_from.max(now) + work;
                Stage::Checking(self.cpu_free_from)
            }
            Stage::Checking(end) if end <= now => Stage::Waiting,
            Stage::Waiting if self.grants(request, delivered) => {
                self.granted += 1;
                let role = if self.fault == Some(Forgery::Certificate) {
                    "administrator"
                } else {
                    "member"
                };
                let text = format!(
                    "serial: {}\nholder: applicant {request}\nrole: {role}\n",
                    self.granted
                );
                self.engine.submit(thread, self.key, &keys::encode(&setup.key, text.as_bytes()))?;
                Stage::Signing(self.granted, text)
            }
            _ => return Ok(None),
        }))
    }

    /// A thread's next request for the mutex is known once its next certificate request is
    /// delivered, or none is left. A round of PDS starts when all are known.
    fn grants(&self, request: usize, delivered: usize) -> bool {
        let round_end = (self.granted + 1).next_multiple_of(self.threads.len());
        let has_started = delivered >= round_end.min(self.setup.requests);
        self.setup.scheduler != Scheduler::Pds || has_started && request == self.granted
    }

    fn group_wait(&mut self) -> u64 {
        let swing = self.timing.bits(17).to_f64().unwrap_or(0.0) / 65_536.0 - 1.0;
        let mean = if self.setup.replicas > 1 { self.setup.costs.group_ms } else { 0.0 };
        self.setup.cycles(mean * (1.0 + self.setup.costs.jitter * swing))
    }

    /// The thread whose processor has answered replies to its request.
    pub(super) fn reply(&mut self, answer: Answer) -> Option<(usize, Reply)> {
        let next = Thread {
            request: self.threads[answer.core].request + self.threads.len(),
            stage: Stage::Idle,
        };
        let Thread { request, stage: Stage::Signing(serial, text) } =
            std::mem::replace(&mut self.threads[answer.core], next)
        else {
            return None;
        };
        self.replied += 1;
        let partial = answer.result + u32::from(self.fault == Some(Forgery::Share));
        Some((request, Reply { serial, text, partial }))
    }
}
