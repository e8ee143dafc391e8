//! From a model's probes to value changes.

use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use cryptosim_kernel::{Bits, Model, Signal};

use crate::fst::Fst;
use crate::sink::{Declaration, Sink};
use crate::vcd::Vcd;

/// The clock is declared first.
const CLOCK: usize = 0;

/// A waveform format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Text that every tool reads.
    Vcd,
    /// Compressed; GTKWave and Surfer read it.
    Fst,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "vcd" => Some(Self::Vcd),
            "fst" => Some(Self::Fst),
            _ => None,
        }
    }
}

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
    /// Writes the header for the `selected` signals of `model`, under a scope named `top`.
    pub fn new(
        (out, format): (impl Write + Seek + 'a, Format),
        (top, model): (&str, &dyn Model),
        selected: &[usize],
        period_ns: f64,
    ) -> io::Result<Self> {
        let (declarations, tracks) = declare(top, model.signals(), selected);
        let period_ps = ((period_ns * 1000.0).round() as u64).max(2);
        let out = BufWriter::with_capacity(1 << 16, out);
        let sink: Box<dyn Sink> = match format {
            Format::Vcd => Box::new(Vcd::new(out, &declarations)?),
            Format::Fst => Box::new(Fst::new(out, &declarations)?),
        };
        Ok(Self { sink, tracks, period_ps, value: Bits::default(), digits: Vec::new() })
    }

    /// Records the cycle that `model` is on.
    pub fn sample(&mut self, model: &dyn Model) -> io::Result<()> {
        let end = (model.cycles().total() + 1).checked_mul(self.period_ps);
        let rise = end.ok_or_else(|| io::Error::other("the time passes 2^64 ps"))? - self.period_ps;
        self.sink.time(rise)?;
        self.sink.change(CLOCK, b"1")?;
        for track in &mut self.tracks {
            model.read(track.signal, &mut self.value);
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

fn declare(top: &str, signals: &[Signal], selected: &[usize]) -> (Vec<Declaration>, Vec<Track>) {
    let variable = |name: &str, width| Declaration::Variable { name: name.to_owned(), width };
    let mut declarations = vec![Declaration::Scope(top.to_owned()), variable("clk", 1)];
    let mut tracks = Vec::new();
    let mut variables = 1;
    let mut open: Vec<&str> = Vec::new();
    // A model lists each scope's signals together, so its order opens every scope once.
    for (index, signal) in signals.iter().enumerate().filter(|(index, _)| selected.contains(index))
    {
        let mut scopes: Vec<&str> = signal.path.split('.').collect();
        let names = match signal.depth {
            Some(depth) => (0..depth).map(|word| format!("w{word}")).collect(),
            None => Vec::from_iter(scopes.pop().map(str::to_owned)),
        };
        let shared = open.iter().zip(&scopes).take_while(|(a, b)| a == b).count();
        declarations.extend((shared..open.len()).map(|_| Declaration::EndScope));
        declarations
            .extend(scopes[shared..].iter().map(|&name| Declaration::Scope(name.to_owned())));
        open = scopes;
        declarations.extend(names.iter().map(|name| variable(name, signal.width)));
        tracks.push(Track {
            signal: index,
            first_variable: variables,
            width: signal.width,
            words: names.len(),
            previous: None,
        });
        variables += names.len();
    }
    declarations.extend((0..=open.len()).map(|_| Declaration::EndScope));
    (declarations, tracks)
}
