//! The result port. The result leaves a bit a clock, as the last conversion produces it.

use cryptosim_kernel::{Bits, Probes};

#[derive(Clone, Debug, Default)]
pub(crate) struct ResultPort {
    word: bool,
    is_valid: bool,
    /// The host's side of it.
    pub(crate) received: Bits,
}

impl ResultPort {
    /// One clock, with the `bit` of `slice` unless that lies above the last.
    pub(crate) fn send(&mut self, slice: usize, bit: Option<bool>) {
        self.is_valid = bit.is_some();
        if let Some(bit) = bit {
            self.word = bit;
            self.received.deposit(slice, [bit.into()]);
        }
    }

    pub(crate) fn declare<C: 'static>(probes: &mut Probes<C>, find: fn(&C) -> &Self) {
        probes.flag("result_word", move |it| find(it).word);
        probes.flag("result_valid", move |it| find(it).is_valid);
    }
}
