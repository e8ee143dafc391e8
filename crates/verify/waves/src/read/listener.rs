//! What a waveform's body is streamed to.

use std::ops::ControlFlow;

/// What a stream tells its reader. Either call may end it.
pub(crate) trait Listener {
    /// The changes that follow are at this later time.
    fn time(&mut self, ticks: u64) -> ControlFlow<()>;

    /// A net's digits, highest first and perhaps without their leading ones. Gives whether they are valid.
    fn change(&mut self, slot: usize, digits: &[u8]) -> bool;

    /// The file ends on a word that may be the start of a longer one.
    fn cut(&mut self);
}
