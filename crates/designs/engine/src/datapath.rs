//! The memories, the converters and the processors: a word moves on each clock of its domain.

use cryptosim_kernel::Bits;

use crate::buffer::{Buffer, Owner};
use crate::controller::{Controller, End, State};
use crate::core::Core;
use crate::gearbox::Gearbox;
use crate::layout::{Operand, Request};
use crate::{BUS_BITS, Config};

/// The board's RAM, which is all that the host can read.
pub(crate) struct ScratchPad {
    pub(crate) table: Vec<u32>,
    /// A slot's number, then the entry for it.
    pub(crate) staging: Vec<u32>,
    /// For each processor, its input and later its result.
    pub(crate) data: Vec<u32>,
}

pub(crate) struct Datapath {
    pub(crate) config: Config,
    is_stepped: bool,
    pub(crate) scratch_pad: ScratchPad,
    /// Its only reader is the Mux, which leads to the processors and nowhere else.
    pub(crate) key_store: Vec<u32>,
    pub(crate) has_key: Vec<bool>,
    pub(crate) buffer_in: Buffer,
    pub(crate) buffer_out: Buffer,
    pub(crate) ser2par: Gearbox,
    pub(crate) par2ser: Gearbox,
    pub(crate) cores: Vec<Core>,
    pub(crate) request: Request,
    /// The words of the present transfer that have left its source, and that have arrived.
    pub(crate) sent: usize,
    pub(crate) arrived: usize,
}

impl Datapath {
    pub(crate) fn new(config: Config, is_stepped: bool) -> Self {
        let (words, word_bits) = (config.data_words(), config.processor.word_bits);
        Self {
            config,
            is_stepped,
            scratch_pad: ScratchPad {
                table: vec![0; config.cores],
                staging: vec![0; 1 + config.entry_words()],
                data: vec![0; config.cores * words],
            },
            key_store: vec![0; config.keys * config.entry_words()],
            has_key: vec![false; config.keys],
            buffer_in: Buffer::new(words),
            buffer_out: Buffer::new(words),
            ser2par: Gearbox::new(BUS_BITS, word_bits),
            par2ser: Gearbox::new(word_bits, BUS_BITS),
            cores: (0..config.cores).map(|_| Core::default()).collect(),
            request: Request::default(),
            sent: 0,
            arrived: 0,
        }
    }

    /// One fast edge of the transfer that the `controller` is in.
    pub(crate) fn transfer(&mut self, controller: &Controller, has_slow_edge: bool) -> Option<End> {
        let end = match controller.state {
            State::Idle | State::Poll => None,
            State::Send(operand) => self.send(operand, controller.entry),
            State::Start => self.start(controller.entry),
            State::Receive => self.receive(controller.polled),
            _ if has_slow_edge => self.access_scratch_pad(controller),
            _ => None,
        };
        if end.is_some() {
            (self.sent, self.arrived) = (0, 0);
        }
        end
    }

    /// The buffers' owners follow the controller's state.
    pub(crate) fn hand_over(&mut self, state: State) {
        let owner = |is_fast| if is_fast { Owner::Fast } else { Owner::Slow };
        self.buffer_in.owner = owner(state == State::Send(Operand::Base));
        self.buffer_out.owner = owner(state == State::Receive);
    }

    /// One slow edge of the memory interface.
    fn access_scratch_pad(&mut self, controller: &Controller) -> Option<End> {
        let (word, words, entry_words) =
            (self.sent, self.config.data_words(), self.config.entry_words());
        let ScratchPad { table, staging, data } = &mut self.scratch_pad;
        self.sent += 1;
        let length = match controller.state {
            State::LoadKey => {
                let slot = staging[0] as usize;
                let Some(has_key) = self.has_key.get_mut(slot) else { return Some(End::BadSlot) };
                *has_key = word == entry_words;
                if word > 0 {
                    self.key_store[slot * entry_words + word - 1] = staging[word];
                }
                staging.len()
            }
            State::Wipe => {
                staging[word] = 0;
                staging.len()
            }
            State::ReadEntry => {
                let request = Request::decode(std::mem::take(&mut table[controller.entry]));
                let Some(request) = request else { return Some(End::NoRequest) };
                self.request = request;
                let is_known = self.has_key.get(usize::from(request.slot)) == Some(&true);
                return Some(if is_known { End::Done } else { End::BadSlot });
            }
            State::Fill => {
                *self.buffer_in.port(Owner::Slow, word) = data[controller.entry * words + word];
                words
            }
            _ => {
                data[controller.polled * words + word] = *self.buffer_out.port(Owner::Slow, word);
                words
            }
        };
        (self.sent == length).then_some(End::Done)
    }

    fn key_entry(&self) -> &[u32] {
        &self.key_store[usize::from(self.request.slot) * self.config.entry_words()..]
    }

    fn send(&mut self, operand: Operand, core: usize) -> Option<End> {
        let source = self.config.place(operand, self.request.exponent);
        let is_last = self.sent == source.len();
        if let Some(word) = self.ser2par.take(is_last) {
            self.cores[core].write(operand, self.arrived * self.config.processor.word_bits, &word);
            self.arrived += 1;
        }
        if !is_last && self.ser2par.has_room() {
            let address = source.start + self.sent;
            let mux = match operand {
                Operand::Base => *self.buffer_in.port(Owner::Fast, address),
                _ => self.key_entry()[address],
            };
            self.ser2par.put([mux.into()]);
            self.sent += 1;
        }
        (self.ser2par.fill == 0).then_some(End::Done)
    }

    fn start(&mut self, core: usize) -> Option<End> {
        let exponent_bits = self.key_entry()[self.request.exponent as usize] as usize;
        self.cores[core].start(self.config.processor, exponent_bits, self.is_stepped);
        Some(End::Done)
    }

    fn receive(&mut self, core: usize) -> Option<End> {
        if let Some(word) = self.par2ser.take(false) {
            *self.buffer_out.port(Owner::Fast, self.arrived) = word.limb_at(0) as u32;
            self.arrived += 1;
        }
        let (core, word_bits) = (&mut self.cores[core], self.config.processor.word_bits);
        if self.arrived == self.config.data_words() {
            self.par2ser.clear();
            (core.done, core.result) = (false, Bits::default());
            return Some(End::Done);
        }
        if self.par2ser.has_room() {
            core.settle(self.config.processor);
            self.par2ser.put(core.result.field(self.sent * word_bits, word_bits));
            self.sent += 1;
        }
        None
    }
}
