//! The system around the word-serial processor.
//!
//! With one processor it is the accelerator of Saggese, Romano, Mazzocca and Mazzeo, "A tamper
//! resistant hardware accelerator for RSA cryptographic applications". With N it is the crypto-engine
//! of Saggese, Basile, Romano, Kalbarczyk and Iyer.
//!
//! ```text
//!  slow clock                 ┊ fast clock   key store ─┐
//!                        ┌─► BufferIn ───────────────► Mux ─► Ser2Par ─┬─► processor 0 ─┬─┐
//!  host ◄─► scratch-pad ─┤    ┊                                        └─► processor N ─┘ │
//!    ▲      memory       └── BufferOut ◄─────────────────────── Par2Ser ◄─────────────────┘
//!    └─► control and status ports ◄─► main controller
//! ```

mod buffer;
mod controller;
mod core;
mod datapath;
mod description;
mod gearbox;
mod layout;
mod probes;
mod system;

pub use crate::controller::{Command, Refusal, Status};
pub use crate::description::{ACCELERATOR, ENGINE};
pub use crate::layout::{Exponent, Key, Request};
pub use crate::system::{COMPUTE, System, Usage};

/// The host's bus, the key store and the buffers.
const BUS_BITS: usize = 32;

/// A Virtex-E block RAM.
const BRAM_BITS: usize = 4096;

/// A request names its key in a byte.
pub const MOST_KEYS: usize = 256;

/// The parameters of one system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// Each processor.
    pub processor: cryptosim_serial::Config,
    /// N, at least 1.
    pub cores: usize,
    /// V, the entries of the key store: from 1 to [`MOST_KEYS`].
    pub keys: usize,
    /// The longest exponent, and at least K.
    pub exponent_bits: usize,
    /// 2Q: the slow clock's period in halves of the fast clock's, at least 2.
    pub slow_halves: u64,
}

impl Config {
    /// The block RAMs that hold the words of each block.
    pub fn brams(&self) -> [(&'static str, usize); 3] {
        let [store, buffer] = [self.keys * self.entry_words(), self.data_words()]
            .map(|words| (words * BUS_BITS).div_ceil(BRAM_BITS));
        [("Key store", store), ("BufferIn", buffer), ("BufferOut", buffer)]
    }
}
