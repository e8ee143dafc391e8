//! What a waveform declares before its values.

use super::name::{Name, Span};
use crate::Error;

/// Four times the largest memory of any model.
pub(crate) const WIDEST: usize = 1 << 24;

/// A vector of bits as a waveform declares it. It may be a slice or a word of a register.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// As the file has it, with dots between the scopes.
    pub(crate) name: String,
    /// The same in one spelling for all simulators.
    pub(crate) path: String,
    /// Its bits.
    pub(crate) width: usize,
    /// Their range, if the file gives one that fits them.
    pub(crate) span: Option<Span>,
    /// Variables on one net share it.
    pub(crate) net: usize,
}

impl Variable {
    pub(super) fn new(
        scopes: &[String],
        name: &str,
        width: usize,
        net: usize,
    ) -> Result<Self, Error> {
        let mut name = scopes.iter().flat_map(|it| [it, "."]).chain([name]).collect::<String>();
        name.retain(|letter| letter != ' ');
        if width > WIDEST {
            return Err(Error::malformed(format!(
                "{name} has {width} bits, which is beyond the limit of {WIDEST}"
            )));
        }
        // In `\sum[7:4] [3:0]`, the range within the escaped name is the register's.
        let Name { path, spans } = Name::new(&name);
        let span = spans.into_iter().find(|span| span.width() == width);
        Ok(Self { name, path, width, span, net })
    }
}

/// The declarations of a waveform, whatever its format.
pub(crate) struct Header {
    pub(crate) variables: Vec<Variable>,
    /// Its integers of which it holds only the low bit, as GHDL's FST does. They count as absent.
    pub(super) low_bits: Vec<Variable>,
    pub(super) tick_fs: Option<u128>,
    /// Whether cryptosim wrote it.
    pub(crate) is_ours: bool,
}
