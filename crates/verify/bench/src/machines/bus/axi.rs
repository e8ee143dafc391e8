//! AXI4-Lite. A slave's signals are found by the ends of their names.

use cryptosim_reference::montgomery::ones;
use cryptosim_text::refuse;

use super::{Builder, Bus, Channel};
use crate::Result;
use crate::guess::keys;
use crate::interface::Direction::{Input, Output};
use crate::interface::Interface;

const SIGNALS: &str = "awaddr awprot awvalid awready wdata wstrb wvalid wready bresp bvalid bready \
    araddr arprot arvalid arready rdata rresp rvalid rready";

/// The one port that is `signal`.
pub(crate) fn find<'a>(
    interface: &'a Interface,
    prefix: Option<&str>,
    signal: &str,
) -> Option<&'a str> {
    let prefix = prefix.unwrap_or("").to_ascii_lowercase();
    let is_signal = |name: &&str| {
        let key = &keys(name)[0];
        // `awvalid` ends in `wvalid` too.
        let longest =
            SIGNALS.split_whitespace().filter(|it| key.ends_with(it)).max_by_key(|it| it.len());
        name.to_ascii_lowercase().starts_with(&prefix) && longest == Some(signal)
    };
    let mut found = interface.ports.iter().map(|port| port.name.as_str()).filter(is_signal);
    found.next().filter(|_| found.next().is_none())
}

/// All its ports.
pub(crate) fn ports<'a>(
    interface: &'a Interface,
    prefix: Option<&str>,
) -> impl Iterator<Item = &'a str> {
    SIGNALS.split_whitespace().filter_map(move |signal| find(interface, prefix, signal))
}

pub(super) fn bus(builder: &mut Builder<'_>) -> Result<Bus> {
    let (interface, prefix) = (builder.interface, builder.file.bus.prefix.as_deref());
    let name = |signal: &str| {
        find(interface, prefix, signal).ok_or_else(|| {
            let cure = "if several end so, give the bus a `prefix`";
            refuse!(
                Missing,
                "core",
                "the AXI4-Lite bus needs one port whose name ends in {signal}; {cure}"
            )
        })
    };
    let pin = |signal, direction| interface.pin(name(signal)?, direction);
    let status = |signal| interface.level(name(signal)?, Output).map(Some);
    for signal in ["bready", "rready"].into_iter().chain(name("wstrb").ok().map(|_| "wstrb")) {
        let pin = pin(signal, Input)?;
        builder.preset(&pin, &ones(pin.bits));
    }
    let mut request =
        |valid, ready| -> Result<_> { Ok((builder.control(name(valid)?)?, status(ready)?)) };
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
    Ok(Bus { stride: write.data.bits / 8, write: Some(write), read: Some(read) })
}
