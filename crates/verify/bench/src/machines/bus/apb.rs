//! APB: a clock of setup, and then PENABLE until PREADY.

use cryptosim_reference::montgomery::ones;
use num_bigint::BigUint;

use super::plain::Plain;
use super::wiring::{Standard, Wiring};
use super::{Builder, Bus};
use crate::Result;
use crate::guess::plain;
use crate::program::{Bits, Statement};

pub(super) static STANDARD: Standard = Standard {
    name: "APB",
    inputs: &["penable", "psel pselx", "paddr", "pwrite", "pwdata", "pstrb", "pprot"],
    outputs: &["prdata", "pready", "pslverr"],
    keys: ["paddr", "pwdata", "prdata", "psel", "pwrite", "penable", "pready", "pslverr"],
};

pub(super) fn bus(builder: &mut Builder<'_>, wiring: &Wiring<'_>) -> Result<Bus> {
    let (select, write) = (wiring.optional_level("psel")?, wiring.optional_level("pwrite")?);
    let enable = wiring.level("penable")?;
    select.iter().chain(&write).chain([&enable]).for_each(|it| builder.keep_inactive(it.clone()));
    // A core file may choose the byte strobes of a write, but they are low in a read.
    let tied = builder.file.driven().find(|it| plain(it.0).ends_with("pstrb"));
    let strobes = match builder.inputs(tied, None)?.0.pop() {
        Some(Statement::Assign(Bits::Pin(pin), value)) => Some((pin, value)),
        _ => wiring.optional("pstrb")?.map(|pin| (pin.clone(), Bits::Number(ones(pin.bits)))),
    };
    let read = Plain {
        requests: select.iter().cloned().collect(),
        side_signals: strobes
            .iter()
            .map(|(pin, _)| pin.takes(Bits::Number(BigUint::ZERO)))
            .collect(),
        shared: write.iter().chain([&enable]).filter(|_| select.is_some()).cloned().collect(),
        enable: Some(enable),
        ready: wiring.optional_level("pready")?,
        error: wiring.optional_level("pslverr")?,
        latency: 0,
    };
    let write = Plain {
        requests: select.into_iter().chain(write).collect(),
        side_signals: strobes.into_iter().map(|(pin, value)| pin.takes(value)).collect(),
        ..read.clone()
    };
    let (address, data) = (wiring.optional("paddr")?, wiring.optional("pwdata")?);
    Ok(Bus {
        stride: data.as_ref().map_or(1, |it| it.bits.div_ceil(8)),
        write: write.channel(address.clone(), data),
        read: read.channel(address, wiring.optional("prdata")?),
        is_standard: true,
    })
}
