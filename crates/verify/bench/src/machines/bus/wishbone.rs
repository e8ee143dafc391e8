//! Wishbone B4. A classic slave is shown an access until it answers. A pipelined one, which has a
//! STALL, takes it in one clock and answers later.

use super::wiring::{Standard, Wiring};
use super::{Access, Builder, Bus, Channel, GAP, Protocol};
use crate::interface::Level;
use crate::machines::builder::{active, drive};
use crate::machines::source::after;
use crate::program::{Compare, Condition, Variable, block, when};
use crate::{Knob, Result};

pub(super) static STANDARD: Standard = Standard {
    name: "Wishbone",
    inputs: &[
        "cyc",
        "stb",
        "we",
        "adr addr address",
        "datw dat data wdat wdata datmosi",
        "sel",
        "cti",
        "bte",
        "lock",
    ],
    outputs: &["ack", "datr dat data rdat rdata datmiso", "err", "rty", "stall"],
    keys: ["adr", "datw", "datr", "stb", "we", "", "ack", "err"],
};

/// The accesses that a pipelined slave has taken and not answered.
const PENDING: Variable = Variable("pending");

/// Whether ACK has been low. A classic slave with no waits may tie it high.
const HAS_RESTED: Variable = Variable("has_rested");

#[derive(Clone)]
struct Wishbone {
    is_write: bool,
    cycle: Option<Level>,
    strobe: Level,
    write: Option<Level>,
    stall: Option<Level>,
    acknowledge: Level,
    /// ERR and RTY, which end an access too.
    refusals: Vec<Level>,
}

impl Wishbone {
    fn is_answered(&self) -> Condition {
        self.refusals.iter().fold(self.acknowledge.active(), |any, it| any | it.active())
    }

    fn monitor(&self, builder: &mut Builder<'_>) {
        let (ack, is_shown) = (&self.acknowledge, self.strobe.active() & active(&self.cycle));
        let words = "is up with no access to answer";
        let Some(stall) = &self.stall else {
            builder.forbid_stray(ack, Some(HAS_RESTED.set()), !is_shown, words);
            return builder.monitors.extend(when(!ack.active(), HAS_RESTED.becomes(1)));
        };
        builder.monitors.extend(when(is_shown & !stall.active(), PENDING.increment()));
        builder.forbid_stray(ack, None, !PENDING.set(), words);
        builder.monitors.extend(when(self.is_answered() & PENDING.set(), PENDING.decrement()));
        builder.cleared.push(PENDING);
    }
}

pub(super) fn bus(builder: &mut Builder<'_>, wiring: &Wiring<'_>) -> Result<Bus> {
    let refusals = [wiring.optional_level("err")?, wiring.optional_level("rty")?];
    let read = Wishbone {
        is_write: false,
        cycle: wiring.optional_level("cyc")?,
        strobe: wiring.level("stb")?,
        write: wiring.optional_level("we")?,
        stall: wiring.optional_level("stall")?,
        acknowledge: wiring.level("ack")?,
        refusals: refusals.into_iter().flatten().collect(),
    };
    read.cycle
        .iter()
        .chain(&read.write)
        .chain([&read.strobe])
        .for_each(|it| builder.keep_inactive(it.clone()));
    builder.tie_high(wiring.optional("sel")?);
    read.monitor(builder);
    let address = wiring.optional("adr")?;
    let channel = |role, protocol: Wishbone| {
        let channel = |data| Channel {
            address: address.clone(),
            data,
            can_idle: true,
            protocol: Box::new(protocol),
        };
        wiring.optional(role).map(|data| data.map(channel))
    };
    Ok(Bus {
        stride: wiring.data_bits().map_or(1, |bits| bits.div_ceil(8)),
        write: channel("datw", Wishbone { is_write: true, ..read.clone() })?,
        read: channel("datr", read)?,
        is_standard: true,
    })
}

impl Protocol for Wishbone {
    fn push(&self, builder: &mut Builder<'_>, access: Access<'_>) {
        let Access { purpose, address, data, other_address, other_data, finish, .. } = access;
        let Self { is_write, cycle, strobe, write, stall, refusals, .. } = self;
        let request = block![
            address,
            data,
            drive(write, *is_write),
            drive(cycle, true),
            strobe.drive(true),
            builder.onward()
        ];
        builder.push(purpose, block![after(GAP, request)]);

        // With STB low, the rest may be a write to another slave.
        let swaps = Knob::Swap.variable().set();
        let release = block![
            strobe.drive(false),
            other_address,
            other_data,
            when(swaps.clone(), drive(write, true))
        ];
        let taking = stall.as_ref().map(|it| when(strobe.active() & !it.active(), release.clone()));
        let errors = refusals.iter().flat_map(|it| when(it.active(), builder.refusal(&it.pin)));
        let ending = block![
            Vec::from_iter(errors),
            release,
            when(!swaps, drive(cycle, false)),
            finish(builder)
        ];
        builder.push(
            "the core answers",
            block![taking.unwrap_or_default(), when(self.is_answered(), ending)],
        );
    }
}
