//! What hardware would get wrong in silence. This is no register: it follows which memories
//! hold each value, and stops a program that breaks the architecture's rules.

use crate::program::{Command, Place, Unit};
use crate::{Config, Memory};

/// A broken rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BrokenRule {
    /// The value is elsewhere, stale, or not yet written.
    #[error("the {0} reads slot {slot}, whose value is not in memory {memory}", slot = .1.slot, memory = .1.memory)]
    NotInMemory(Unit, Place),
    /// A busy unit was given another command.
    #[error("two accesses in one clock to the port of the {0}")]
    PortConflict(Unit),
    /// A result would land on a slot that another unit is using.
    #[error("the {0} overwrites a slot that the {1} is using")]
    Overwrite(Unit, Unit),
}

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    config: Config,
    /// For each slot, the memories that have its value, or will when their writer ends.
    holders: Vec<u32>,
    /// The commands that may still be running.
    issued: Vec<Command>,
}

impl Rules {
    pub(crate) fn new(config: Config, slots: usize) -> Self {
        Self { config, holders: vec![0; slots], issued: Vec::new() }
    }

    pub(crate) fn host_wrote(&mut self, slot: usize) {
        self.holders[slot] = self.config.shared_memories();
    }

    /// Enters `command`, issued while the units in `busy` are at work.
    pub(crate) fn enter(&mut self, command: &Command, busy: u32) -> Result<(), BrokenRule> {
        self.issued.retain(|other| busy & other.unit.bit() != 0);
        let (unit, config) = (command.unit, &self.config);
        let writes = |command: &Command, place: Place| {
            command.to.slot == place.slot && command.targets(config) >> place.memory & 1 == 1
        };
        if busy & unit.bit() != 0 {
            return Err(BrokenRule::PortConflict(unit));
        }
        for place in command.sources() {
            let is_coming = self.issued.iter().any(|other| writes(other, place));
            if is_coming || self.holders[place.slot] >> place.memory & 1 == 0 {
                return Err(BrokenRule::NotInMemory(unit, place));
            }
        }
        let targets = command.targets(config);
        let is_disturbed = |other: &&Command| {
            other.sources().into_iter().any(|place| writes(command, place))
                || other.to.slot == command.to.slot && other.targets(config) & targets != 0
        };
        if let Some(other) = self.issued.iter().find(is_disturbed) {
            return Err(BrokenRule::Overwrite(unit, other.unit));
        }
        // A new value makes the other memories' copies stale. Registers are nobody's copies.
        let keeps = command.is_in_place_copy() || config.memory == Memory::Central;
        let holders = &mut self.holders[command.to.slot];
        *holders = targets | if keeps { *holders } else { 0 };
        self.issued.push(*command);
        Ok(())
    }
}
