//! Writing waveforms.

mod fst;
mod recorder;
mod sink;
mod vcd;

pub use self::recorder::Recorder;
pub use self::sink::Format;
pub(crate) use self::sink::open;
