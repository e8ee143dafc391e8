//! What a design or a core gives away.

use cryptosim_catalog::{Choice, Value};
use cryptosim_leakage::{Groups, Probe, Reading, TTest, Timing};
use serde::Serialize;

use super::Request;
use crate::fields::{Named, parameters};
use crate::test::rig;

/// What was measured.
pub(super) struct Subject {
    pub(super) choice: Choice,
    pub(super) bits: usize,
    pub(super) seed: u64,
    pub(super) heading: String,
}

/// The verdicts.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Report {
    /// On one of our designs.
    Design(DesignReport),
    /// On a user's core.
    Core(CoreReport),
}

/// The three verdicts.
#[derive(Clone, Debug, Serialize)]
pub struct DesignReport {
    /// The architecture's name.
    pub arch: &'static str,
    /// The design's parameters.
    #[serde(flatten)]
    pub settings: Named<Value>,
    /// Its modulus capacity K.
    pub modulus_bits: usize,
    /// What the secret and all else that is random come from.
    pub seed: u64,
    /// Whether the host blinded the exponent or scalar.
    pub secret_blinded: bool,
    /// Whether it blinded the base or point.
    pub base_blinded: bool,
    /// Whether the job is the half modulo p of a signature by CRT.
    pub crt: bool,
    /// The verdict on time.
    #[serde(flatten)]
    pub time: Time,

    /// The bits of the exponent or scalar that the hardware ran through.
    pub bits: usize,
    /// Those that the strongest reader read rightly from one trace.
    pub bits_recovered: usize,
    /// Its name.
    pub reader: &'static str,
    /// Every reader's score.
    pub readers: Vec<Score>,
    /// True if the strongest did better than luck. It is never false, as a stronger one may.
    pub shows_secret: Option<bool>,
    /// What guessing gets right on average.
    pub bits_by_guessing: f64,
    /// The most that it does with a try for each reader, but for one time in a thousand.
    pub bits_by_luck: usize,
    /// Whether the lengths of the steps, which the readers are told, give bits away.
    pub read_from_lengths: bool,
    /// On an engine, the same with fewer processors at work too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by_processors: Vec<Among>,

    /// The verdict of the t-test.
    #[serde(flatten)]
    pub power: Power,
    /// The design and its secret, in words.
    #[serde(skip)]
    pub heading: String,
}

/// The two verdicts on a core.
#[derive(Serialize)]
pub struct CoreReport {
    /// The core.
    #[serde(flatten)]
    pub subject: rig::Subject,
    /// What the secret and all else that is random come from.
    pub seed: u64,
    /// Whether its operation has a secret. If not, the verdict on time is about all its operands.
    pub has_secret: bool,
    /// That verdict.
    #[serde(flatten)]
    pub time: Time,
    /// What stands for its power: `registers` or `nets`.
    pub toggles: &'static str,
    /// The verdict of the t-test.
    #[serde(flatten)]
    pub power: Power,
    /// The cycles in a sample of one register's own t-test.
    pub register_window: u64,
    /// The registers that leak in that, from the one with the greatest |t|.
    pub registers: Vec<Leak>,
}

/// A register or a memory whose own toggles leak.
#[derive(Clone, Debug, Serialize)]
pub struct Leak {
    /// Its path below the top.
    pub name: String,
    /// The file that declares it.
    pub file: String,
    /// The line there.
    pub line: u32,
    /// Its greatest |t|.
    pub max_t: f64,
    /// The first cycle of that sample.
    pub max_t_cycle: u64,
    /// Its samples that pass the threshold.
    pub leaking_samples: usize,
}

/// Whether the cycles depend on the secret.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Time {
    /// Whether every secret that was tried took the same cycles.
    pub constant_time: bool,
    /// How many were tried.
    pub secrets: usize,
    /// The cycles of the quickest.
    pub least_cycles: u64,
    /// Those of the slowest.
    pub most_cycles: u64,
}

/// Whether the toggles depend on the input.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Power {
    /// The t-test's traces, in both groups together.
    pub traces: u64,
    /// The groups' inputs.
    pub groups: [&'static str; 2],
    /// The samples of each trace.
    pub samples: usize,
    /// The cycles that a sample sums.
    pub power_window: u64,
    /// The standard deviation of its noise.
    pub noise: f64,
    /// The greatest |t|.
    pub max_t: f64,
    /// The first cycle of its sample.
    pub max_t_cycle: u64,
    /// A sample leaks if its |t| is above this.
    pub threshold: f64,
    /// How many do.
    pub leaking_samples: usize,
    /// Whether the t-test finds a leak; nothing if it finds none in too few traces to tell.
    pub leaks: Option<bool>,
}

/// What one reader made of the trace.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Score {
    /// Its name.
    pub reader: &'static str,
    /// The bits that it read rightly.
    pub bits_recovered: usize,
}

/// One trace of an engine.
#[derive(Clone, Debug, Serialize)]
pub struct Among {
    /// The processors at work.
    pub processors: usize,
    /// The bits of processor 0's exponent that the strongest reader read rightly.
    pub bits_recovered: usize,
    /// Every reader's score.
    pub readers: Vec<Score>,
}

fn scores(reading: &Reading) -> Vec<Score> {
    let scores = reading.scores.iter();
    scores
        .map(|&(reader, bits_recovered)| Score { reader: reader.name(), bits_recovered })
        .collect()
}

impl DesignReport {
    /// The `readings` are by the processors at work. The last is with all of them.
    pub(super) fn new(
        subject: Subject,
        request: &Request,
        time: Time,
        readings: &[(usize, Reading)],
        power: Power,
    ) -> Self {
        let reading = &readings[readings.len() - 1].1;
        let among = |(processors, reading): &(usize, Reading)| Among {
            processors: *processors,
            bits_recovered: reading.recovered,
            readers: scores(reading),
        };
        Self {
            arch: subject.choice.arch().name(),
            settings: parameters(subject.choice, &[]),
            modulus_bits: subject.bits,
            seed: subject.seed,
            secret_blinded: request.blinding.all().secret,
            base_blinded: request.blinding.all().base,
            crt: request.crt,
            time,
            bits: reading.bits,
            bits_recovered: reading.recovered,
            reader: reading.reader.name(),
            readers: scores(reading),
            shows_secret: (reading.recovered > reading.by_luck()).then_some(true),
            bits_by_guessing: reading.by_guessing(),
            bits_by_luck: reading.by_luck(),
            read_from_lengths: reading.used_lengths,
            by_processors: readings.iter().filter(|_| readings.len() > 1).map(among).collect(),
            power,
            heading: subject.heading,
        }
    }
}

impl From<&Timing> for Time {
    fn from(timing: &Timing) -> Self {
        let [least_cycles, most_cycles] = timing.range();
        Self {
            constant_time: timing.is_constant(),
            secrets: timing.runs.len(),
            least_cycles,
            most_cycles,
        }
    }
}

impl Power {
    pub(super) fn new(test: &TTest, traces: u64, groups: Groups, probe: Probe) -> Self {
        let ((max_t, sample), leaking_samples) = (test.peak(), test.leaking());
        Self {
            traces,
            groups: match groups {
                Groups::FixedRandom => ["fixed", "random"],
                Groups::RandomRandom => ["random"; 2],
                Groups::FixedFixed => ["fixed"; 2],
            },
            samples: test.t.len(),
            power_window: probe.window(),
            noise: probe.noise(),
            max_t,
            max_t_cycle: 1 + sample as u64 * probe.window(),
            threshold: test.threshold,
            leaking_samples,
            leaks: Some(leaking_samples > 0).filter(|&it| it || traces >= TTest::TELLING_TRACES),
        }
    }
}
