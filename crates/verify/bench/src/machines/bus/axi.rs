//! AXI4-Lite, whose five channels each have a valid and a ready.

use super::wiring::{Standard, Wiring};
use super::{Access, Builder, Bus, Channel, GAP, Protocol};
use crate::interface::{Level, Pin};
use crate::machines::pressure::Outlet;
use crate::machines::source::{after, draw, waste_clock};
use crate::program::{Block, Compare, Condition, Variable, block, either, when};
use crate::{Knob, Result};

pub(super) static STANDARD: Standard = Standard {
    name: "AXI4-Lite",
    inputs: &[
        "awvalid", "awaddr", "awprot", "wdata", "wstrb", "wvalid", "bready", "araddr", "arprot",
        "arvalid", "rready",
    ],
    outputs: &["awready", "wready", "bresp", "bvalid", "arready", "rdata", "rresp", "rvalid"],
    keys: ["", "wdata", "rdata", "", "", "", "", ""],
};

/// Whether the next word's request has been made, while this one's response is still to come.
const IS_AHEAD: Variable = Variable("is_ahead");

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
    /// The accesses that are under way.
    is_open: Variable,
}

pub(super) fn bus(builder: &mut Builder<'_>, wiring: &Wiring<'_>) -> Result<Bus> {
    let level = |channel: &str, signal: &str| wiring.level(&format!("{channel}{signal}"));
    builder.tie_high(wiring.optional("wstrb")?);
    let mut protocol = |requests: &[(&str, Option<Knob>, &'static str)],
                        response: &str,
                        names: [&'static str; 3]| {
        let (valid, ready) = (level(response, "valid")?, level(response, "ready")?);
        let mut all = Vec::new();
        for &(channel, lateness, countdown) in requests {
            let (valid, ready) = (level(channel, "valid")?, level(channel, "ready")?);
            builder.keep_inactive(valid.clone());
            all.push(Request { valid, ready, lateness, countdown: Variable(countdown) });
        }
        let [is_open, left, was_waiting] = names.map(Variable);
        let [status, data] = ["resp", "data"].map(|it| wiring.pin(&format!("{response}{it}")).ok());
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
            is_steady: true,
            variables: [left, was_waiting],
        });
        Result::Ok(Box::new(Axi { requests: all, is_answered, valid: pin, status, is_open }))
    };
    let halves =
        [("aw", Some(Knob::LateAddress), "address_in"), ("w", Some(Knob::LateData), "data_in")];
    let write = protocol(&halves, "b", ["writing", "b_stall", "b_waited"])?;
    let read = protocol(&[("ar", None, "address_in")], "r", ["reading", "r_stall", "r_waited"])?;
    builder.cleared.push(IS_AHEAD);
    let channel = |address, data, protocol: Box<Axi>| {
        Some(Channel { address: Some(address), data, can_idle: true, protocol })
    };
    let data = wiring.pin("wdata")?;
    Ok(Bus {
        stride: data.bits / 8,
        write: channel(wiring.pin("awaddr")?, data, write),
        read: channel(wiring.pin("araddr")?, wiring.pin("rdata")?, read),
        is_standard: true,
    })
}

impl Protocol for Axi {
    fn push(&self, builder: &mut Builder<'_>, access: Access<'_>) {
        let Access { purpose, address, data, other_address, other_data, has_next, finish, .. } =
            access;
        let [mut drawing, mut raising, mut lowering, mut asking] = [const { Block::new() }; 4];
        let mut is_untaken = None;
        for (request, (payload, other)) in
            self.requests.iter().zip([(address, other_address), (data, other_data)])
        {
            let Request { valid, ready, lateness, countdown } = request;
            drawing.extend(match lateness {
                Some(knob) => block![draw(*countdown, builder.knob(*knob)), countdown.increment()],
                None => block![countdown.becomes(1)],
            });
            let offer = block![payload, valid.drive(true)];
            asking.extend(offer.clone());
            let raise = either(countdown.set(), waste_clock(), offer);
            raising.extend(when(countdown.set(), [countdown.decrement(), raise]));
            lowering.extend(when(
                valid.active(),
                when(ready.active(), block![valid.drive(false), other]),
            ));
            let own = countdown.set() | valid.active() & !ready.active();
            is_untaken = Some(is_untaken.into_iter().fold(own, |own, earlier| earlier | own));
        }
        let opening = block![drawing, raising.clone(), self.is_open.increment(), builder.onward()];
        let catching_up = [IS_AHEAD.becomes(0), GAP.becomes(0), builder.onward()];
        builder.push(purpose, block![either(IS_AHEAD.set(), catching_up, [after(GAP, opening)])]);

        // A master need not wait for a response before it asks again. A slave with no room must hold its ready low.
        let (word, is_eager) = (builder.word(), builder.knob(Knob::Eager).set());
        let going_ahead = has_next.zip(is_untaken.clone()).map(|(has_next, is_untaken)| {
            let noting = [word.decrement(), self.is_open.increment(), IS_AHEAD.becomes(1)];
            when(
                is_eager & has_next & !IS_AHEAD.set() & !is_untaken,
                block![word.increment(), asking, noting],
            )
        });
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
        let closing = when(!IS_AHEAD.set(), block![when(is_untaken, early), release]);
        let ending = block![closing, refusal, finish(builder)];
        let waiting = block![going_ahead.unwrap_or_default(), raising];
        builder.push(
            "the core answers",
            block![lowering, either(self.is_answered.clone(), ending, waiting)],
        );
    }
}
