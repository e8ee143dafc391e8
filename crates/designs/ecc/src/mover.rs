//! The copying logic of the conventional design in section 3.1. It moves a word a clock between the
//! central memory's first port and a multiplier's registers, in s + 1 cycles.

use crate::memory::{Port, Ram};
use crate::program::{Command, Place};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mover {
    pub(crate) busy: bool,
    /// The word to write next. It was read on the last edge.
    pub(crate) word: usize,
    pub(crate) from: Place,
    pub(crate) to: Place,
}

impl Mover {
    /// The edge that takes a command, and reads the first word.
    pub(crate) fn start(&mut self, command: &Command, rams: &mut [Ram], home: usize) {
        *self = Self { busy: true, word: 0, from: command.a, to: command.to };
        rams[self.from.memory].read(self.source_port(home), self.from.slot, 0);
    }

    /// Takes up to `limit` edges, and gives how many it took to fall idle.
    pub(crate) fn run(&mut self, rams: &mut [Ram], home: usize, limit: u64) -> u64 {
        let (Self { from, to, .. }, port) = (*self, self.source_port(home));
        let mut edges = 0;
        while edges < limit && self.busy {
            let data = rams[from.memory].data(port);
            rams[to.memory].write(to.slot, self.word, data);
            self.busy = self.word < rams[home].last_word();
            if self.busy {
                self.word += 1;
                rams[from.memory].read(port, from.slot, self.word);
            }
            edges += 1;
        }
        edges
    }

    /// The adder has the central memory's second port, and a multiplier its registers' first.
    fn source_port(&self, home: usize) -> Port {
        if self.from.memory == home { Port::First } else { Port::Second }
    }
}
