//! From toggles to samples: summed over a window, with noise, a stretch at a time.

use std::ops::Range;

use cryptosim_kernel::{Meter, Model};
use cryptosim_reference::random::Random;
use cryptosim_text::numbers::grouped;
use cryptosim_text::{Refusal, require};

/// The counts that are held at once. They stay within a processor's cache.
const STRETCH: u64 = 1 << 14;

const LONGEST_WINDOW: u64 = 1 << 40;

/// Far above the toggles of any window that is worth a trace.
const MOST_NOISE: f64 = 1e12;

/// How the toggles are measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    window: u64,
    noise: f64,
}

impl Default for Probe {
    fn default() -> Self {
        Self { window: 1, noise: 0.0 }
    }
}

impl Probe {
    /// A sample is the sum of a `window` of edges, plus Gaussian `noise` of this standard deviation.
    pub fn new(window: Option<u64>, noise: Option<f64>) -> Result<Self, Refusal> {
        let (window, noise) = (window.unwrap_or(1), noise.unwrap_or(0.0));
        require!(
            (1..=LONGEST_WINDOW).contains(&window),
            OutOfRange,
            "power_window",
            "choose ‹power_window› from 1 to 2^40 cycles"
        );
        require!(
            (0.0..=MOST_NOISE).contains(&noise),
            OutOfRange,
            "noise",
            "choose ‹noise› from 0 to 1e12"
        );
        Ok(Self { window, noise })
    }

    /// The edges in a sample.
    pub fn window(self) -> u64 {
        self.window
    }

    /// The standard deviation of a sample's noise.
    pub fn noise(self) -> f64 {
        self.noise
    }

    /// The samples of this many `edges`. The last may have fewer than a window.
    pub fn samples(self, edges: u64) -> u64 {
        edges.div_ceil(self.window)
    }

    pub(crate) fn add_noise(self, samples: &mut [f64], random: &mut Random) {
        for pair in samples.chunks_mut(2).take_while(|_| self.noise > 0.0) {
            let noises = normal_pair(random).map(|it| it * self.noise);
            pair.iter_mut().zip(noises).for_each(|(value, noise)| *value += noise);
        }
    }

    /// Refuses `edges` that make more than the `most` samples that a `holder` takes.
    pub fn check_fit(self, edges: u64, most: u64, holder: &str) -> Result<(), Refusal> {
        require!(
            self.samples(edges) <= most,
            OutOfRange,
            "power_window",
            "a trace would have {} samples, and {holder} at most {}; ‹power_window› {} would fit",
            grouped(self.samples(edges)),
            grouped(most),
            edges.div_ceil(most.max(1))
        );
        Ok(())
    }
}

/// Some neighbouring samples of a trace.
pub struct Samples<'a> {
    /// The cycle that the first one's first edge leads to.
    pub cycle: u64,
    /// Each sample has a value for each of the meter's columns.
    pub values: &'a [f64],
}

/// Makes the trace of one run.
pub struct Recorder {
    meter: Meter,
    probe: Probe,
    random: Random,
    /// The edges that are left, by the cycles that they lead to.
    cycles: Range<u64>,
    /// Each column's toggles so far, without noise.
    totals: Vec<u64>,
    toggles: Vec<u32>,
    values: Vec<f64>,
}

impl Recorder {
    /// For the edges that lead to these `cycles`, from 1 up. The noise comes from `random`.
    pub fn new(meter: Meter, probe: Probe, cycles: Range<u64>, random: Random) -> Self {
        let totals = vec![0; meter.columns()];
        Self { meter, probe, random, cycles, totals, toggles: Vec::new(), values: Vec::new() }
    }

    /// Each column's toggles so far, without noise.
    pub fn totals(&self) -> &[u64] {
        &self.totals
    }

    /// Clocks `model` through the next samples, if any are left. Once it is done, nothing toggles.
    pub fn next(&mut self, model: &mut dyn Model) -> Option<Samples<'_>> {
        let cycle = self.cycles.clone().next()?;
        model.run_to(cycle - 1);
        let (columns, window) = (self.totals.len(), self.probe.window);
        let stretch = STRETCH.div_ceil(columns as u64);
        let edges = stretch.next_multiple_of(window).min(self.cycles.end - cycle);
        self.values.clear();
        self.values.resize(self.probe.samples(edges) as usize * columns, 0.0);
        for first in (0..edges).step_by(stretch as usize) {
            self.toggles.clear();
            self.meter.run(model, stretch.min(edges - first), &mut self.toggles);
            self.add(first);
        }
        self.cycles.start += edges;
        self.probe.add_noise(&mut self.values, &mut self.random);
        Some(Samples { cycle, values: &self.values })
    }

    /// Adds the toggles at hand to their samples. Their edges start with number `first` of those.
    fn add(&mut self, first: u64) {
        let Self { toggles, values, totals, probe, .. } = self;
        if let ([total], 1) = (&mut totals[..], probe.window) {
            *total += toggles.iter().map(|&count| u64::from(count)).sum::<u64>();
            return values
                .iter_mut()
                .zip(toggles)
                .for_each(|(value, count)| *value = (*count).into());
        }
        let (columns, mut room) = (totals.len(), probe.window - first % probe.window);
        let (mut rest, skipped) = (&toggles[..], (first / probe.window) as usize);
        for sample in values.chunks_mut(columns).skip(skipped) {
            let edges = room.min((rest.len() / columns) as u64) as usize;
            let (own, later) = rest.split_at(edges * columns);
            for (column, (value, total)) in sample.iter_mut().zip(&mut *totals).enumerate() {
                let counts = own.iter().skip(column).step_by(columns);
                let sum: u64 = counts.map(|&count| u64::from(count)).sum();
                (*value, *total) = (*value + sum as f64, *total + sum);
            }
            (rest, room) = (later, probe.window);
        }
    }
}

/// Two independent standard normal numbers, by the method of Box and Muller.
fn normal_pair(random: &mut Random) -> [f64; 2] {
    let [radius, turn] = [(); 2].map(|()| ((random.word() >> 11) + 1) as f64 / (1u64 << 53) as f64);
    let (sine, cosine) = (std::f64::consts::TAU * turn).sin_cos();
    [sine, cosine].map(|part| part * (-2.0 * radius.ln()).sqrt())
}
