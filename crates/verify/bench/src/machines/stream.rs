//! Numbers that go in and out a word at a time, with valid and ready.

use std::collections::BTreeMap;

use cryptosim_text::require;

use super::Builder;
use super::builder::{active, drive, stop_count};
use super::recipe::purpose;
use super::source::{after, draw};
use super::variables::*;
use crate::core_file::{Action, CoreFile, Handshake, Scalar, Transfer, named};
use crate::guess::is_valid;
use crate::program::{Compare, block, either, when};
use crate::{Knob, Result};

/// If the source and the sink can work apart, the place of the sink's first step. The recipe must be
/// sends and then receives, with valid and ready on both sides.
pub(super) fn first_of_sink(file: &CoreFile) -> Option<usize> {
    let Handshake { start, in_ready, done, out_ready, .. } = &file.handshake;
    let sends =
        file.recipe.iter().take_while(|it| matches!(it.action, Action::Send { .. })).count();
    let rest = &file.recipe[sends..];
    let is_stream = sends > 0
        && !rest.is_empty()
        && rest.iter().all(|it| matches!(it.action, Action::Receive { .. }));
    let has_handshakes =
        [start, in_ready, done, out_ready].into_iter().all(|it| named(it).is_some());
    (is_stream && has_handshakes && file.memory.is_empty() && file.outputs.is_empty())
        .then_some(sends)
}

impl Builder<'_> {
    /// A word on each clock that the core is ready. If `is_followed` by another send, that may come at once.
    pub(super) fn push_send(
        &mut self,
        values: &BTreeMap<String, Scalar>,
        last: &Option<String>,
        transfer: Transfer,
        is_followed: bool,
    ) -> Result<()> {
        let keys = &self.file.handshake;
        let (valid, ready) = (self.optional_control(&keys.start)?, self.status(&keys.in_ready)?);
        let (mut drives, counts) = self.inputs(values, Some(transfer))?;
        let (count, last) =
            (shared_count(counts.into_iter().flatten())?, self.optional_control(last)?);
        // Without a valid, or with some strobe in its place, the core may count on a word in every clock.
        let has_gaps = valid.as_ref().is_some_and(|it| ready.is_some() || is_valid(&it.pin.name));
        let mut release = block![drive(&valid, false), drive(&last, false)];
        if has_gaps {
            let stray_last = when(Knob::Swap.variable().set(), drive(&last, true));
            release.extend(block![
                self.others(&drives),
                stray_last,
                draw(GAP, self.knob(Knob::Pause))
            ]);
        }
        if let Some(last) = &last {
            drives.push(either(self.word().below(count - 1), last.drive(false), last.drive(true)));
        }
        let (purpose, again) = (purpose("send", &drives), [self.hither(), AGAIN.becomes(1)]);
        self.push(purpose, block![after(GAP, block![drives, drive(&valid, true), self.onward()])]);
        let hurry = if has_gaps && is_followed { self.hurry() } else { Vec::new() };
        let turn = self.turn(count, again, block![self.restart_count(), self.onward(), hurry]);
        self.push(
            "the core takes a word",
            block![GIVEN.becomes(FETCHED), when(active(&ready), block![release, turn])],
        );
        Ok(())
    }

    /// The core's `last` must be up with the last word of the step that `is_final`. It may also end
    /// the numbers before that.
    pub(super) fn push_receive(
        &mut self,
        values: &BTreeMap<String, Scalar>,
        transfer: Transfer,
        is_final: bool,
    ) -> Result<()> {
        let keys = &self.file.handshake;
        let valid = self.status(&keys.done)?;
        let (captures, counts) = self.outputs(values, Some(transfer))?;
        let (mut early, mut finally) = (Vec::new(), block![stop_count(), self.onward()]);
        if let Some(last) = self.status(&keys.out_last)? {
            early = when(
                last.active(),
                self.breach("wrong-last", &last.pin, "is up before the last word"),
            );
            let missing = self.breach("wrong-last", &last.pin, "is not up with the last word");
            finally.extend(when(!last.active(), missing.into_iter().filter(|_| is_final)));
        }
        let turn = self.turn(shared_count(counts.into_iter())?, early, finally);
        let is_shown = active(&valid).map(|it| it & self.is_taken.clone());
        let taking = when(is_shown, block![captures.clone(), turn]);
        let has_job = (self.side.step == SINK.step).then(|| ANSWERED.below(GIVEN));
        self.push(purpose("receive", &captures), when(has_job, taking));
        Ok(())
    }
}

fn shared_count(mut counts: impl Iterator<Item = usize>) -> Result<usize> {
    let count = counts.next().unwrap_or(1);
    let is_shared = counts.all(|it| it == count);
    require!(is_shared, Inapplicable, "core", "its values have different lengths; give `words`");
    Ok(count)
}
