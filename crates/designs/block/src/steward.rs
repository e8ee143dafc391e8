//! The steward's registers, and one edge.
//!
//! ```text
//! Fetch ─► Decode ─► Wait ─► Read ─► Take ─┬─► Load ─► Sum ─┬─► Put ─► the next word, or instruction
//!                for its cores    x ← source └──── Move ─────┘
//! ```
//!
//! A core shares no state with the steward while it works. So its own model runs its whole job
//! when it is started, and it then counts as busy for the edges that this took.

use cryptosim_kernel::{Bits, Phase, PhaseCycles};

use crate::instruction::{Instruction, Op, Space};
use crate::map::BUS_BITS;
use crate::{Program, Routine, Word, join};

#[derive(Clone, Copy, Default, PartialEq)]
enum Beat {
    #[default]
    Fetch,
    Decode,
    Wait,
    Read,
    Take,
    Load,
    Sum,
    Put,
}

#[derive(Default)]
struct Registers {
    running: bool,
    pc: usize,
    beat: Beat,
    from: usize,
    to: usize,
    /// The words after this one.
    left: usize,
    /// The source's words or bits so far; for `Double`, its turns.
    count: usize,
    /// The bits of this word so far.
    place: usize,
    x: Word,
    y: Word,
    /// That of the last number from a buffer.
    length: usize,
    carry: bool,
    spill: bool,
    negative: bool,
    differs: bool,
    passed: [bool; 2],
}

/// A core behind its port.
struct Port {
    words: Vec<Word>,
    /// The first cycle on which it shows `done`.
    idle_from: u64,
    /// That of the instruction which started it, to which a wait for it is charged.
    phase: Option<&'static Phase>,
}

/// One copy of a block, behind its registers.
pub struct Steward<'a> {
    program: &'a Program,
    is_stepped: bool,
    registers: Registers,
    /// A bit in each word.
    inputs: Vec<Word>,
    outputs: Vec<Word>,
    store: Vec<Word>,
    ports: Vec<Port>,
}

impl<'a> Steward<'a> {
    /// With zeros in its memories. Its cores run in `fast` mode unless it `is_stepped`.
    pub fn new(program: &'a Program, is_stepped: bool) -> Self {
        let sizes = program.memories();
        let port = |_| Port {
            words: vec![0; 4 << program.core.address_bits()],
            idle_from: 0,
            phase: None,
        };
        let [inputs, outputs] =
            [sizes.inputs, sizes.outputs].map(|words| vec![0; BUS_BITS * (words + 1)]);
        let (store, ports) = (vec![0; sizes.store], (0..program.core.count()).map(port).collect());
        Self { program, is_stepped, registers: Registers::default(), inputs, outputs, store, ports }
    }

    /// The host writes a value for each of the map's inputs.
    pub fn write(&mut self, values: &[Bits]) {
        for (field, value) in self.program.map.inputs.iter().zip(values) {
            let bits = &mut self.inputs[BUS_BITS * field.offset..][..BUS_BITS * field.words()];
            bits.iter_mut().enumerate().for_each(|(place, bit)| *bit = value.bit(place).into());
        }
    }

    /// What the host reads of each of the map's outputs, if the last job has passed both checks.
    pub fn read(&self) -> Option<Vec<Bits>> {
        let fields = self.program.map.outputs.iter();
        let values = fields
            .map(|it| join(&self.outputs[BUS_BITS * it.offset..][..BUS_BITS * it.words()], 1));
        (self.registers.passed == [true; 2]).then(|| values.collect())
    }

    /// Takes the edges of `routine`, from the first on which it runs.
    pub fn run(&mut self, routine: Routine) -> PhaseCycles {
        self.registers =
            Registers { running: true, pc: self.program.entry(routine), ..Registers::default() };
        self.ports.iter_mut().for_each(|port| port.idle_from = 0);
        let mut cycles = PhaseCycles::default();
        while self.registers.running {
            let (it, now) = (&self.program.instructions[self.registers.pc], cycles.total());
            let awaited =
                it.cores().map(|core| &self.ports[core]).find(|port| port.idle_from > now);
            match awaited.filter(|_| self.registers.beat == Beat::Wait) {
                Some(port) => cycles.add(port.phase.unwrap_or(it.phase), port.idle_from - now),
                None => {
                    self.step(it, now);
                    cycles.add(it.phase, 1);
                }
            }
        }
        cycles
    }

    fn word(&self, space: Space, address: usize) -> Word {
        match space {
            Space::Nothing => 0,
            Space::Constants => self.program.constants[address],
            Space::Inputs => self.inputs[address],
            Space::Outputs => self.outputs[address],
            Space::Store => self.store[address],
            Space::Core(core) => self.ports[core].words[address],
        }
    }

    /// The edge that ends cycle `now`, with the cores of `it` idle if it waits for them.
    fn step(&mut self, it: &Instruction, now: u64) {
        let (width, &Registers { beat, from, to, count, negative, .. }) =
            (self.program.core.word_bits(), &self.registers);
        let subtracts =
            if it.op == Op::Double { !negative } else { it.op as u8 >= Op::Subtract as u8 };
        let is_within = it.op == Op::Double || count != it.limit;
        // The address has moved on while the memory was read.
        let ahead =
            1 + usize::from(it.source.space.is_buffer() && self.registers.place < width - 1);
        let data = match beat {
            Beat::Take if is_within && (it.op != Op::Restore || negative) => {
                self.word(it.source.space, from - ahead)
            }
            Beat::Load => self.word(it.target.space, to),
            _ => 0,
        };
        let (own, mask) = (&mut self.registers, (1 << width) - 1);
        self.registers.beat = match beat {
            Beat::Fetch => Beat::Decode,
            Beat::Decode => {
                own.count = 0;
                Beat::Wait
            }
            Beat::Wait => {
                (own.to, own.from, own.left) = (it.target.offset, it.source.offset, it.words - 1);
                (own.carry, own.spill) = (subtracts, false);
                own.length = if it.source.space.is_buffer() { 0 } else { own.length };
                if it.op.is_order() { Beat::Put } else { Beat::Read }
            }
            Beat::Read => {
                // A buffer takes two clocks to give a bit.
                let waits = it.source.space.is_buffer() && own.place == 0;
                (own.from, own.place) = (own.from + 1, waits.into());
                if waits { Beat::Read } else { Beat::Take }
            }
            Beat::Take => own.take(it, data, width, is_within),
            Beat::Load => {
                own.y = if it.op == Op::Double {
                    (data << 1 | Word::from(own.spill)) & mask
                } else {
                    data
                };
                own.spill = data >> (width - 1) == 1;
                Beat::Sum
            }
            Beat::Sum => {
                let sum =
                    own.y + if subtracts { own.x ^ mask } else { own.x } + Word::from(own.carry);
                (own.carry, own.x) = (sum > mask, sum & mask);
                Beat::Put
            }
            Beat::Put => {
                self.put(it, now);
                self.registers.advance(it, width)
            }
        };
    }

    fn put(&mut self, it: &Instruction, now: u64) {
        let Registers { x, to, left, carry, length, differs, passed, .. } = &mut self.registers;
        match (it.op, it.target.space) {
            (Op::Match, _) => *differs |= *x != 0,
            (Op::Below, _) => *differs |= *left == 0 && *carry,
            (Op::Check, _) => (passed[it.limit], *differs) = (!*differs, false),
            (Op::Start | Op::StartShort, Space::Core(core)) => {
                let (port, bits) =
                    (&mut self.ports[core], if it.op == Op::Start { it.limit } else { *length });
                // The start is a register, which the core samples on the next edge.
                port.idle_from =
                    now + 2 + self.program.core.run(&mut port.words, *to, bits, self.is_stepped);
                port.phase = Some(it.phase);
            }
            (_, Space::Nothing | Space::Constants) => {}
            (_, Space::Inputs) => self.inputs[*to] = *x & 1,
            (_, Space::Outputs) => self.outputs[*to] = *x & 1,
            (_, Space::Store) => self.store[*to] = *x,
            (_, Space::Core(core)) => self.ports[core].words[*to] = *x,
        }
    }
}

impl Registers {
    fn take(&mut self, it: &Instruction, data: Word, width: usize, is_within: bool) -> Beat {
        let takes_bits = it.source.space.is_buffer();
        self.x = if takes_bits { data << (width - 1) | self.x >> 1 } else { data };
        self.count += usize::from(is_within && it.op != Op::Double);
        if takes_bits && data == 1 {
            self.length = self.count;
        }
        if takes_bits && self.place < width - 1 {
            self.from += usize::from(self.place < width - 2);
            self.place += 1;
            return Beat::Take;
        }
        self.place = 0;
        if it.op == Op::Move { Beat::Put } else { Beat::Load }
    }

    /// What follows a `Put`.
    fn advance(&mut self, it: &Instruction, width: usize) -> Beat {
        self.to += 1;
        if it.target.space.is_buffer() && self.place < width - 1 {
            (self.x, self.place) = (self.x >> 1, self.place + 1);
            return Beat::Put;
        }
        self.place = 0;
        if self.left > 0 {
            self.left -= 1;
            return Beat::Read;
        }
        (self.negative, self.count) = (self.x >> (width - 1) == 1, self.count + 1);
        if it.op == Op::Double && self.count != it.limit {
            return Beat::Wait;
        }
        (self.running, self.pc) = (!it.is_last, self.pc + 1);
        Beat::Fetch
    }
}
