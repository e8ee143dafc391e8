//! Numbers that go in and out a word at a time, with valid and ready.

use std::collections::BTreeMap;

use cryptosim_text::require;

use super::Builder;
use super::builder::{active, drive, stop_count};
use super::recipe::purpose;
use crate::Result;
use crate::core_file::{Scalar, Transfer};
use crate::program::{Compare, block, either, when};

impl Builder<'_> {
    /// A word on each clock that the core is ready, with no gap between them.
    pub(super) fn push_send(
        &mut self,
        values: &BTreeMap<String, Scalar>,
        last: &Option<String>,
        transfer: Transfer,
    ) -> Result<()> {
        let keys = &self.file.handshake;
        let (valid, ready) = (self.optional_control(&keys.start)?, self.status(&keys.in_ready)?);
        let (mut drives, counts) = self.inputs(values, Some(transfer))?;
        let (count, last) =
            (shared_count(counts.into_iter().flatten())?, self.optional_control(last)?);
        if let Some(last) = &last {
            drives.push(either(self.word().below(count - 1), last.drive(false), last.drive(true)));
        }
        self.push_once(purpose("send", &drives), block![drives.clone(), drive(&valid, true)]);
        let release = block![drive(&valid, false), drive(&last, false)];
        let finally = block![release, self.restart_count(), self.onward()];
        self.push("the core takes a word", when(active(&ready), self.turn(count, drives, finally)));
        Ok(())
    }

    pub(super) fn push_receive(
        &mut self,
        values: &BTreeMap<String, Scalar>,
        transfer: Transfer,
    ) -> Result<()> {
        let valid = self.status(&self.file.handshake.done)?;
        let (captures, counts) = self.outputs(values, Some(transfer))?;
        let turn = self.turn(shared_count(counts.into_iter())?, [], [stop_count(), self.onward()]);
        self.push(purpose("receive", &captures), when(active(&valid), block![captures, turn]));
        Ok(())
    }
}

fn shared_count(mut counts: impl Iterator<Item = usize>) -> Result<usize> {
    let count = counts.next().unwrap_or(1);
    let is_shared = counts.all(|it| it == count);
    require!(is_shared, Inapplicable, "core", "its values have different lengths; give `words`");
    Ok(count)
}
