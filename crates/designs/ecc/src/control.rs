//! The controller: a sequencer that issues an instruction as soon as the units that it waits for
//! report idle. It knows no latency, so a program's cycles come from the units alone.

use cryptosim_kernel::Bits;

use crate::program::Flow;

#[derive(Clone, Debug)]
pub(crate) struct Control {
    pub(crate) running: bool,
    pub(crate) pc: usize,
    /// The loop counter, which also picks the bits to branch on.
    pub(crate) index: usize,
    pub(crate) scalar: Bits,
}

impl Control {
    pub(crate) fn start(scalar: Bits) -> Self {
        Self { running: true, pc: 0, index: 0, scalar }
    }

    /// The edge that issues an instruction. `zero` is the adder's status.
    pub(crate) fn issue(&mut self, flow: Flow, zero: bool) {
        let next = self.pc + 1;
        self.pc = match flow {
            Flow::Jump(target) => target,
            Flow::IfZero(target) if zero => target,
            Flow::IfBit(offset, target) if self.scalar.bit(offset + self.index) => target,
            Flow::Repeat(target) if self.index > 0 => {
                self.index -= 1;
                target
            }
            Flow::Count(index) => {
                self.index = index;
                next
            }
            Flow::Halt => {
                self.running = false;
                self.pc
            }
            Flow::Next | Flow::IfZero(_) | Flow::IfBit(..) | Flow::Repeat(_) => next,
        };
    }
}
