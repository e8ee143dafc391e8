//! A comparison for people and for scripts.

use std::path::Path;

use anyhow::Result;
use cryptosim_kernel::Signal;
use cryptosim_waves::diff::{Comparison, Difference, Mismatch, Pair, Pairing, Value};
use serde_json::json;

use crate::console::Console;
use crate::layout::{grouped, table, wrapped};

const CYCLES_SHOWN: u64 = 4;

/// Of a longer value, only this many digits around its lowest wrong one.
const DIGITS_SHOWN: usize = 40;

pub(super) struct Report<'a> {
    pub(super) signals: &'a [Signal],
    pub(super) pairing: &'a Pairing,
    pub(super) comparison: &'a Comparison,
    pub(super) tick_fs: Option<u128>,
    pub(super) warnings: Vec<String>,
}

/// The time as a viewer shows it, and as the file has it.
pub(super) fn time(ticks: u64, tick_fs: Option<u128>) -> String {
    let Some(mut time) = tick_fs.and_then(|tick| tick.checked_mul(ticks.into())) else {
        return format!("#{ticks}");
    };
    let mut units = &["fs", "ps", "ns", "µs", "ms", "s"][..];
    while time > 0 && time % 1000 == 0 && units.len() > 1 {
        (time, units) = (time / 1000, &units[1..]);
    }
    format!("{} {} (#{ticks})", u64::try_from(time).map_or(time.to_string(), grouped), units[0])
}

/// Two values of `width` bits, and the bits that differ.
pub(super) struct Sides {
    width: usize,
    pub(super) bits: Vec<usize>,
}

impl Sides {
    pub(super) fn new(model: &Value, rtl: &Value, width: usize) -> Self {
        Self { width, bits: (0..width).filter(|&bit| model.differs_at(rtl, bit)).collect() }
    }

    /// The digits that are shown, counted from the lowest.
    fn shown(&self) -> std::ops::Range<usize> {
        let (digits, lowest) = (self.width.div_ceil(4), self.bits.first().map_or(0, |bit| bit / 4));
        let low = lowest.saturating_sub(4).min(digits.saturating_sub(DIGITS_SHOWN));
        low..digits.min(low + DIGITS_SHOWN)
    }

    fn cut(&self, digits: &str, dots: &str) -> String {
        let (shown, all) = (self.shown(), digits.len());
        let [head, tail] =
            [shown.end < all, shown.start > 0].map(|is_cut| if is_cut { dots } else { "" });
        format!("{head}{}{tail}", &digits[all - shown.end..all - shown.start])
    }

    fn digits(&self, value: &Value) -> String {
        self.cut(&value.hex(self.width), "...")
    }

    /// Both values with the wrong digits marked, and the wrong bits by number.
    pub(super) fn rows(&self, model: &Value, rtl: &Value) -> [Vec<String>; 4] {
        let mark =
            |digit: usize| if self.bits.iter().any(|bit| bit / 4 == digit) { '^' } else { ' ' };
        let marks: String = (0..self.width.div_ceil(4)).rev().map(mark).collect();
        let run = |bits: &[usize]| match bits {
            [low, .., high] => format!("{high}:{low}"),
            _ => bits[0].to_string(),
        };
        let mut runs: Vec<String> =
            self.bits.chunk_by(|low, high| low + 1 == *high).map(run).collect();
        if runs.len() > 12 {
            runs.splice(12.., [format!("... ({} in all)", self.bits.len())]);
        }
        [
            ("model", self.digits(model)),
            ("rtl", self.digits(rtl)),
            ("", self.cut(&marks, "   ")),
            ("bits", runs.join(", ")),
        ]
        .map(|(label, text)| vec![format!("  {label}"), text])
    }
}

impl Report<'_> {
    fn compared(&self) -> Vec<String> {
        let mut paths: Vec<String> =
            self.pairing.pairs.iter().map(|pair| self.signals[pair.signal].path.clone()).collect();
        paths.dedup();
        paths
    }

    /// The first pair that differs, with its values.
    fn first<'a>(&'a self, mismatch: &'a Mismatch) -> Option<(&'a Pair, &'a Difference, Sides)> {
        let frame = mismatch.frames.iter().find(|frame| frame.cycle == mismatch.cycle)?;
        let (pair, both) =
            (&self.pairing.pairs[mismatch.pairs[0]], &frame.values[mismatch.pairs[0]]);
        Some((pair, both, Sides::new(&both.model, &both.rtl, pair.width.max(pair.vector.width))))
    }

    fn others(&self, mismatch: &Mismatch) -> Vec<String> {
        mismatch.pairs[1..].iter().map(|&pair| self.pairing.pairs[pair].label.clone()).collect()
    }

    pub(super) fn text(&self) -> String {
        let (Pairing { missing, ignored, root, .. }, compared) = (self.pairing, self.compared());
        let [first, last] =
            [self.comparison.cycles.start(), self.comparison.cycles.end()].map(|it| grouped(*it));
        let verdict = self.comparison.mismatch.as_ref().and_then(|mismatch| self.failure(mismatch));
        let passed = format!(
            "PASS: the {} compared signals, of the model's {}, agree on cycles {first} to {last}",
            compared.len(),
            self.signals.len()
        );
        let [clock, start, reset] = self.pairing.controls().map(|name| name.unwrap_or("none"));
        let mut lists =
            vec![format!("Scope {root:?}; clock {clock}, start {start}, reset {reset}")];
        for (title, names) in
            [("Compared", &compared), ("Not in the waveform", missing), ("Left out", ignored)]
        {
            lists.extend((!names.is_empty()).then(|| format!("{title}:\n{}", wrapped(names))));
        }
        format!("{}\n\n{}", verdict.unwrap_or(passed), lists.join("\n"))
    }

    fn failure(&self, mismatch: &Mismatch) -> Option<String> {
        let (pair, both, sides) = self.first(mismatch)?;
        let row = |label: &str, text: String| vec![format!("  {label}"), text];
        let place = match (&mismatch.position, self.pairing.controls()[1]) {
            (Some(position), _) => position.to_string(),
            (None, Some(_)) => "the start; check the operands, K, S and H".to_owned(),
            (None, None) => {
                "the first, as no start signal was found; name yours in a --map, or check the job"
                    .to_owned()
            }
        };
        let mut rows = vec![
            row("time", time(both.ticks, self.tick_fs)),
            row("edge", place),
            row("signal", pair.vector.name.clone()),
        ];
        rows.extend(sides.rows(&both.model, &both.rtl));
        let mut sections = vec![
            format!("FAIL: {} differs on cycle {}", pair.label, grouped(mismatch.cycle)),
            table("<<", &rows),
        ];
        let others = self.others(mismatch);
        sections.extend(
            (!others.is_empty())
                .then(|| format!("Also wrong on that cycle:\n{}", wrapped(&others))),
        );

        let mut history = vec![["  cycle", "model", "rtl"].map(str::to_owned).to_vec()];
        let recent = mismatch.cycle.saturating_sub(CYCLES_SHOWN)..=mismatch.cycle;
        for frame in mismatch.frames.iter().filter(|frame| recent.contains(&frame.cycle)) {
            let Difference { model, rtl, .. } = &frame.values[mismatch.pairs[0]];
            history.push(vec![grouped(frame.cycle), sides.digits(model), sides.digits(rtl)]);
        }
        sections.push(table("><<", &history));
        Some(sections.join("\n\n"))
    }

    pub(super) fn json(&self) -> serde_json::Value {
        let mismatch = self.comparison.mismatch.as_ref().and_then(|mismatch| {
            let (pair, both, sides) = self.first(mismatch)?;
            Some(json!({
                "cycle": mismatch.cycle,
                "signal": self.signals[pair.signal].path,
                "part": pair.label,
                "variable": pair.vector.name,
                "time": both.ticks,
                "time_ns": self.tick_fs.map(|tick| both.ticks as f64 * tick as f64 / 1e6),
                "position": mismatch.position.as_ref().map(ToString::to_string),
                "model": trimmed(&both.model, sides.width),
                "rtl": trimmed(&both.rtl, sides.width),
                "bits": sides.bits,
                "also": self.others(mismatch),
            }))
        });
        json!({
            "first_mismatch": mismatch,
            "mode": "step",
            "first_cycle": self.comparison.cycles.start(),
            "last_cycle": self.comparison.cycles.end(),
            "scope": self.pairing.root,
            "compared": self.compared(),
            "missing": self.pairing.missing,
            "ignored": self.pairing.ignored,
            "warnings": self.warnings,
        })
    }
}

/// A value as JSON has it.
pub(super) fn trimmed(value: &Value, width: usize) -> String {
    format!("{:0>1}", value.hex(width).trim_start_matches('0'))
}

pub(super) fn map_written(path: &Path, warnings: &[String], console: &mut Console) -> Result<()> {
    if console.is_json() {
        console.object(&json!({ "map": path.display().to_string(), "warnings": warnings }))
    } else {
        console.line(format_args!("Wrote {}. Fill it in, then compare with --map.", path.display()))
    }
}
