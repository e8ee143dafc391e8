//! What a waveform format has to do.

use std::io;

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
