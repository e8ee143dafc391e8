//! Writes, reads and polls of registers, on a plain bus or on AXI4-Lite.

use cryptosim_reference::montgomery::ones;
use cryptosim_text::{refuse, require};

use super::axi;
use super::builder::{Builder, Cut, stop_count};
use super::program::{Condition, Statement, Term};
use super::recipe::purpose;
use crate::core_file::{Action, BusKind, Transfer, named};
use crate::error::Result;
use crate::interface::Direction::{self, Input, Output};
use crate::interface::{Level, Pin};

pub(super) struct Bus {
    write: Option<Channel>,
    read: Option<Channel>,
    /// From one word's address to the next.
    stride: u64,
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
            Some(BusKind::Axi4Lite) => self.axi_bus(),
            Some(BusKind::Plain) | None => self.plain_bus(),
        }
    }

    fn plain_bus(&mut self) -> Result<Bus> {
        let (keys, interface) = (&self.file.bus, self.interface);
        let pin =
            |key, direction| named(key).map(|text| interface.pin(text, direction)).transpose();
        // APB's addresses count bytes.
        let apb_data = named(&keys.enable).and(pin(&keys.write_data, Input)?);
        let stride = apb_data.map_or(1, |data| data.bits.div_ceil(8) as u64);
        let mut channel = |address, data: Option<Pin>, strobe, latency: u16| -> Result<_> {
            let Some(data) = data else { return Ok(None) };
            let requests = [self.optional_control(&keys.select)?, self.optional_control(strobe)?];
            Ok(Some(Channel {
                address,
                data,
                requests: requests.into_iter().flatten().map(|it| (it, None)).collect(),
                enable: self.optional_control(&keys.enable)?,
                end: self.status(&keys.ready)?,
                latency: latency.into(),
            }))
        };
        Ok(Bus {
            write: channel(
                pin(&keys.address, Input)?,
                pin(&keys.write_data, Input)?,
                &keys.write,
                0,
            )?,
            read: channel(
                pin(&keys.read_address, Input)?.or(pin(&keys.address, Input)?),
                pin(&keys.read_data, Output)?,
                &keys.read,
                keys.read_latency.unwrap_or(0),
            )?,
            stride,
        })
    }

    fn axi_bus(&mut self) -> Result<Bus> {
        let (interface, prefix) = (self.interface, self.file.bus.prefix.as_deref());
        let name = |signal: &str| {
            axi::find(interface, prefix, signal).ok_or_else(|| {
                let cure = "if several end so, give the bus a `prefix`";
                refuse!(
                    Missing,
                    "core",
                    "the AXI4-Lite bus needs one port whose name ends in {signal}; {cure}"
                )
            })
        };
        let pin = |signal, direction: Direction| interface.pin(name(signal)?, direction);
        let status = |signal| interface.level(name(signal)?, Output).map(Some);
        for signal in ["bready", "rready"].into_iter().chain(name("wstrb").ok().map(|_| "wstrb")) {
            let pin = pin(signal, Input)?;
            self.preset(&pin, &ones(pin.bits));
        }
        let mut request =
            |valid, ready| -> Result<_> { Ok((self.control(name(valid)?)?, status(ready)?)) };
        let write = Channel {
            address: Some(pin("awaddr", Input)?),
            data: pin("wdata", Input)?,
            requests: vec![request("awvalid", "awready")?, request("wvalid", "wready")?],
            enable: None,
            end: status("bvalid")?,
            latency: 0,
        };
        let read = Channel {
            address: Some(pin("araddr", Input)?),
            data: pin("rdata", Output)?,
            requests: vec![request("arvalid", "arready")?],
            enable: None,
            end: status("rvalid")?,
            latency: 0,
        };
        Ok(Bus { stride: write.data.bits as u64 / 8, write: Some(write), read: Some(read) })
    }

    pub(super) fn push_access(&mut self, bus: &Bus, action: &Action) -> Result<()> {
        let is_write = matches!(action, Action::Write { .. });
        let (channel, key) =
            if is_write { (&bus.write, "write_data") } else { (&bus.read, "read_data") };
        let channel =
            channel.as_ref().ok_or_else(|| refuse!(Missing, "core", "name the bus's `{key}`"))?;
        let (data, again) =
            (Term::Pin(channel.data.clone()), vec![Statement::set("step", self.here())]);
        let addressing = |base, transfer: &Transfer, count| {
            channel.addressing(base, transfer.stride.map_or(bus.stride, u64::from), count)
        };
        match action {
            Action::Write { address, value, transfer } => {
                let Cut { word, count } = self.source(value, channel.data.bits, Some(*transfer))?;
                let mut drives = addressing(*address, transfer, count)?;
                drives.push(Statement::Assign(data, word));
                let purpose = format!("{} to {address:#x}", purpose("write", &drives));
                let counting = self.restart_count();
                self.push_transaction(channel, purpose, drives, |onward| {
                    Statement::turn(count, again, [counting, vec![onward]].concat())
                });
            }
            Action::Read { address, value, transfer } => {
                let Cut { word, count } =
                    self.sink(&value.to_string(), channel.data.bits, Some(*transfer))?;
                let (drives, capture) =
                    (addressing(*address, transfer, count)?, vec![Statement::Assign(word, data)]);
                let purpose = format!("{} from {address:#x}", purpose("read", &capture));
                self.push_transaction(channel, purpose, drives, |onward| {
                    [capture, Statement::turn(count, again, vec![onward])].concat()
                });
            }
            &Action::Poll { address, mask, equals } => {
                let pin = channel.data.clone();
                let fits = mask.ilog2() < pin.bits as u32;
                require!(fits, OutOfRange, "core", "the mask {mask:#x} is wider than the bus");
                let drives = addressing(address, &Transfer::default(), 1)?;
                self.push_transaction(channel, format!("poll {address:#x}"), drives, |onward| {
                    let is_set = vec![Condition::Masked { pin, mask, equals }];
                    vec![Statement::If(is_set, vec![stop_count(), onward], again)]
                });
            }
            _ => unreachable!("no other step uses the bus"),
        }
        Ok(())
    }

    /// One access, and an idle clock. `finish` is given what goes on to the state after it.
    fn push_transaction(
        &mut self,
        channel: &Channel,
        purpose: String,
        mut drives: Vec<Statement>,
        finish: impl FnOnce(Statement) -> Vec<Statement>,
    ) {
        let Channel { requests, enable, end, latency, .. } = channel;
        drives.extend(requests.iter().map(|(request, _)| Statement::drive(request, true)));
        self.push_once(purpose, drives);
        if let Some(enable) = enable {
            self.push_once("enable", vec![Statement::drive(enable, true)]);
        }
        let (mut waiting, mut ending) = (Vec::new(), Vec::new());
        for (request, taken) in requests {
            let release = vec![Statement::drive(request, false)];
            ending.extend(release.clone());
            waiting.extend(taken.iter().flat_map(|it| Statement::on(Some(it), release.clone())));
        }
        ending.extend(enable.iter().map(|enable| Statement::drive(enable, false)));
        if *latency == 0 {
            ending.extend(finish(self.onward()));
            return self
                .push("the core answers", [waiting, Statement::on(end.as_ref(), ending)].concat());
        }
        // `word` is counting the words, so the wait has a counter of its own.
        ending.extend([Statement::set("waiting", latency), self.onward()]);
        self.push(
            "the core takes the address",
            [waiting, Statement::on(end.as_ref(), ending)].concat(),
        );
        let count_down = vec![Statement::set("waiting", "waiting - 1")];
        self.push(
            "the core answers",
            vec![Statement::when("waiting > 1", count_down, finish(self.onward()))],
        );
    }
}

impl Channel {
    /// What drives the address of each of `count` words.
    fn addressing(&self, base: u64, stride: u64, count: usize) -> Result<Vec<Statement>> {
        let last = u128::from(base) + u128::from(stride) * (count as u128 - 1);
        let Some(pin) = &self.address else {
            require!(base == 0, Missing, "core", "name the bus's `address`");
            return Ok(Vec::new());
        };
        let (bits, port) = (pin.bits, &pin.port);
        require!(
            last >> bits.min(64) == 0,
            OutOfRange,
            "core",
            "the address {last:#x} does not fit the {bits} bits of {port}"
        );
        let address = match count == 1 || stride == 0 {
            true => Term::Number(base.into()),
            false => Term::Address { base, stride },
        };
        Ok(vec![Statement::Assign(Term::Pin(pin.clone()), address)])
    }
}
