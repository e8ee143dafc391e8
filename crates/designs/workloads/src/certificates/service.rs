//! Clients, fanout, replicas and combiner in virtual time, which is counted in the engines' cycles.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use cryptosim_catalog::host::{length, private_exponent_bits};
use cryptosim_reference::random::Random;
use cryptosim_text::refuse;
use num_bigint::BigUint;

use super::combiner::{Certificate, Combiner, Replies};
use super::replica::Replica;
use super::setup::{Faulty, Setup};
use super::shoup;
use crate::Error;

/// What an experiment came to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The requests that got a certificate. The others found no majority.
    pub issued: usize,
    /// The requests that the replicas gave different serial numbers.
    pub diverged: usize,
    /// How often the combiner blamed each replica for each fault.
    pub blamed: BTreeMap<Faulty, usize>,
    /// The replicas that it then stopped, and went on without.
    pub excluded: BTreeSet<usize>,
    /// H in every engine.
    pub exponent_bits: usize,
    /// From the first request to the last answer.
    pub time_ns: f64,
    /// Certificates a second, after the first half of the threads' rounds, so that the start is forgotten.
    pub throughput: f64,
    /// The mean share of the time that a processor of the remaining replicas computed.
    pub processor_use: f64,
}

impl Setup {
    /// The combiner, and each replica's exponent.
    fn deal(&self) -> Result<(Combiner<'_>, Vec<BigUint>), Error> {
        let (key, replicas, needed) = (&self.key, self.replicas, self.replicas / 2 + 1);
        let private = key
            .private
            .as_ref()
            .ok_or_else(|| refuse!(Unusable, "key", "signing needs a private key"))?;
        if !self.threshold {
            return Ok((Combiner { key, needed, scheme: None }, vec![private.d.clone(); replicas]));
        }
        let dealt = shoup::deal(key, replicas, needed, &mut Random::new(self.seed, "dealer", 0));
        let (scheme, exponents) = dealt.ok_or_else(|| {
            refuse!(
                Unusable,
                "key",
                "shares need a key of two primes whose e has no factor up to {replicas}; \
                 give such a key, or ‹no_threshold›"
            )
        })?;
        Ok((Combiner { key, needed, scheme: Some(scheme) }, exponents))
    }
}

/// Runs the experiment, and shows `issue` each certificate.
pub fn run(setup: &Setup, mut issue: impl FnMut(&Certificate)) -> Result<Outcome, Error> {
    setup.check()?;
    let (combiner, mut exponents) = setup.deal()?;
    if let Some((replica, bit)) = setup.upset {
        exponents[replica] ^= BigUint::from(1u32) << bit;
    }
    let longest = exponents.iter().max_by_key(|it| length(it)).unwrap_or(&BigUint::ZERO);
    let exponent_bits = private_exponent_bits(&setup.system.design, longest);
    let start =
        |(number, exponent)| Ok((number, Replica::new(setup, number, exponent, exponent_bits)?));
    let mut replicas: BTreeMap<usize, Replica<'_>> =
        exponents.into_iter().enumerate().map(start).collect::<Result<_, Error>>()?;

    let (start, hop) = (replicas[&0].engine.now(), setup.cycles(setup.costs.network_ms));
    let mut network = Network::new(setup, start + 2 * hop);
    let mut outcome = Outcome { exponent_bits, ..Outcome::default() };
    let (mut inbox, mut combiner_free_from) = (BTreeMap::<usize, Replies>::new(), 0);
    let (mut now, mut answered, mut window) = (start, 0, (start, start));
    let warm_up = setup.requests / setup.threads() / 2 * setup.threads();
    while answered < setup.requests {
        let delivered = network.deliver(now);
        replicas.values_mut().try_for_each(|replica| replica.settle(delivered))?;
        let events = replicas.values().flat_map(|it| {
            it.next_event().into_iter().chain([now.saturating_add(it.engine.horizon())])
        });
        let stride = events.chain(network.next_event()).min().unwrap_or(now) - now;
        now += stride;
        for (&number, replica) in &mut replicas {
            let answer = replica.engine.advance(stride)?;
            if let Some((request, reply)) = answer.and_then(|answer| replica.reply(answer)) {
                inbox.entry(request).or_default().insert(number, reply);
            }
        }
        // An exclusion may complete requests that waited for that replica alone.
        while let Some(mut replies) = take_complete(&mut inbox, &replicas) {
            replies.retain(|number, _| replicas.contains_key(number));
            if let Some(certificate) = outcome.record(&combiner, &replies) {
                issue(&certificate);
            }
            replicas.retain(|number, _| !outcome.excluded.contains(number));
            combiner_free_from =
                (now + hop).max(combiner_free_from) + setup.cycles(setup.costs.combine_ms);
            answered += 1;
            window.1 = combiner_free_from + hop;
            window.0 = if answered == warm_up { window.1 } else { window.0 };
            network.send(window.1 + 2 * hop);
        }
    }
    outcome.time_ns = setup.system.time_ns(window.1 - start);
    outcome.throughput =
        (answered - warm_up) as f64 * 1e9 / setup.system.time_ns(window.1 - window.0);
    outcome.throughput *= outcome.issued as f64 / answered as f64;
    let working: Vec<u64> =
        replicas.values().flat_map(|replica| replica.engine.usage().1).collect();
    outcome.processor_use =
        working.iter().sum::<u64>() as f64 / working.len() as f64 / (window.1 - start) as f64;
    Ok(outcome)
}

/// The replies to the first request that all `replicas` have answered.
fn take_complete(
    inbox: &mut BTreeMap<usize, Replies>,
    replicas: &BTreeMap<usize, Replica<'_>>,
) -> Option<Replies> {
    let is_complete = |replies: &Replies| replicas.keys().all(|it| replies.contains_key(it));
    inbox.extract_if(.., |_, replies| is_complete(replies)).next().map(|(_, replies)| replies)
}

impl Outcome {
    /// Once replicas have diverged, one that loses a vote need not be faulty, and so stays.
    fn record(&mut self, combiner: &Combiner<'_>, replies: &Replies) -> Option<Certificate> {
        let serials: BTreeSet<usize> = replies.values().map(|reply| reply.serial).collect();
        self.diverged += usize::from(serials.len() > 1);
        let (certificate, blamed) = combiner.judge(replies)?;
        for fault in blamed {
            *self.blamed.entry(fault).or_default() += 1;
            self.excluded.extend((self.diverged == 0).then_some(fault.replica));
        }
        self.issued += 1;
        Some(certificate)
    }
}

/// The requests on their way from the clients to the replicas.
struct Network {
    arrivals: BinaryHeap<Reverse<u64>>,
    delivered: usize,
    unsent: usize,
}

impl Network {
    fn new(setup: &Setup, arrival: u64) -> Self {
        let first = setup.clients.min(setup.requests);
        Self {
            arrivals: vec![Reverse(arrival); first].into(),
            delivered: 0,
            unsent: setup.requests - first,
        }
    }

    fn send(&mut self, arrival: u64) {
        if let Some(unsent) = self.unsent.checked_sub(1) {
            self.unsent = unsent;
            self.arrivals.push(Reverse(arrival));
        }
    }

    fn next_event(&self) -> Option<u64> {
        self.arrivals.peek().map(|arrival| arrival.0)
    }

    /// How many requests have arrived by `now`.
    fn deliver(&mut self, now: u64) -> usize {
        while self.next_event().is_some_and(|arrival| arrival <= now) {
            self.arrivals.pop();
            self.delivered += 1;
        }
        self.delivered
    }
}
