//! Welch's t-test between two groups of traces, sample by sample (Goodwill, Jun, Jaffe and Rohatgi, "A
//! testing methodology for side-channel resistance validation").

use cryptosim_text::{Refusal, require};
use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::assessment::Input;
use crate::{Assessment, Error};

/// Each group needs two for a variance.
const FEWEST_TRACES: u64 = 4;
const MOST_TRACES: u64 = 1_000_000;

/// The chance that a design without a leak passes the threshold anywhere in its trace.
const FALSE_ALARM: f64 = 1e-5;

/// The samples of the traces that are made side by side, unless two traces have more.
const BATCH_SAMPLES: u64 = 1 << 23;

/// The inputs of the two groups. The secret is the same throughout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Groups {
    /// One input over and over, against random ones.
    #[default]
    FixedRandom,
    /// A control, in which nothing differs but by chance.
    RandomRandom,
    /// A control, in which only the noise and the blinding differ.
    FixedFixed,
}

impl Groups {
    pub(crate) fn inputs(self) -> [Input; 2] {
        match self {
            Self::FixedRandom => [Input::Fixed, Input::Random],
            Self::RandomRandom => [Input::Random; 2],
            Self::FixedFixed => [Input::Fixed; 2],
        }
    }
}

/// For each sample, the running mean and the sum of squares about it, by Welford's method.
pub(crate) struct Moments {
    pub(crate) count: u64,
    samples: Vec<[f64; 2]>,
}

impl Moments {
    pub(crate) fn new(samples: usize) -> Self {
        Self { count: 0, samples: vec![[0.0; 2]; samples] }
    }

    /// From each sample's sum over `count` traces, and the sum of its squares.
    pub(crate) fn of_sums(count: u64, sums: impl Iterator<Item = [u128; 2]>) -> Self {
        let moments = |[sum, squares]: [u128; 2]| {
            [sum, squares * u128::from(count) - sum * sum].map(|it| it as f64 / count as f64)
        };
        Self { count, samples: sums.map(moments).collect() }
    }

    pub(crate) fn add(&mut self, trace: &[f32]) {
        self.count += 1;
        let share = 1.0 / self.count as f64;
        for ([mean, squares], &value) in self.samples.iter_mut().zip(trace) {
            let before = f64::from(value) - *mean;
            *mean += before * share;
            *squares += before * (f64::from(value) - *mean);
        }
    }

    pub(crate) fn means(&self) -> impl Iterator<Item = f64> {
        self.samples.iter().map(|&[mean, _]| mean)
    }

    pub(crate) fn mean(&self, sample: usize) -> f64 {
        self.samples[sample][0]
    }

    pub(crate) fn squares(&self, sample: usize) -> f64 {
        self.samples[sample][1]
    }

    /// The variance of each mean.
    fn errors(&self) -> impl Iterator<Item = f64> {
        self.samples.iter().map(|[_, squares]| squares / (self.count * (self.count - 1)) as f64)
    }
}

/// The t that Student's distribution exceeds with this `chance`. It bisects, as `inverse_cdf` loses
/// its precision so far into a heavy tail.
fn quantile(freedom: f64, chance: f64) -> f64 {
    let student = StudentsT::new(0.0, 1.0, freedom).expect("each group has two traces");
    let narrow = |[low, high]: [f64; 2], _| match (low * high).sqrt() {
        middle if student.sf(middle) > chance => [middle, high],
        middle => [low, middle],
    };
    (0..50).fold([1.0, 1.0 / chance], narrow)[1]
}

/// What the test came to.
#[derive(Clone, Debug)]
pub struct TTest {
    /// For each sample. Where neither group varies it is 0, or infinite if the two differ.
    pub t: Vec<f64>,
    /// A sample leaks if its |t| is above this.
    pub threshold: f64,
}

impl TTest {
    /// With fewer traces, the threshold for a long one is above 9 and rises steeply. Finding no leak
    /// then says little.
    pub const TELLING_TRACES: u64 = 80;

    /// Refuses a number of `traces` that is out of range.
    pub fn check_traces(traces: u64) -> Result<(), Refusal> {
        require!(
            (FEWEST_TRACES..=MOST_TRACES).contains(&traces),
            OutOfRange,
            "traces",
            "choose ‹traces› from {FEWEST_TRACES} to {MOST_TRACES}; half go to each group"
        );
        Ok(())
    }

    pub(crate) fn new([first, second]: [Moments; 2]) -> Self {
        let differences = first.means().zip(second.means()).map(|(one, other)| one - other);
        let errors = first.errors().zip(second.errors()).map(|(one, other)| (one + other).sqrt());
        let t =
            differences.zip(errors).map(|(gap, error)| if gap == 0.0 { 0.0 } else { gap / error });
        // The samples share the chance of a false alarm. Welch's degrees of freedom are no fewer than these.
        let freedom = (first.count.min(second.count) - 1) as f64;
        Self {
            t: t.collect(),
            threshold: quantile(freedom, FALSE_ALARM / 2.0 / first.samples.len() as f64),
        }
    }

    /// The greatest finite |t|, and its sample.
    pub fn peak(&self) -> (f64, usize) {
        let finite = self.t.iter().map(|t| t.abs()).zip(0..).filter(|(t, _)| t.is_finite());
        finite.fold((0.0, 0), |best, next| if next.0 > best.0 { next } else { best })
    }

    /// How many samples leak. One without any variance has no test, and does not count.
    pub fn leaking(&self) -> usize {
        self.t.iter().filter(|t| t.is_finite() && t.abs() > self.threshold).count()
    }
}

impl Assessment {
    /// The samples of each trace.
    pub fn samples(&self) -> u64 {
        self.setup.probe.samples(self.cycles)
    }

    /// The groups take turns. `see` is shown each trace with its number, in order.
    pub fn t_test<E: From<Error>>(
        &self,
        traces: u64,
        groups: Groups,
        mut see: impl FnMut(u64, &[f32]) -> Result<(), E>,
    ) -> Result<TTest, E> {
        let mut moments = [(); 2].map(|()| Moments::new(self.samples() as usize));
        let trace = |index: u64| {
            let input = groups.inputs()[index as usize % 2];
            self.trial(&self.secret, input, self.random("trace", index))?.trace(0..self.cycles)
        };
        // A batch is made on all threads and taken in order. So memory does not grow with the traces,
        // and no sum depends on the threads.
        let batch =
            (BATCH_SAMPLES / self.samples()).min(8 * rayon::current_num_threads() as u64).max(2);
        for first in (0..traces).step_by(batch as usize) {
            let indices = Vec::from_iter(first..traces.min(first + batch));
            let made: Result<Vec<_>, Error> =
                indices.par_iter().with_max_len(1).map(|&it| trace(it)).collect();
            for (index, trace) in indices.into_iter().zip(made?) {
                moments[index as usize % 2].add(&trace);
                see(index, &trace)?;
            }
        }
        Ok(TTest::new(moments))
    }
}
