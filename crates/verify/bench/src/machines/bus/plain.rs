//! A bus whose pins the core file names: a select and strobes, and perhaps an enable and a ready.

use super::{Access, Builder, Bus, Channel, GAP, Protocol};
use crate::interface::Direction::{Input, Output};
use crate::interface::{Level, Pin};
use crate::machines::builder::{active, drive};
use crate::machines::source::after;
use crate::program::{Block, Compare, Variable, block, either, when};
use crate::{Knob, Result};

/// The clocks until a read's data.
const WAITING: Variable = Variable("waiting");

/// One direction of the bus.
#[derive(Clone, Default)]
pub(super) struct Plain {
    /// What an access raises.
    pub(super) requests: Vec<Level>,
    /// What else it drives.
    pub(super) side_signals: Block,
    /// What rises a clock later.
    pub(super) enable: Option<Level>,
    /// The access ends when this is up, and fails if the next one is up with it.
    pub(super) ready: Option<Level>,
    pub(super) error: Option<Level>,
    /// The clocks from there to the data.
    pub(super) latency: usize,
    /// What all slaves of a standard bus share, and so may be up while this one is not selected.
    pub(super) shared: Vec<Level>,
}

impl Plain {
    pub(super) fn channel(self, address: Option<Pin>, data: Option<Pin>) -> Option<Channel> {
        Some(Channel {
            address,
            data: data?,
            can_idle: !self.requests.is_empty(),
            protocol: Box::new(self),
        })
    }
}

pub(super) fn bus(builder: &mut Builder<'_>) -> Result<Bus> {
    let pins = &builder.file.bus;
    let address = builder.pin(&pins.address, Input)?;
    let read_address = builder.pin(&pins.read_address, Input)?.or(address.clone());
    let (write_data, read_data) =
        (builder.pin(&pins.write_data, Input)?, builder.pin(&pins.read_data, Output)?);
    let (select, enable) =
        (builder.optional_control(&pins.select)?, builder.optional_control(&pins.enable)?);
    let stride =
        write_data.as_ref().filter(|_| enable.is_some()).map_or(1, |it| it.bits.div_ceil(8));
    let (ready, error) = (builder.status(&pins.ready)?, builder.status(&pins.error)?);
    let mut with = |strobe, latency: u16| -> Result<_> {
        let requests = select.iter().cloned().chain(builder.optional_control(strobe)?).collect();
        let (enable, ready, error) = (enable.clone(), ready.clone(), error.clone());
        Ok(Plain { requests, enable, ready, error, latency: latency.into(), ..Plain::default() })
    };
    Ok(Bus {
        write: with(&pins.write, 0)?.channel(address, write_data),
        read: with(&pins.read, pins.read_latency.unwrap_or(0))?.channel(read_address, read_data),
        stride,
        is_standard: false,
    })
}

impl Protocol for Plain {
    fn push(&self, builder: &mut Builder<'_>, access: Access<'_>) {
        let Access { purpose, address, data, other_address, other_data, finish, .. } = access;
        let Self { requests, enable, ready, error, latency, side_signals, shared } = self;
        let others = |is_active| shared.iter().map(move |it| it.drive(is_active));
        let all = |is_active| requests.iter().map(move |request| request.drive(is_active));
        let request =
            block![address, data, side_signals.clone(), others(false), all(true), builder.onward()];
        builder.push(purpose, block![after(GAP, request)]);
        if let Some(enable) = enable {
            builder.push_once("enable", block![enable.drive(true)]);
        }
        let refusal = error
            .as_ref()
            .map(|it| when(it.active(), builder.refusal(&it.pin)))
            .unwrap_or_default();
        let ending =
            |then| when(active(ready), block![refusal, all(false), drive(enable, false), then]);
        let elsewhere = when(Knob::Swap.variable().set(), others(true));
        let finish =
            |builder: &Builder<'_>| block![other_address, other_data, elsewhere, finish(builder)];
        if *latency == 0 {
            return builder.push("the core answers", ending(finish(builder)));
        }
        builder.push(
            "the core takes the address",
            ending(block![WAITING.becomes(*latency), builder.onward()]),
        );
        builder.push(
            "the core answers",
            block![either(WAITING.above(1), WAITING.decrement(), finish(builder))],
        );
    }
}
