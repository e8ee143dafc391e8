//! Writes, reads and polls of registers. Each kind of bus has a file that describes its two channels.

pub(crate) mod axi;
mod plain;

use cryptosim_text::{refuse, require};

use super::Builder;
use super::builder::stop_count;
use super::recipe::purpose;
use super::source::draw;
use super::variables::GAP;
use crate::core_file::{Action, BusKind, Transfer};
use crate::interface::Pin;
use crate::program::{Bits, Block, Compare, Condition, Statement, Variable, block, either, when};
use crate::{Knob, Result};

pub(super) struct Bus {
    write: Option<Channel>,
    read: Option<Channel>,
    /// From one word's address to the next.
    stride: usize,
    /// Whether it has a specification that lets one access follow another with no idle clock.
    is_standard: bool,
}

/// One direction of a bus.
struct Channel {
    address: Option<Pin>,
    data: Pin,
    /// Whether a pin tells an access from an idle clock.
    can_idle: bool,
    protocol: Box<dyn Protocol>,
}

/// How one direction of a bus signals.
trait Protocol {
    /// Pushes the states of `access`. The first wastes [`GAP`] clocks.
    fn push(&self, builder: &mut Builder<'_>, access: Access<'_>);
}

/// One word's way over a bus.
struct Access<'a> {
    purpose: String,
    address: Option<Statement>,
    /// A read has none.
    data: Option<Statement>,
    /// What may stand on their pins once the core has taken them.
    other_address: Block,
    other_data: Block,
    finish: &'a Finish<'a>,
}

/// It gives the end of an access's last state, once the states before that are pushed.
type Finish<'a> = dyn Fn(&Builder<'_>) -> Block + 'a;

impl Builder<'_> {
    pub(super) fn bus(&mut self) -> Result<Bus> {
        match self.file.bus.kind {
            Some(BusKind::Axi4Lite) => axi::bus(self),
            Some(BusKind::Plain) | None => plain::bus(self),
        }
    }

    /// What notes that the core answers an access with an error on `pin`.
    fn refusal(&mut self, pin: &Pin) -> Block {
        self.error("error-response", pin, "answers an access with an error")
    }

    /// If it `is_followed` by another access, that may come at once.
    pub(super) fn push_access(
        &mut self,
        bus: &Bus,
        action: &Action,
        is_followed: bool,
    ) -> Result<()> {
        let is_write = matches!(action, Action::Write { .. });
        let (channel, key) =
            if is_write { (&bus.write, "write_data") } else { (&bus.read, "read_data") };
        let channel =
            channel.as_ref().ok_or_else(|| refuse!(Missing, "core", "name the bus's `{key}`"))?;
        let (pin, word) = (&channel.data, self.word());
        let hurry = if bus.is_standard { self.hurry() } else { Vec::new() };
        let again = block![self.hither(), hurry.clone()];
        let onward =
            |it: &Builder<'_>| block![it.onward(), hurry.iter().filter(|_| is_followed).cloned()];
        let (base, transfer, count, data, purpose, finish): (_, _, _, _, _, Box<Finish<'_>>) =
            match action {
                Action::Write { address, value, transfer } => {
                    let (data, count) = self.input(pin, value, Some(*transfer))?;
                    let (count, verb) =
                        (count.unwrap_or(1), purpose("write", std::slice::from_ref(&data)));
                    let finish = move |it: &Builder<'_>| {
                        it.turn(count, again.clone(), block![it.restart_count(), onward(it)])
                    };
                    (*address, *transfer, count, Some(data), format!("{verb} to"), Box::new(finish))
                }
                Action::Read { address, value, transfer } => {
                    let (capture, count) = self.output(pin, value, Some(*transfer))?;
                    let verb = purpose("read", std::slice::from_ref(&capture));
                    let finish = move |it: &Builder<'_>| {
                        block![capture.clone(), it.turn(count, again.clone(), onward(it))]
                    };
                    (*address, *transfer, count, None, format!("{verb} from"), Box::new(finish))
                }
                &Action::Poll { address, mask, equals } => {
                    require!(
                        mask.ilog2() < pin.bits as u32,
                        OutOfRange,
                        "core",
                        "the mask {mask:#x} is wider than the bus"
                    );
                    let is_set = Condition::Same(
                        Bits::Masked(pin.clone(), mask),
                        Bits::Number(equals.into()),
                    );
                    let finish = move |it: &Builder<'_>| {
                        block![either(
                            is_set.clone(),
                            block![stop_count(), onward(it)],
                            again.clone()
                        )]
                    };
                    (address, Transfer::default(), 1, None, "poll".to_owned(), Box::new(finish))
                }
                _ => unreachable!("no other step uses the bus"),
            };
        let address = channel.addressing(
            base,
            transfer.stride.map_or(bus.stride, usize::from),
            word,
            count,
        )?;
        let (mut other_address, mut other_data, mut pause) = Default::default();
        if channel.can_idle {
            other_address = self.other_address(channel, base);
            other_data = self.others(data.as_slice());
            pause = draw(GAP, self.knob(Knob::Pause));
        }
        let (purpose, finish) =
            (format!("{purpose} {base:#x}"), |it: &Builder<'_>| block![pause.clone(), finish(it)]);
        channel.protocol.push(
            self,
            Access { purpose, address, data, other_address, other_data, finish: &finish },
        );
        Ok(())
    }

    /// What puts the address of another step of the recipe in place of `base`, if the job asks for that.
    fn other_address(&mut self, channel: &Channel, base: u64) -> Block {
        let bases = self.file.recipe.iter().filter_map(|step| match step.action {
            Action::Write { address, .. } if address != base => {
                channel.addressing(address, 0, GAP, 1).ok()?
            }
            _ => None,
        });
        let other = Vec::from_iter(bases.take(1));
        when(self.knob(Knob::Swap).set(), other)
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
