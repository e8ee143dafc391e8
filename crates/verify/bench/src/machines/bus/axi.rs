//! AXI4-Lite. A slave's signals are found by the ends of their names.

use cryptosim_reference::montgomery::ones;
use cryptosim_text::refuse;

use super::{Access, Builder, Bus, Channel, GAP, Protocol};
use crate::guess::keys;
use crate::interface::Direction::{Input, Output};
use crate::interface::{Interface, Level, Pin};
use crate::machines::pressure::Outlet;
use crate::machines::source::{after, draw, waste_clock};
use crate::program::{Compare, Condition, Variable, block, either, when};
use crate::{Knob, Result};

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

/// The address or the data of an access, on its way to the slave.
struct Request {
    valid: Level,
    ready: Level,
    /// What makes it late, if it can come apart from another.
    lateness: Option<Knob>,
    /// One more than the clocks until it is raised, or 0 once it has been.
    countdown: Variable,
}

/// The channels of a write, or those of a read.
struct Axi {
    /// The address first.
    requests: Vec<Request>,
    is_answered: Condition,
    valid: Pin,
    /// BRESP or RRESP.
    status: Option<Pin>,
    /// Whether an access is under way.
    is_open: Variable,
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
    let pin = |signal: &str, direction| interface.pin(name(signal)?, direction);
    let level = |channel: &str, signal, direction| {
        interface.level(name(&format!("{channel}{signal}"))?, direction)
    };
    if let Ok(strobes) = pin("wstrb", Input) {
        builder.preset(&strobes, &ones(strobes.bits));
    }
    let mut protocol = |requests: &[(&str, Option<Knob>, &'static str)],
                        response: &str,
                        names: [&'static str; 3]| {
        let (valid, ready) = (level(response, "valid", Output)?, level(response, "ready", Input)?);
        let mut all = Vec::new();
        for &(channel, lateness, countdown) in requests {
            let (valid, ready) =
                (level(channel, "valid", Input)?, level(channel, "ready", Output)?);
            builder.keep_inactive(valid.clone());
            all.push(Request { valid, ready, lateness, countdown: Variable(countdown) });
        }
        let [is_open, left, was_waiting] = names.map(Variable);
        let [status, data] =
            ["resp", "data"].map(|it| pin(&format!("{response}{it}"), Output).ok());
        // The source has its turn first, so the access that a response ends is closed after the monitors.
        builder.forbid_stray(&valid, None, !is_open.set(), "is up with no access to answer");
        let is_answered = valid.active() & ready.active();
        builder.monitors.extend(when(is_answered.clone(), is_open.decrement()));
        builder.cleared.push(is_open);
        let (payload, pin) = (status.iter().cloned().chain(data).collect(), valid.pin.clone());
        builder.press(Outlet {
            valid,
            ready,
            payload,
            may_wait: false,
            variables: [left, was_waiting],
        });
        Result::Ok(Box::new(Axi { requests: all, is_answered, valid: pin, status, is_open }))
    };
    let halves =
        [("aw", Some(Knob::LateAddress), "address_in"), ("w", Some(Knob::LateData), "data_in")];
    let write = protocol(&halves, "b", ["writing", "b_stall", "b_waited"])?;
    let read = protocol(&[("ar", None, "address_in")], "r", ["reading", "r_stall", "r_waited"])?;
    let channel = |address, data, protocol: Box<Axi>| {
        Some(Channel { address: Some(address), data, can_idle: true, protocol })
    };
    let data = pin("wdata", Input)?;
    Ok(Bus {
        stride: data.bits / 8,
        write: channel(pin("awaddr", Input)?, data, write),
        read: channel(pin("araddr", Input)?, pin("rdata", Output)?, read),
        is_standard: true,
    })
}

impl Protocol for Axi {
    fn push(&self, builder: &mut Builder<'_>, access: Access<'_>) {
        let Access { purpose, address, data, other_address, other_data, finish } = access;
        let (mut drawing, mut raising, mut lowering, mut is_early) =
            (Vec::new(), Vec::new(), Vec::new(), None);
        for (request, (payload, other)) in
            self.requests.iter().zip([(address, other_address), (data, other_data)])
        {
            let Request { valid, ready, lateness, countdown } = request;
            drawing.extend(match lateness {
                Some(knob) => block![draw(*countdown, builder.knob(*knob)), countdown.increment()],
                None => block![countdown.becomes(1)],
            });
            let raise = either(countdown.set(), waste_clock(), block![payload, valid.drive(true)]);
            raising.extend(when(countdown.set(), [countdown.decrement(), raise]));
            lowering.extend(when(
                valid.active(),
                when(ready.active(), block![valid.drive(false), other]),
            ));
            let is_untaken = countdown.set() | valid.active() & !ready.active();
            is_early = Some(is_early.into_iter().fold(is_untaken, |own, earlier| earlier | own));
        }
        let opening = block![drawing, raising.clone(), self.is_open.increment(), builder.onward()];
        builder.push(purpose, block![after(GAP, opening)]);

        let early = builder.breach(
            "early-response",
            &self.valid,
            "answers an access that has not been taken in full",
        );
        let refusal = self
            .status
            .as_ref()
            .map(|it| when(!it.is_zero(), builder.refusal(it)))
            .unwrap_or_default();
        let release = self.requests.iter().map(|it| it.valid.drive(false));
        let ending = block![when(is_early, early), refusal, release, finish(builder)];
        builder.push(
            "the core answers",
            block![lowering, either(self.is_answered.clone(), ending, raising)],
        );
    }
}
