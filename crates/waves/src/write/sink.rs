//! What a waveform format has to do.

use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use super::fst::Fst;
use super::vcd::Vcd;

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

/// One line of a waveform's header. Variables are numbered in the order of their declarations.
pub(crate) enum Declaration {
    Scope(String),
    Variable { name: String, width: usize },
    EndScope,
}

pub(crate) const WRITER: &str = concat!("cryptosim ", env!("CARGO_PKG_VERSION"));

/// The body of a waveform.
pub(crate) trait Sink {
    /// Moves on to a later time, in picoseconds.
    fn time(&mut self, picoseconds: u64) -> io::Result<()>;

    /// Gives a variable a value: one ASCII digit for each of its bits, highest first.
    fn change(&mut self, variable: usize, digits: &[u8]) -> io::Result<()>;

    /// Writes out whatever is buffered.
    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// Writes the header for these `variables`, each a dotted path and a width.
pub(crate) fn open<'a>(
    (out, format): (impl Write + Seek + 'a, Format),
    variables: &[(String, usize)],
) -> io::Result<Box<dyn Sink + 'a>> {
    let (mut declarations, mut open) = (Vec::new(), Vec::new());
    for (path, width) in variables {
        let mut scopes: Vec<&str> = path.split('.').collect();
        let name = scopes.pop().unwrap_or_default().to_owned();
        let shared = open.iter().zip(&scopes).take_while(|(a, b)| a == b).count();
        declarations.extend((shared..open.len()).map(|_| Declaration::EndScope));
        declarations
            .extend(scopes[shared..].iter().map(|&name| Declaration::Scope(name.to_owned())));
        declarations.push(Declaration::Variable { name, width: *width });
        open = scopes;
    }
    declarations.extend(open.iter().map(|_| Declaration::EndScope));
    let out = BufWriter::with_capacity(1 << 16, out);
    Ok(match format {
        Format::Vcd => Box::new(Vcd::new(out, &declarations)?),
        Format::Fst => Box::new(Fst::new(out, &declarations)?),
    })
}
