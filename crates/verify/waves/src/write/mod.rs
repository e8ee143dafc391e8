//! Writing waveforms.

mod format;
mod fst;
mod recorder;
mod sink;
mod vcd;

pub use self::format::Format;
pub(crate) use self::format::open;
pub use self::recorder::Recorder;
