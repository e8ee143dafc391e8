//! The plots of a trace and of the three verdicts.

use cryptosim_plots::{Line, Lines};

use crate::{Probe, Reader, Reading, Samples, TTest, Timing};

/// About two for each pixel.
const MOST_POINTS: u64 = 2000;

fn chart(title: &str, axes: [&str; 2], lines: impl IntoIterator<Item = Line>) -> Lines {
    Lines {
        title: title.to_owned(),
        axes: axes.map(str::to_owned),
        lines: lines.into_iter().collect(),
    }
}

/// A trace on its way into a plot. Each point is the mean of neighbouring samples.
pub struct TracePlot {
    /// One for each column, with the sums so far.
    lines: Vec<Line>,
    window: u64,
    /// The edges of a point, and of the whole trace.
    span: u64,
    edges: u64,
    taken: u64,
}

impl TracePlot {
    /// For a trace of this many `edges`, whose columns have these `names`.
    pub fn new(names: &[String], probe: Probe, edges: u64) -> Self {
        let span = probe.samples(edges).div_ceil(MOST_POINTS).max(1) * probe.window();
        let lines = names.iter().map(|name| Line::joined(name, [])).collect();
        Self { lines, window: probe.window(), span, edges, taken: 0 }
    }

    /// Takes the next `samples`.
    pub fn add(&mut self, &Samples { cycle, values }: &Samples<'_>) {
        for (sample, cycle) in
            values.chunks(self.lines.len()).zip((cycle..).step_by(self.window as usize))
        {
            let into = self.taken % self.span;
            let edges = self.span.min(self.edges - (self.taken - into)) as f64;
            for (Line { points, .. }, value) in self.lines.iter_mut().zip(sample) {
                match points.last_mut().filter(|_| into > 0) {
                    Some([_, mean]) => *mean += value / edges,
                    None => points.push([cycle as f64, value / edges]),
                }
            }
            self.taken += self.window;
        }
    }

    /// The plot.
    pub fn finish(self) -> Lines {
        let mean = if self.span > 1 {
            format!(", as means of {} cycles", self.span)
        } else {
            String::new()
        };
        chart(
            &format!("Register bits that toggle{mean}"),
            ["cycle", "toggles per cycle"],
            self.lines,
        )
    }
}

/// Cycles against the ones in the secret.
pub fn timing(timing: &Timing) -> Lines {
    let points = timing.runs.iter().map(|&(ones, cycles)| [ones as f64, cycles as f64]);
    chart(
        "Cycles of one job under many secrets",
        ["ones in the secret", "cycles"],
        [Line::dotted("a secret", points)],
    )
}

/// The level of each step, and whether it was read rightly.
pub fn reading(reading: &Reading) -> Lines {
    let line = |(name, wanted)| {
        let steps = reading.steps.iter().zip(0..).filter(|((_, is_right), _)| *is_right == wanted);
        Line::dotted(name, steps.map(|(&(level, _), number)| [f64::from(number), level]))
    };
    let title = format!(
        "One trace: the {} reader gets {} of {} bits",
        reading.reader.name(),
        reading.recovered,
        reading.bits
    );
    chart(
        &title,
        ["step", "mean sample"],
        [("read rightly", true), ("read wrongly", false)].map(line),
    )
}

/// The bits that each reader gets from one trace, against the processors at work.
pub fn masking(readings: &[(usize, Reading)]) -> Lines {
    let line = |name, value: fn(&Reading) -> f64| {
        Line::joined(name, readings.iter().map(|(count, reading)| [*count as f64, value(reading)]))
    };
    let reader = |(index, (reader, _)): (usize, &(Reader, usize))| {
        let points = readings.iter().map(|(count, it)| [*count as f64, it.scores[index].1 as f64]);
        Line { is_dotted: true, ..Line::joined(reader.name(), points) }
    };
    let readers = readings.iter().take(1).flat_map(|(_, it)| &it.scores).enumerate().map(reader);
    let lines = readers.chain([
        line("a very lucky guess", |it| it.by_luck() as f64),
        line("guessing", Reading::by_guessing),
    ]);
    chart("Bits of one key in a trace of the whole engine", ["processors at work", "bits"], lines)
}

/// The greatest |t| of neighbouring samples, beside the threshold.
pub fn t_test(test: &TTest, probe: Probe) -> Lines {
    let span = test.t.len().div_ceil(MOST_POINTS as usize);
    let cycle = |sample: usize| (sample as u64 * probe.window()) as f64;
    let peak =
        |t: &[f64]| t.iter().filter(|t| t.is_finite()).fold(0.0, |peak, t| t.abs().max(peak));
    let peaks = test.t.chunks(span).enumerate().map(|(index, t)| [cycle(index * span), peak(t)]);
    let threshold = [0, test.t.len()].map(|sample| [cycle(sample), test.threshold]);
    chart(
        "Welch's t-test",
        ["cycle", "|t|"],
        [Line::joined("greatest |t| nearby", peaks), Line::joined("threshold", threshold)],
    )
}
