//! Both sides around the first difference, and a short waveform of them.

use std::io::{self, Seek, Write};

use cryptosim_kernel::{Bits, Position};

use super::{Pair, Value};
use crate::Format;
use crate::write::open;

const PERIOD_PS: u64 = 10_000;

/// The first cycle that differs.
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// Its number in the model.
    pub cycle: u64,
    /// What the edge that began it worked on; `None` for cycle 0.
    pub position: Option<Position>,
    /// The pairs that differ on it, in the model's order.
    pub pairs: Vec<usize>,
    /// The cycles around it.
    pub frames: Vec<Frame>,
}

/// Both sides of one cycle.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Its number in the model.
    pub cycle: u64,
    /// One for each pair, in the pairing's order.
    pub values: Vec<Sides>,
}

/// Both sides of one pair.
#[derive(Clone, Debug)]
pub struct Sides {
    /// When the waveform's cycle begins.
    pub ticks: u64,
    /// The model's value.
    pub model: Value,
    /// The waveform's value.
    pub rtl: Value,
}

impl Mismatch {
    /// Writes `clk`, `cycle` and `differs`, then the `pairs` under `model` and under `rtl`.
    pub fn write(&self, out: impl Write + Seek, format: Format, pairs: &[Pair]) -> io::Result<()> {
        let mut variables = [("diff.clk", 1), ("diff.cycle", 64), ("diff.differs", 1)]
            .map(|(name, width)| (name.to_owned(), width))
            .to_vec();
        for side in ["model", "rtl"] {
            let name = |pair: &Pair| {
                format!("diff.{side}.{}", pair.label.replace('[', ".w").replace(']', ""))
            };
            variables
                .extend(pairs.iter().map(|pair| (name(pair), pair.width.max(pair.vector.width))));
        }
        let mut sink = open(out, format, &variables)?;
        for frame in &self.frames {
            sink.time(frame.cycle * PERIOD_PS)?;
            let differs = frame.values.iter().any(|it| it.model != it.rtl);
            let head =
                [1, frame.cycle, differs.into()].map(|number| Value::from(Bits::from(number)));
            let sides = frame
                .values
                .iter()
                .map(|it| &it.model)
                .chain(frame.values.iter().map(|it| &it.rtl));
            for (variable, value) in head.iter().chain(sides).enumerate() {
                let digit = |bit| {
                    if value.unknown.bit(bit) { b'x' } else { b'0' + u8::from(value.bits.bit(bit)) }
                };
                sink.change(
                    variable,
                    &(0..variables[variable].1).rev().map(digit).collect::<Vec<u8>>(),
                )?;
            }
            sink.time(frame.cycle * PERIOD_PS + PERIOD_PS / 2)?;
            sink.change(0, b"0")?;
        }
        sink.finish()
    }
}
