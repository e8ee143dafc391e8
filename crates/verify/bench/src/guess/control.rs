//! Clocks, resets and the handshake.

use super::names;
use super::spelling::{self, is_listed};
use super::unused::{Signal, Unused};
use crate::core_file::{Action, Clock, CoreFile, Scalar, named};
use crate::interface::Direction::{Input, Output};

/// The clock and the reset of a link are those of the core, even if the file names others.
pub(super) fn guess_clocks_and_resets(file: &mut CoreFile, unused: &mut Unused) {
    let mut take = |is_open: bool, fits: fn(&str) -> bool| {
        let is_free = |it: &Signal| is_open || it.pin.port.contains('.');
        unused.take_all(|it| it.is_bit(Input) && is_free(it) && fits(it.name()))
    };
    let mut clocks = take(file.clock.is_none(), spelling::is_clock);
    clocks.sort_by_key(|it| it.pin.port.contains('.'));
    for Signal { pin, .. } in clocks {
        file.clock.get_or_insert_default().push(Clock { pin: pin.name, period: None });
    }
    for reset in take(file.reset.is_none(), |name| spelling::reset_level(name).is_some()) {
        let is_high = spelling::reset_level(reset.name()) == Some(true);
        file.reset.get_or_insert_default().push(reset.level(is_high));
    }
}

/// The pin of a completed `file` that freezes its core while it is inactive.
pub(crate) fn enable(file: &CoreFile) -> Option<String> {
    let tied = |value, names: &str| {
        let mut inputs = file.inputs.iter();
        inputs
            .find(|(pin, own)| **own == Scalar::Integer(value) && is_listed(pin, names))
            .map(|it| it.0)
    };
    match &file.handshake.enable {
        None if !file.recipe.is_empty() => None,
        None => {
            tied(1, names::ENABLE).cloned().or(tied(0, names::STALL).map(|pin| format!("!{pin}")))
        }
        stated => named(stated).map(str::to_owned),
    }
}

/// Whether `pin` is named as the valid of a transfer is.
pub(crate) fn is_valid(pin: &str) -> bool {
    is_listed(pin, names::VALID) || spelling::marked_level(pin, names::VALID_MARKS).is_some()
}

pub(super) fn guess_handshake(file: &mut CoreFile, unused: &mut Unused) {
    let handshake = &mut file.handshake;
    if !file.recipe.is_empty() {
        let has = |test: fn(&Action) -> bool| file.recipe.iter().any(|step| test(&step.action));
        if has(|it| matches!(it, Action::Send { .. })) {
            unused.fill(&mut handshake.start, Input, names::VALID);
            unused.fill(&mut handshake.in_ready, Output, names::READY);
            unused.fill_marked(&mut handshake.in_last, Input, names::LAST_MARKS);
        }
        if has(|it| matches!(it, Action::Receive { .. })) {
            unused.fill(&mut handshake.done, Output, &[names::VALID, names::DONE].join(" "));
            unused.fill(&mut handshake.out_ready, Input, names::READY);
            unused.fill_marked(&mut handshake.out_last, Output, names::LAST_MARKS);
        }
        return;
    }
    unused.fill(&mut handshake.start, Input, names::START);
    unused.fill_marked(&mut handshake.start, Input, names::START_MARKS);
    unused.fill(&mut handshake.start, Input, names::VALID);
    unused.fill_marked(&mut handshake.start, Input, names::VALID_MARKS);
    unused.fill(&mut handshake.start, Input, names::LOAD);
    unused.fill(&mut handshake.done, Output, names::DONE);
    unused.fill_marked(&mut handshake.done, Output, names::DONE_MARKS);
    unused.fill(&mut handshake.done, Output, names::VALID);
    unused.fill_marked(&mut handshake.done, Output, names::VALID_MARKS);
    unused.fill(&mut handshake.out_ready, Input, names::READY);
    unused.fill(&mut handshake.in_last, Input, names::STREAM_LAST);
    unused.fill(&mut handshake.out_last, Output, names::STREAM_LAST);
    if handshake.latency.is_some() {
        return;
    }
    // Where `ready` or `busy` is all that a core has, it marks the end too.
    unused.fill(&mut handshake.done, Output, names::READY);
    let not_busy = unused.take(Output, false, names::BUSY).map(|pin| format!("!{pin}"));
    if named(&handshake.start).is_some_and(is_valid) {
        unused.fill(&mut handshake.in_ready, Output, names::READY);
    } else if handshake.in_ready.is_none() {
        unused.fill(&mut handshake.idle, Output, names::READY);
    }
    let key = if handshake.done.is_none() { &mut handshake.done } else { &mut handshake.idle };
    *key = key.take().or(not_busy.filter(|_| handshake.in_ready.is_none()));
    if handshake.done.is_some() {
        unused.fill(&mut handshake.start, Input, names::ENABLE);
        let is_enable = |it: &Signal| it.is_bit(Input) && spelling::is_own_enable(it.name());
        handshake.start =
            handshake.start.take().or_else(|| unused.take_only(is_enable).map(|it| it.pin.name));
    }
}
