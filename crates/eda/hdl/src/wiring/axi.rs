//! The signals of an AXI4-Lite slave, found by the ends of their names.

use crate::guess::keys;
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
