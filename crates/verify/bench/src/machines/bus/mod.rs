//! Writes, reads and polls of registers. Each kind of bus has a file that describes its two channels.

pub(crate) mod axi;
mod plain;

use cryptosim_text::{refuse, require};

use super::Builder;
use super::builder::{active, drive, stop_count};
use super::recipe::purpose;
use crate::Result;
use crate::core_file::{Action, BusKind, Transfer};
use crate::interface::{Level, Pin};
use crate::program::{Bits, Block, Compare, Condition, Statement, Variable, block, either, when};

/// The clocks until a read's data.
const WAITING: Variable = Variable("waiting");

pub(super) struct Bus {
    write: Option<Channel>,
    read: Option<Channel>,
    /// From one word's address to the next.
    stride: usize,
}

/// One direction of a bus.
struct Channel {
    address: Option<Pin>,
    data: Pin,
    /// What an access raises, each with any pin of the core that takes it down again.
    requests: Vec<(Level, Option<Level>)>,
    /// What rises a clock later.
    enable: Option<Level>,
    /// The access ends when this is up.
    end: Option<Level>,
    /// The clocks from there to the data.
    latency: usize,
}

impl Builder<'_> {
    pub(super) fn bus(&mut self) -> Result<Bus> {
        match self.file.bus.kind {
            Some(BusKind::Axi4Lite) => axi::bus(self),
            Some(BusKind::Plain) | None => plain::bus(self),
        }
    }

    pub(super) fn push_access(&mut self, bus: &Bus, action: &Action) -> Result<()> {
        let is_write = matches!(action, Action::Write { .. });
        let (channel, key) =
            if is_write { (&bus.write, "write_data") } else { (&bus.read, "read_data") };
        let channel =
            channel.as_ref().ok_or_else(|| refuse!(Missing, "core", "name the bus's `{key}`"))?;
        let (data, again, word) = (&channel.data, self.hither(), self.word());
        let addressing = |base, transfer: &Transfer, count| {
            channel.addressing(base, transfer.stride.map_or(bus.stride, usize::from), word, count)
        };
        match action {
            Action::Write { address, value, transfer } => {
                let (giving, count) = self.input(data, value, Some(*transfer))?;
                let drives = block![addressing(*address, transfer, count.unwrap_or(1))?, giving];
                let purpose = format!("{} to {address:#x}", purpose("write", &drives));
                self.push_transaction(channel, purpose, drives, |it| {
                    it.turn(count.unwrap_or(1), again, block![it.restart_count(), it.onward()])
                });
            }
            Action::Read { address, value, transfer } => {
                let (capture, count) = self.output(data, value, Some(*transfer))?;
                let (drives, capture) =
                    (block![addressing(*address, transfer, count)?], block![capture]);
                let purpose = format!("{} from {address:#x}", purpose("read", &capture));
                self.push_transaction(channel, purpose, drives, |it| {
                    block![capture, it.turn(count, again, it.onward())]
                });
            }
            &Action::Poll { address, mask, equals } => {
                let fits = mask.ilog2() < data.bits as u32;
                require!(fits, OutOfRange, "core", "the mask {mask:#x} is wider than the bus");
                let drives = block![addressing(address, &Transfer::default(), 1)?];
                let is_set =
                    Condition::Same(Bits::Masked(data.clone(), mask), Bits::Number(equals.into()));
                self.push_transaction(channel, format!("poll {address:#x}"), drives, |it| {
                    block![either(is_set, [stop_count(), it.onward()], again)]
                });
            }
            _ => unreachable!("no other step uses the bus"),
        }
        Ok(())
    }

    /// One access, and an idle clock. `finish` gives the end of its last state.
    fn push_transaction(
        &mut self,
        channel: &Channel,
        purpose: String,
        drives: Block,
        finish: impl FnOnce(&Self) -> Block,
    ) {
        let Channel { requests, enable, end, latency, .. } = channel;
        let all = |is_active| requests.iter().map(move |(request, _)| request.drive(is_active));
        self.push_once(purpose, block![drives, all(true)]);
        if let Some(enable) = enable {
            self.push_once("enable", block![enable.drive(true)]);
        }
        let taken = requests.iter().filter(|(_, ready)| ready.is_some());
        let taken = taken.flat_map(|(request, ready)| when(active(ready), request.drive(false)));
        let ending =
            |then| block![taken, when(active(end), block![all(false), drive(enable, false), then])];
        if *latency == 0 {
            return self.push("the core answers", ending(finish(self)));
        }
        self.push(
            "the core takes the address",
            ending(block![WAITING.becomes(*latency), self.onward()]),
        );
        self.push(
            "the core answers",
            block![either(WAITING.above(1), WAITING.decrement(), finish(self))],
        );
    }
}

impl Channel {
    /// What drives the address of each of `count` words, of which `word` chooses one.
    fn addressing(
        &self,
        base: u64,
        stride: usize,
        word: Variable,
        count: usize,
    ) -> Result<Option<Statement>> {
        let last = u128::from(base) + (stride * (count - 1)) as u128;
        let Some(pin) = &self.address else {
            require!(base == 0, Missing, "core", "name the bus's `address`");
            return Ok(None);
        };
        let (bits, port) = (pin.bits, &pin.port);
        require!(
            last >> bits.min(64) == 0,
            OutOfRange,
            "core",
            "the address {last:#x} does not fit the {bits} bits of {port}"
        );
        let address = match count == 1 || stride == 0 {
            true => Bits::Number(base.into()),
            false => Bits::Address(base, word * stride),
        };
        Ok(Some(Statement::Assign(Bits::Pin(pin.clone()), address)))
    }
}
