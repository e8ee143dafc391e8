//! From a completed core file to the machines of its bench. They take their turns in this order:
//!
//! ```text
//!            vectors                                    answers
//!               │      the queue of jobs in flight         │
//!  memories   source ──────────────────────────► sink ─► judge ─► reset
//!     ▲▼        ▼                                 ▲                 ▼
//!  ───────────────────────────── the core ─────────────────────────────
//! ```
//!
//! A *job* is one vector on its way through the core. The source gives jobs, the sink takes their
//! results in the same order, and the judge reports each. A recipe is one list of steps, so there the
//! source takes the results too.

mod builder;
pub(crate) mod bus;
mod handshake;
mod judge;
mod memory;
mod pipeline;
mod recipe;
mod reset;
mod stream;
#[cfg(test)]
mod tests;
mod values;
pub(crate) mod variables;
mod watch;

use cryptosim_text::require;

pub(crate) use self::builder::Builder;
use self::variables::*;
use crate::core_file::named;
use crate::interface::Direction;
use crate::program::{Bits, Block, Compare, Machine, Statement, block, when};
use crate::{Result, Style};

impl Builder<'_> {
    /// Writes all the machines into its program.
    pub(crate) fn assemble(&mut self) -> Result<Style> {
        let (file, interface) = (self.file, self.interface);
        let clock = named(&file.clock).map(|text| interface.level(text, Direction::Input));
        self.program.clock = clock.transpose()?.map(|level| level.pin);
        let is_whole = self.program.clock.as_ref().is_none_or(|pin| pin.is_whole);
        require!(is_whole, Unusable, "core", "the clock must be a port of its own");
        if let Some(text) = named(&file.handshake.out_ready) {
            let level = interface.level(text, Direction::Input)?;
            self.preset(&level.pin, &level.is_high.into());
        }
        let mut drives = Block::new();
        for drive in self.inputs(&file.inputs, None)?.0 {
            match drive {
                Statement::Assign(Bits::Pin(pin), Bits::Number(tied)) => self.preset(&pin, &tied),
                operand => drives.push(operand),
            }
        }
        let style = if file.is_pipeline() { self.pipeline(drives)? } else { self.in_turn(drives)? };
        let has_answer = self.end_side();
        self.list_registers();

        let (watching, memories) = (self.watch()?, std::mem::take(&mut self.memory_turn));
        let (judge, reset) = (self.judge(has_answer, style), self.reset(style)?);
        let mut machines = vec![
            Machine { purpose: "the clock", statements: judge::count_clock() },
            Machine { purpose: "the memories", statements: memories },
            Machine { purpose: "no handshake may be unknown", statements: watching },
        ];
        machines.append(&mut self.program.machines);
        machines.extend([judge, reset, judge::end()]);
        machines.retain(|machine| !machine.statements.is_empty());
        self.program.machines = machines;
        Ok(style)
    }

    /// For a core that says when it is done.
    fn in_turn(&mut self, drives: Block) -> Result<Style> {
        let keys = &self.file.handshake;
        let fetching = block![judge::fetch(), when(MORE.set(), self.onward())];
        self.push("take the next vector", when(ANSWERED.equals(FETCHED), fetching));
        self.load_memories()?;
        self.push_wait(usize::from(keys.gap.unwrap_or(0)) + 1, []);
        if let Some(idle) = self.status(&keys.idle)? {
            self.push("wait until the core is idle", when(idle.active(), self.onward()));
        }
        let style = match self.file.recipe.is_empty() {
            true => self.handshake(drives)?,
            false => self.recipe(drives).map(|()| Style::Recipe)?,
        };
        self.unload_memories()?;
        Ok(style)
    }
}
