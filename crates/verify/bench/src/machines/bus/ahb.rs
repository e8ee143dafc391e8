//! AHB-Lite. A transfer has a phase for its address and then one for its data, and each ends when HREADY
//! is up. The address of the next may stand beside the data of a write.
//!
//! ```text
//! HADDR    A  B  B  -
//! HWDATA   -  a  a  b
//! HREADY   1  0  1  1
//! ```

use cryptosim_text::require;

use super::wiring::{Standard, Wiring};
use super::{Access, Builder, Bus, GAP, Protocol};
use crate::interface::{Level, Pin};
use crate::machines::builder::{active, drive};
use crate::machines::source::{after, draw, waste_clock};
use crate::machines::variables::AGAIN;
use crate::program::{Bits, Compare, Condition, Statement, Variable, block, either, when};
use crate::{Knob, Result};

pub(super) static STANDARD: Standard = Standard {
    name: "AHB-Lite",
    inputs: &[
        "htrans",
        "hsel hselx",
        "haddr",
        "hwrite",
        "hwdata",
        "hready hreadyin",
        "hsize",
        "hburst",
        "hprot",
        "hmastlock",
        "hwstrb",
    ],
    outputs: &["hreadyout hready", "hrdata", "hresp"],
    keys: ["haddr", "hwdata", "hrdata", "hsel", "hwrite", "", "hreadyout", "hresp"],
};

const IDLE: u32 = 0;
const NONSEQUENTIAL: u32 = 2;

/// HPROT of a privileged access to data, which the specification gives for a master that knows no better.
const PROTECTION: u32 = 0b0011;

/// The clocks for which another slave still holds HREADY low.
const HELD_UP: Variable = Variable("held_up");

/// Whether the source goes on without waiting for the data of a write to be taken.
const POSTED: Variable = Variable("posted");

/// Whether the core is in a data phase.
const IN_DATA: Variable = Variable("in_data");

/// Whether the clocks between transfers are another slave's, or else idle ones of this.
const ELSEWHERE: Variable = Variable("elsewhere");

#[derive(Clone)]
struct Ahb {
    is_write: bool,
    select: Option<Level>,
    kind: Pin,
    write: Level,
    /// HREADYOUT.
    ready: Option<Level>,
    /// What the other slaves add to HREADY, if the core takes that.
    others_ready: Option<Level>,
}

impl Ahb {
    fn transfer(&self, kind: u32) -> Statement {
        self.kind.takes(Bits::Number(kind.into()))
    }

    /// That HREADY is up, if it can be down.
    fn is_ready(&self) -> Option<Condition> {
        let both = active(&self.ready).map(|it| it & active(&self.others_ready));
        both.or(active(&self.others_ready))
    }

    fn monitor(&self, builder: &mut Builder<'_>, response: Option<Pin>) {
        if let Some(pin) = response {
            let refusal = builder.refusal(&pin);
            builder.monitors.extend(when(IN_DATA.set() & !pin.is_zero(), refusal));
        }
        if let Some(ready) = &self.ready {
            let breach =
                builder.breach("idle-wait", &ready.pin, "is low with no transfer to hold up");
            builder.monitors.extend(when(!IN_DATA.set() & !ready.active(), breach));
        }
        let is_addressed = self.kind.equals(NONSEQUENTIAL) & active(&self.select);
        builder.monitors.extend(when(
            self.is_ready(),
            either(is_addressed, IN_DATA.becomes(1), IN_DATA.becomes(0)),
        ));
        builder.cleared.extend([IN_DATA, POSTED, HELD_UP]);
    }
}

pub(super) fn bus(builder: &mut Builder<'_>, wiring: &Wiring<'_>) -> Result<Bus> {
    let (address, data, ready) =
        (wiring.pin("haddr")?, wiring.pin("hwdata")?, wiring.optional_level("hreadyout")?);
    let mut others_ready = wiring.optional_level("hready")?;
    if let (Some(input), Some(own)) = (&mut others_ready, &ready) {
        require!(input.pin.is_whole, Unusable, "core", "{} must be a port of its own", input.pin);
        let name = "cryptosim_others_ready".to_owned();
        let spare = Pin { port: name.clone(), name, ..input.pin.clone() };
        builder.program.wires.push((input.pin.clone(), Bits::Both(spare.clone(), own.pin.clone())));
        builder.program.spares.push(spare.clone());
        input.pin = spare;
    }
    let (select, kind, write) =
        (wiring.optional_level("hsel")?, wiring.pin("htrans")?, wiring.level("hwrite")?);
    let is_transfer = Level { pin: kind.slice(kind.bits - 1, 1), is_high: true };
    let is_held_up = others_ready.clone().map(|it| Level { is_high: false, ..it });
    select
        .iter()
        .cloned()
        .chain([is_transfer])
        .chain(is_held_up)
        .for_each(|it| builder.keep_inactive(it));
    for (role, value) in [("hsize", data.bits.div_ceil(8).ilog2()), ("hprot", PROTECTION)] {
        wiring.optional(role)?.iter().for_each(|pin| builder.preset(pin, &value.into()));
    }
    builder.tie_high(wiring.optional("hwstrb")?);
    let read = Ahb { is_write: false, select, kind, write, ready, others_ready };
    read.monitor(builder, wiring.optional("hresp")?);
    let write = Ahb { is_write: true, ..read.clone() };
    Ok(Bus::with_one_address(&address, (data, write), (wiring.pin("hrdata")?, read)))
}

impl Protocol for Ahb {
    fn push(&self, builder: &mut Builder<'_>, access: Access<'_>) {
        let Access {
            purpose, address, data, other_address, other_data, is_followed, finish, ..
        } = access;
        let Self { is_write, select, write, others_ready, .. } = self;
        // Another slave can hold the bus up only while this one has no data phase.
        let holding = others_ready.as_ref().map(|it| {
            let drawing = draw(HELD_UP, builder.knob(Knob::LateAddress));
            when(!POSTED.set(), block![drawing, when(HELD_UP.set(), it.drive(false))])
        });
        let request = block![
            address,
            write.drive(*is_write),
            drive(select, true),
            self.transfer(NONSEQUENTIAL)
        ];
        let opening =
            block![request, holding.unwrap_or_default(), POSTED.becomes(0), builder.onward()];
        builder.push(purpose, block![after(GAP, opening)]);

        let posts = (*is_write && is_followed)
            .then(|| builder.knob(Knob::Eager).set() & !Knob::Pause.variable().set());
        let foreign = select.as_ref().map(|it| [it.drive(false), self.transfer(NONSEQUENTIAL)]);
        let between = block![
            [ELSEWHERE.becomes((ELSEWHERE + 1) % 2), write.drive(true)],
            when(ELSEWHERE.set(), foreign.into_iter().flatten()),
        ];
        let waiting = block![
            other_address,
            either(Knob::Swap.variable().set(), between, drive(select, false))
        ];
        let posting = [POSTED.becomes(1), AGAIN.becomes(1)];
        let then = posts.map_or(waiting.clone(), |it| block![either(it, posting, waiting)]);
        let taken = block![self.transfer(IDLE), data, then, builder.onward()];
        let counting = block![
            HELD_UP.decrement(),
            waste_clock(),
            when(!HELD_UP.set(), drive(others_ready, true))
        ];
        builder.push(
            "the core takes the address",
            block![either(HELD_UP.set(), counting, when(self.is_ready(), taken))],
        );

        let is_over = self.is_ready().map(|it| POSTED.set() | it);
        builder.push(
            "the core answers",
            when(is_over, block![when(!POSTED.set(), other_data), finish(builder)]),
        );
    }
}
