//! A bus whose pins the core file names: a select and strobes, and perhaps an enable and a ready.
//! With an enable it is APB, and with a select called `stb` and a ready it is Wishbone.

use super::{Access, Builder, Bus, Channel, GAP, Protocol};
use crate::core_file::named;
use crate::guess::keys;
use crate::interface::Direction::{Input, Output};
use crate::interface::{Level, Pin};
use crate::machines::builder::{active, drive};
use crate::machines::source::after;
use crate::program::{Bits, Compare, Statement, Variable, block, either, when};
use crate::{Knob, Result};

/// The clocks until a read's data.
const WAITING: Variable = Variable("waiting");

/// One direction of the bus.
struct Plain {
    /// What an access raises.
    requests: Vec<Level>,
    /// What rises a clock later.
    enable: Option<Level>,
    /// The access ends when this is up, and fails if the next one is up with it.
    ready: Option<Level>,
    error: Option<Level>,
    /// The clocks from there to the data.
    latency: usize,
    /// What drives APB's byte strobes, which are low in a read.
    byte_strobes: Option<Statement>,
    /// What all slaves of a standard bus share, and so may be up while this one is not selected.
    shared: Vec<Level>,
}

pub(super) fn bus(builder: &mut Builder<'_>) -> Result<Bus> {
    let (file, pins) = (builder.file, &builder.file.bus);
    let address = builder.pin(&pins.address, Input)?;
    let read_address = builder.pin(&pins.read_address, Input)?.or(address.clone());
    let write_data = builder.pin(&pins.write_data, Input)?;
    let read_data = builder.pin(&pins.read_data, Output)?;
    let is_named = |pin: &str, name| keys(pin).iter().any(|key| key.ends_with(name));
    let is_apb = named(&pins.enable).is_some();
    let is_wishbone =
        named(&pins.ready).and(named(&pins.select)).is_some_and(|it| is_named(it, "stb"));
    // APB's addresses count bytes.
    let stride = write_data.as_ref().filter(|_| is_apb).map_or(1, |it| it.bits.div_ceil(8));
    let tied = file.inputs.iter().find(|(pin, _)| is_apb && is_named(pin, "pstrb"));
    let on_write = builder.inputs(tied, None)?.0.pop();
    let on_read = on_write.clone().map(|it| match it {
        Statement::Assign(pin, _) => Statement::Assign(pin, Bits::Number(0u32.into())),
        other => other,
    });

    let mut shared = Vec::new();
    for key in [&pins.write, &pins.enable]
        .into_iter()
        .filter(|_| named(&pins.select).is_some() && (is_apb || is_wishbone))
    {
        shared.extend(builder.optional_control(key)?);
    }
    let mut channel =
        |address, data: Option<Pin>, strobe, latency: u16, byte_strobes| -> Result<_> {
            let Some(data) = data else { return Ok(None) };
            let requests =
                [builder.optional_control(&pins.select)?, builder.optional_control(strobe)?];
            let requests = Vec::from_iter(requests.into_iter().flatten());
            let (enable, ready) =
                (builder.optional_control(&pins.enable)?, builder.status(&pins.ready)?);
            let (error, can_idle) = (builder.status(&pins.error)?, !requests.is_empty());
            let protocol = Plain {
                requests,
                enable,
                ready,
                error,
                latency: latency.into(),
                byte_strobes,
                shared: shared.clone(),
            };
            Ok(Some(Channel { address, data, can_idle, protocol: Box::new(protocol) }))
        };
    Ok(Bus {
        write: channel(address, write_data, &pins.write, 0, on_write)?,
        read: channel(
            read_address,
            read_data,
            &pins.read,
            pins.read_latency.unwrap_or(0),
            on_read,
        )?,
        stride,
        is_standard: is_apb || is_wishbone,
    })
}

impl Protocol for Plain {
    fn push(&self, builder: &mut Builder<'_>, access: Access<'_>) {
        let Access { purpose, address, data, other_address, other_data, finish } = access;
        let Self { requests, enable, ready, error, latency, byte_strobes, shared } = self;
        let others = |is_active| shared.iter().map(move |it| it.drive(is_active));
        let all = |is_active| requests.iter().map(move |request| request.drive(is_active));
        let request =
            block![address, data, byte_strobes.clone(), others(false), all(true), builder.onward()];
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
