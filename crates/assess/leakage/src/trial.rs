//! One job of an assessment: its trace, and where in that each bit of the secret is used.

use std::ops::Range;

use cryptosim_catalog::ecc::host::Loaded;
use cryptosim_catalog::ecc::{self, Comb};
use cryptosim_catalog::system::Crowd;
use cryptosim_catalog::{Choice, Exponentiation, Run, host};
use cryptosim_kernel::{Meter, Method, Model, Order};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use crate::{Error, Probe, Recorder};

pub(crate) enum Machine {
    Bare(Exponentiation),
    System(Box<Crowd>),
    /// With the bits of the scalar that it runs through.
    Curve(ecc::Design, usize, Loaded),
}

pub(crate) struct Trial {
    pub(crate) machine: Machine,
    /// As the hardware gets it, blinded or not.
    pub(crate) secret: BigUint,
    pub(crate) probe: Probe,
    pub(crate) random: Random,
}

/// A stretch of a run that works on a few bits of the secret.
pub(crate) struct Step {
    /// From the cycle before its first edge, to the one after its last.
    pub(crate) cycles: Range<u64>,
    /// Their places in the secret.
    pub(crate) bits: Vec<usize>,
    /// A cycle on which the datapath has not yet acted on them, so that a model may fork.
    pub(crate) unread: u64,
}

impl Step {
    pub(crate) fn length(&self) -> u64 {
        self.cycles.end - self.cycles.start
    }

    /// Its bits of `secret`, the first one highest.
    pub(crate) fn digit(&self, secret: &BigUint) -> usize {
        self.bits.iter().fold(0, |digit, &place| 2 * digit + usize::from(secret.bit(place as u64)))
    }

    /// The places of the ones in such a `digit`.
    pub(crate) fn ones(&self, digit: usize) -> impl Iterator<Item = usize> {
        let places = self.bits.iter().rev().enumerate();
        places.filter(move |(index, _)| digit >> index & 1 == 1).map(|(_, &place)| place)
    }
}

impl Trial {
    pub(crate) fn run(&self) -> &dyn Run {
        match &self.machine {
            Machine::Bare(run) => run,
            Machine::System(crowd) => crowd.as_ref(),
            Machine::Curve(.., loaded) => loaded,
        }
    }

    /// The samples of the edges that lead from the first of `cycles` to the last. The run's result is
    /// held against num-bigint.
    pub(crate) fn trace(&self, cycles: Range<u64>) -> Result<Vec<f32>, Error> {
        let mut model = self.run().model();
        let mut trace = Vec::with_capacity(self.probe.samples(cycles.end - cycles.start) as usize);
        let (meter, edges) = (Meter::whole(model.as_ref()), cycles.start + 1..cycles.end + 1);
        let mut recorder = Recorder::new(meter, self.probe, edges, self.random.clone());
        while let Some(samples) = recorder.next(model.as_mut()) {
            trace.extend(samples.values.iter().map(|&value| value as f32));
        }
        let output = self.run().finish(model.as_mut())?;
        match &self.machine {
            Machine::Bare(run) => drop(run.check(output)?),
            Machine::System(crowd) => drop(crowd.computation.check(output)?),
            Machine::Curve(.., loaded) => drop(loaded.check(output)?),
        }
        Ok(trace)
    }

    /// The processor on cycle 0 without any system around it, and its first step then.
    pub(crate) fn alone(&self) -> (Box<dyn Model>, Step) {
        let (model, mut steps) = match &self.machine {
            Machine::System(crowd) => {
                (crowd.computation.model(), self.exponent_steps(&crowd.computation, 0))
            }
            Machine::Bare(..) | Machine::Curve(..) => (self.run().model(), self.steps()),
        };
        (model, steps.swap_remove(0))
    }

    /// In the order in which they run.
    pub(crate) fn steps(&self) -> Vec<Step> {
        match &self.machine {
            Machine::Bare(run) => self.exponent_steps(run, 0),
            Machine::System(crowd) => self.exponent_steps(&crowd.computation, crowd.start_cycle()),
            Machine::Curve(design, length, loaded) => {
                let teeth = match Choice::of_ecc(design).word("algorithm") {
                    Some("ladder") => vec![0],
                    _ => Comb::new(*length).teeth().concat(),
                };
                let turns = loaded.turns();
                let step = |(index, cycles): (usize, Range<u64>)| {
                    let bits = teeth.iter().map(|tooth| tooth + index).filter(|bit| bit < length);
                    Step { unread: cycles.start, cycles, bits: bits.collect() }
                };
                (0..turns.len()).rev().zip(turns).map(step).collect()
            }
        }
    }

    /// A step is a window's products, which begin `delay` cycles into the run.
    fn exponent_steps(&self, run: &Exponentiation, delay: u64) -> Vec<Step> {
        let Method { order, window, .. } = host::hardware(&run.design).method();
        let (mut jumper, mut places) =
            (run.jumper(), Vec::from_iter(0..run.operands.exponent_bits));
        let products = std::iter::from_fn(|| Some(jumper.next_product()?.cycle));
        let ends = Vec::from_iter([0].into_iter().chain(products).map(|cycle| cycle + delay));
        // Before the first bit come the conversion, and from the left the table of powers too.
        let mut done = if order == Order::LeftToRight { 1 << window } else { 1 };
        if order == Order::LeftToRight {
            places.reverse();
        }
        let step = |bits: &[usize]| {
            let multiplies_apart =
                order == Order::LeftToRight && (window > 1 || self.secret.bit(bits[0] as u64));
            // A product begins before the last one's result is stored. From the left that is a
            // squaring, which needs no bit; from the right it may need them all.
            let unread = ends[done - usize::from(order == Order::RightToLeft)];
            let start = ends[done];
            done += bits.len() + usize::from(multiplies_apart);
            Step { cycles: start..ends[done], bits: bits.to_vec(), unread }
        };
        places.chunks(window).map(step).collect()
    }
}
