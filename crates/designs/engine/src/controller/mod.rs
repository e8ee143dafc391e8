//! The main controller. It sees only handshakes, so the exhaustive check can run it without a datapath.
//!
//! ```text
//!        ┌► LoadKey ─► Wipe ───────────────────────────────────────────────────────► Idle
//!        │      ┌─────────────────────── next entry ────────────────────────┐
//! Idle ──┼► ReadEntry ─► Send N, exponent, W ─► Fill ─► Send data ─► Start ─┴─┐
//!        │                                                                    ▼
//!        └─────────────────────────────────────────────────────────────────► Poll ─► Receive ─► Drain ─► Idle
//! ```

#[cfg(test)]
mod tests;

use crate::layout::Operand;

/// What the host writes to the control port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Command {
    /// Move the key in the staging memory into the key store, and wipe the staging memory.
    ReadKey = 1,
    /// Dispatch the valid entries of the request table, then poll.
    ReadRequestTable = 2,
    /// Wait for a processor to finish.
    Polling = 3,
}

/// What the controller writes to the status port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// A key is loaded, or there was nothing to wait for.
    Void,
    /// This processor's result is in the scratch-pad memory.
    Done(usize),
    /// A command or a request was not carried out.
    Refused(Refusal),
}

/// Why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Refusal {
    /// The byte is no command.
    #[error("{0:#04x} is no command")]
    UnknownCommand(u8),
    /// The store has no such entry.
    #[error("the key store is full")]
    StoreFull,
    /// The request for this processor names an entry that holds no key.
    #[error("the request for processor {0} names a key slot that holds no key")]
    UnknownKey(usize),
    /// This processor has a request already.
    #[error("processor {0} is busy; wait for its result")]
    Busy(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum State {
    Idle,
    LoadKey,
    Wipe,
    ReadEntry,
    Send(Operand),
    Fill,
    Start,
    Poll,
    Receive,
    Drain,
}

/// What the datapath reports with the last word of a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Done,
    /// The table's entry is not valid.
    NoRequest,
    /// The entry or the staging memory names a key slot that cannot be used.
    BadSlot,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Controller {
    pub(crate) state: State,
    /// The entry of the request table that is being dispatched.
    pub(crate) entry: usize,
    /// The processor whose `done` is being looked at.
    pub(crate) polled: usize,
    /// From a processor's start until its result is reported.
    pub(crate) busy: Vec<bool>,
    /// Whether the key being wiped was refused.
    pub(crate) refused: bool,
}

impl Controller {
    pub(crate) fn new(cores: usize) -> Self {
        Self { state: State::Idle, entry: 0, polled: 0, busy: vec![false; cores], refused: false }
    }

    /// One edge. `done` is the polled processor's. A command that is taken leaves the `port`.
    pub(crate) fn clock(
        &mut self,
        port: &mut Option<u8>,
        end: Option<End>,
        done: bool,
    ) -> Option<Status> {
        use State::*;
        let (entry, polled) = (self.entry, self.polled);
        let (state, status) = match (self.state, end) {
            (Poll, _) if done => (Receive, None),
            (Idle | Poll, _) if port.is_some() => self.decode(port.take()?),
            (Poll, _) if !self.busy.contains(&true) => (Idle, Some(Status::Void)),
            (Poll, _) => {
                self.skip(1);
                (Poll, None)
            }
            (Idle, _) | (_, None) => (self.state, None),
            (LoadKey, Some(end)) => {
                self.refused = end == End::BadSlot;
                (Wipe, None)
            }
            (Wipe, _) if self.refused => (Idle, Some(Status::Refused(Refusal::StoreFull))),
            (Wipe, _) => (Idle, Some(Status::Void)),
            (ReadEntry, Some(End::NoRequest)) => (self.next_entry(), None),
            (ReadEntry, _) if self.busy[entry] => {
                (self.next_entry(), Some(Status::Refused(Refusal::Busy(entry))))
            }
            (ReadEntry, Some(End::BadSlot)) => {
                (self.next_entry(), Some(Status::Refused(Refusal::UnknownKey(entry))))
            }
            (ReadEntry, _) => (Send(Operand::Modulus), None),
            (Send(Operand::Modulus), _) => (Send(Operand::Exponent), None),
            (Send(Operand::Exponent), _) => (Send(Operand::Factor), None),
            (Send(Operand::Factor), _) => (Fill, None),
            (Fill, _) => (Send(Operand::Base), None),
            (Send(Operand::Base), _) => (Start, None),
            (Start, _) => {
                self.busy[entry] = true;
                (self.next_entry(), None)
            }
            (Receive, _) => (Drain, None),
            (Drain, _) => {
                self.busy[polled] = false;
                // Round robin, as in the paper: a return to processor 0 could starve the others.
                self.skip(1);
                (Idle, Some(Status::Done(polled)))
            }
        };
        self.state = state;
        status
    }

    /// `edges` of polling that find nothing.
    pub(crate) fn skip(&mut self, edges: u64) {
        self.polled = ((self.polled as u64 + edges) % self.busy.len() as u64) as usize;
    }

    fn decode(&self, byte: u8) -> (State, Option<Status>) {
        let commands = [
            (Command::ReadKey, State::LoadKey),
            (Command::ReadRequestTable, State::ReadEntry),
            (Command::Polling, State::Poll),
        ];
        let known = commands.into_iter().find(|&(command, _)| command as u8 == byte);
        known.map_or(
            (self.state, Some(Status::Refused(Refusal::UnknownCommand(byte)))),
            |(_, state)| (state, None),
        )
    }

    fn next_entry(&mut self) -> State {
        self.entry = (self.entry + 1) % self.busy.len();
        if self.entry == 0 { State::Poll } else { State::ReadEntry }
    }
}
