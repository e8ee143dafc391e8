//! Choosing a waveform format, and beginning a file in it.

use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use super::fst::Fst;
use super::sink::{Declaration, Sink};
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

/// Writes the header for these `variables`, each a dotted path and a width.
pub(crate) fn open<'a>(
    out: impl Write + Seek + 'a,
    format: Format,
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
