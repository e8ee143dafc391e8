//! One job on the bench: its trace, and where in that each bit of the secret is used.

use std::ops::Range;

use cryptosim_catalog::ecc::host::Loaded;
use cryptosim_catalog::ecc::{self, Comb};
use cryptosim_catalog::system::Crowd;
use cryptosim_catalog::{Choice, Design, Exponentiation, Run, host};
use cryptosim_kernel::{Meter, Method, Order};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use crate::{Error, Probe, Recorder};

pub(crate) enum Machine {
    Bare(Design, Exponentiation),
    System(Design, Box<Crowd>),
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
}

impl Trial {
    pub(crate) fn run(&self) -> &dyn Run {
        match &self.machine {
            Machine::Bare(_, run) => run,
            Machine::System(_, crowd) => crowd.as_ref(),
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
            Machine::Bare(_, run) => drop(run.check(output)?),
            Machine::System(_, crowd) => drop(crowd.computation.check(output)?),
            Machine::Curve(.., loaded) => drop(loaded.check(output)?),
        }
        Ok(trace)
    }

    /// In the order in which they run.
    pub(crate) fn steps(&self) -> Vec<Step> {
        match &self.machine {
            Machine::Bare(design, run) => self.exponent_steps(design, run, 0),
            Machine::System(design, crowd) => {
                self.exponent_steps(design, &crowd.computation, crowd.start_cycle())
            }
            Machine::Curve(design, length, loaded) => {
                let teeth = match Choice::of_ecc(design).word("algorithm") {
                    Some("ladder") => vec![0],
                    _ => Comb::new(*length).teeth().concat(),
                };
                let turns = loaded.turns();
                let step = |(index, cycles)| {
                    let bits = teeth.iter().map(|tooth| tooth + index).filter(|bit| bit < length);
                    Step { cycles, bits: bits.collect() }
                };
                (0..turns.len()).rev().zip(turns).map(step).collect()
            }
        }
    }

    /// A step is a window's products, which begin `delay` cycles into the run.
    fn exponent_steps(&self, design: &Design, run: &Exponentiation, delay: u64) -> Vec<Step> {
        let Method { order, window, .. } = host::hardware(design).method();
        let (mut jumper, mut places) =
            (run.jumper(), Vec::from_iter(0..run.operands.exponent_bits));
        let mut ends = std::iter::from_fn(|| Some(jumper.next_product()?.cycle + delay));
        let mut after = |products: usize| ends.nth(products - 1).expect("the method has them");
        // Before the first bit come the conversion, and from the left the table of powers too.
        let mut start = after(if order == Order::LeftToRight { 1 << window } else { 1 });
        if order == Order::LeftToRight {
            places.reverse();
        }
        let step = |bits: &[usize]| {
            let multiplies_apart =
                order == Order::LeftToRight && (window > 1 || self.secret.bit(bits[0] as u64));
            let end = after(bits.len() + usize::from(multiplies_apart));
            Step { cycles: std::mem::replace(&mut start, end)..end, bits: bits.to_vec() }
        };
        places.chunks(window).map(step).collect()
    }
}
