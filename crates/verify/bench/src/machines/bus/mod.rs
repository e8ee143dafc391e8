//! Writes, reads and polls of registers. Each kind of bus has a file that describes its two channels.

mod ahb;
mod apb;
mod axi;
mod plain;
mod tilelink;
mod wiring;
mod wishbone;

use cryptosim_reference::montgomery::ones;
use cryptosim_text::{refuse, require};

pub(crate) use self::wiring::Wiring;
use super::Builder;
use super::builder::stop_count;
use super::recipe::purpose;
use super::source::draw;
use super::variables::GAP;
use crate::core_file::{Action, BusKind, Test, Transfer};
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
    /// Whether another access is sure to come next.
    is_followed: bool,
    /// That the step's next word comes straight after this one, if any can.
    has_next: Option<Condition>,
    finish: &'a Finish<'a>,
}

/// The accesses of one step.
#[derive(Default)]
struct Words {
    verb: String,
    base: u64,
    transfer: Transfer,
    /// `None` for one.
    count: Option<usize>,
    /// What drives each word of a write.
    data: Option<Statement>,
    is_followed: bool,
    /// Whether a poll comes before each.
    is_polled: bool,
}

/// It gives the end of an access's last state, once the states before that are pushed.
type Finish<'a> = dyn Fn(&Builder<'_>) -> Block + 'a;

impl Builder<'_> {
    pub(super) fn bus(&mut self) -> Result<Bus> {
        let keys = &self.file.bus;
        let bus = match (keys.kind, &Wiring::of(self.file, self.interface)) {
            (Some(BusKind::Plain) | None, _) | (_, None) => plain::bus(self),
            (Some(BusKind::Axi4Lite), Some(wiring)) => axi::bus(self, wiring),
            (Some(BusKind::Apb), Some(wiring)) => apb::bus(self, wiring),
            (Some(BusKind::AhbLite), Some(wiring)) => ahb::bus(self, wiring),
            (Some(BusKind::Wishbone), Some(wiring)) => wishbone::bus(self, wiring),
            (Some(BusKind::TlUl), Some(wiring)) => tilelink::bus(self, wiring),
        }?;
        Ok(Bus { stride: keys.stride.map_or(bus.stride, usize::from), ..bus })
    }

    /// Every access is of a whole word, so all its byte `strobes` are up.
    fn tie_high(&mut self, strobes: Option<Pin>) {
        strobes.iter().for_each(|pin| self.preset(pin, &ones(pin.bits)));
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
        let pin = &bus.channel(matches!(action, Action::Write { .. }))?.data;
        let hurry = if bus.is_standard { self.hurry() } else { Vec::new() };
        let again = block![self.hither(), hurry.clone()];
        let onward =
            |it: &Builder<'_>| block![it.onward(), hurry.iter().filter(|_| is_followed).cloned()];
        let words = |verb: &str, base| Words {
            verb: verb.to_owned(),
            base,
            is_followed,
            ..Words::default()
        };
        match *action {
            Action::Write { address, ref value, transfer } => {
                if let Some(Action::Poll { address, test }) =
                    self.file.bus.before_write.as_ref().map(|it| &it.action)
                {
                    let is_free = test.of(&bus.channel(false)?.data)?;
                    self.push_words(bus, words("poll", *address), &|it| {
                        block![either(
                            is_free.clone(),
                            block![it.onward(), hurry.clone()],
                            again.clone()
                        )]
                    })?;
                }
                let (data, count) = self.input(pin, value, Some(transfer))?;
                let verb = purpose("write", std::slice::from_ref(&data)) + " to";
                self.push_words(
                    bus,
                    Words {
                        transfer,
                        count,
                        data: Some(data),
                        is_polled: self.file.bus.before_write.is_some(),
                        ..words(&verb, address)
                    },
                    &|it| {
                        it.turn(
                            count.unwrap_or(1),
                            again.clone(),
                            block![it.restart_count(), onward(it)],
                        )
                    },
                )
            }
            Action::Read { address, ref value, transfer } => {
                let (capture, count) = self.output(pin, value, Some(transfer))?;
                let verb = purpose("read", std::slice::from_ref(&capture)) + " from";
                self.push_words(
                    bus,
                    Words { transfer, count: Some(count), ..words(&verb, address) },
                    &|it| block![capture.clone(), it.turn(count, again.clone(), onward(it))],
                )
            }
            Action::Sense { address, ref value, test } => {
                let sensing = self.flag(value, test.of(pin)?)?;
                self.push_words(bus, words(&format!("read {value} from"), address), &|it| {
                    block![sensing.clone(), onward(it)]
                })
            }
            Action::Poll { address, test } => {
                let is_set = test.of(pin)?;
                self.push_words(bus, words("poll", address), &|it| {
                    block![either(is_set.clone(), block![stop_count(), onward(it)], again.clone())]
                })
            }
            _ => unreachable!("no other step uses the bus"),
        }
    }

    fn push_words(&mut self, bus: &Bus, words: Words, finish: &Finish<'_>) -> Result<()> {
        let Words { verb, base, transfer, count, data, is_followed, is_polled } = words;
        let has_next = count.filter(|&it| it > 1 && !is_polled).map(|it| self.word().below(it - 1));
        let (channel, stride) =
            (bus.channel(data.is_some())?, transfer.stride.map_or(bus.stride, usize::from));
        let address = channel.addressing(base, stride, self.word(), count.unwrap_or(1))?;
        let (mut other_address, mut other_data, mut pause) = Default::default();
        if channel.can_idle {
            other_address = self.other_address(channel, base);
            other_data = self.others(data.as_slice());
            pause = draw(GAP, self.knob(Knob::Pause));
        }
        let (purpose, finish) =
            (format!("{verb} {base:#x}"), &|it: &Builder<'_>| block![pause.clone(), finish(it)]);
        channel.protocol.push(
            self,
            Access {
                purpose,
                address,
                data,
                other_address,
                other_data,
                is_followed,
                has_next,
                finish,
            },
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

impl Bus {
    /// A standard one whose directions share an address of bytes. Each has its data and its protocol.
    fn with_one_address<P: Protocol + 'static>(
        address: &Pin,
        write: (Pin, P),
        read: (Pin, P),
    ) -> Self {
        let stride = write.0.bits.div_ceil(8);
        let [write, read] = [write, read].map(|(data, protocol)| {
            let (address, protocol) = (Some(address.clone()), Box::new(protocol));
            Some(Channel { address, data, can_idle: true, protocol })
        });
        Self { write, read, stride, is_standard: true }
    }

    fn channel(&self, is_write: bool) -> Result<&Channel> {
        let (channel, key) =
            if is_write { (&self.write, "write_data") } else { (&self.read, "read_data") };
        channel.as_ref().ok_or_else(|| refuse!(Missing, "core", "name the bus's `{key}`"))
    }
}

impl Test {
    /// That the word on `pin` passes it.
    fn of(self, pin: &Pin) -> Result<Condition> {
        let Self { mask, equals } = self;
        require!(
            mask.ilog2() < pin.bits as u32,
            OutOfRange,
            "core",
            "the mask {mask:#x} is wider than the bus"
        );
        Ok(Condition::Same(Bits::Masked(pin.clone(), mask), Bits::Number(equals.into())))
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
        let bits = pin.bits;
        require!(
            last >> bits.min(64) == 0,
            OutOfRange,
            "core",
            "the address {last:#x} does not fit the {bits} bits of {pin}"
        );
        let address = match count == 1 || stride == 0 {
            true => Bits::Number(base.into()),
            false => Bits::Address(base, word * stride),
        };
        Ok(Some(Statement::Assign(Bits::Pin(pin.clone()), address)))
    }
}
