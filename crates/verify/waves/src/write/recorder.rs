//! From a model's probes to value changes.

use std::io::{self, Seek, Write};

use cryptosim_kernel::{Bits, Model, Signal};

use super::format::{Format, open};
use super::sink::Sink;

/// The clock is declared first.
const CLOCK: usize = 0;

/// One recorded signal. A memory is a scope with a variable for each word.
struct Track {
    signal: usize,
    first_variable: usize,
    width: usize,
    words: usize,
    previous: Option<Bits>,
}

/// Streams a waveform, one cycle at a time. Cycle n rises at n periods and falls half way.
pub struct Recorder<'a> {
    sink: Box<dyn Sink + 'a>,
    tracks: Vec<Track>,
    period_ps: u64,
    value: Bits,
    digits: Vec<u8>,
}

impl<'a> Recorder<'a> {
    /// Writes the header for the `selected` ones of `signals`, under a scope named `top`.
    pub fn new(
        out: impl Write + Seek + 'a,
        format: Format,
        top: &str,
        signals: &[Signal],
        selected: &[usize],
        period_ns: f64,
    ) -> io::Result<Self> {
        let (variables, tracks) = declare(top, signals, selected);
        let period_ps = ((period_ns * 1000.0).round() as u64).max(2);
        let sink = open(out, format, &variables)?;
        Ok(Self { sink, tracks, period_ps, value: Bits::default(), digits: Vec::new() })
    }

    /// Records the cycle that `model` is on.
    pub fn sample(&mut self, model: &dyn Model) -> io::Result<()> {
        self.sample_with(model.cycles().total(), |signal, value| model.read(signal, value))
    }

    /// Records this `cycle` of anything whose signals can be `read`.
    pub fn sample_with(
        &mut self,
        cycle: u64,
        mut read: impl FnMut(usize, &mut Bits),
    ) -> io::Result<()> {
        let end = (cycle + 1).checked_mul(self.period_ps);
        let rise = end.ok_or_else(|| io::Error::other("the time passes 2^64 ps"))? - self.period_ps;
        self.sink.time(rise)?;
        self.sink.change(CLOCK, b"1")?;
        for track in &mut self.tracks {
            read(track.signal, &mut self.value);
            if track.previous.as_ref() == Some(&self.value) {
                continue;
            }
            for word in 0..track.words {
                let offset = word * track.width;
                let field = || self.value.field(offset, track.width);
                if track
                    .previous
                    .as_ref()
                    .is_some_and(|old| old.field(offset, track.width).eq(field()))
                {
                    continue;
                }
                self.digits.clear();
                let bits = (offset..offset + track.width).rev();
                self.digits.extend(bits.map(|bit| b'0' + u8::from(self.value.bit(bit))));
                self.sink.change(track.first_variable + word, &self.digits)?;
            }
            std::mem::swap(track.previous.get_or_insert_default(), &mut self.value);
        }
        self.sink.time(rise + self.period_ps / 2)?;
        self.sink.change(CLOCK, b"0")
    }

    /// Completes the file.
    pub fn finish(self) -> io::Result<()> {
        self.sink.finish()
    }
}

fn declare(
    top: &str,
    signals: &[Signal],
    selected: &[usize],
) -> (Vec<(String, usize)>, Vec<Track>) {
    let (mut variables, mut tracks) = (vec![(format!("{top}.clk"), 1)], Vec::new());
    // A model lists each scope's signals together, so its order opens every scope once.
    for (signal, Signal { path, width, depth, .. }) in signals.iter().enumerate() {
        if selected.contains(&signal) {
            let (width, words) = (*width, depth.unwrap_or(1));
            tracks.push(Track {
                signal,
                first_variable: variables.len(),
                width,
                words,
                previous: None,
            });
            let name =
                |word| depth.map_or(format!("{top}.{path}"), |_| format!("{top}.{path}.w{word}"));
            variables.extend((0..words).map(|word| (name(word), width)));
        }
    }
    (variables, tracks)
}
