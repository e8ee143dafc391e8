//! When each instruction may start. The hardware has no interlock, so its program holds every wait.

use cryptosim_schedule::{Pipelined, Scheduler};

use crate::microcode::{age, distance};
use crate::program::Instruction;

/// The sequencer needs two edges to fetch the next instruction.
const LEAST_CYCLES: usize = 2;

/// A whole table counts as one value, whose words are those of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    /// By its address.
    Stored(usize),
    Index,
}

/// An instruction with what it reads and writes. Clocks count from its start.
pub(super) struct Task {
    pub(super) instruction: Instruction,
    /// Each value and word, with the clock that reads it.
    pub(super) reads: Vec<(Value, usize, usize)>,
    pub(super) destination: Value,
    /// The clock that finishes each word.
    pub(super) writes: Vec<usize>,
}

impl Task {
    fn interval(&self) -> usize {
        self.instruction.steps.max(LEAST_CYCLES)
    }

    /// The least cycles from the start of `earlier` to its own, if it reads what that writes.
    fn wait_for(&self, earlier: &Self) -> Option<usize> {
        let way =
            if earlier.destination == Value::Index { distance::INDEX } else { distance::MEMORY };
        let reads = self.reads.iter().filter(|read| read.0 == earlier.destination);
        reads.map(|&(_, word, clock)| (earlier.writes[word] + way).saturating_sub(clock)).max()
    }

    /// The same, or 0 if it only overwrites what `earlier` reads or writes. Steps stay in their order.
    fn distance_from(&self, earlier: &Self) -> Option<usize> {
        let overwrites = earlier.destination == self.destination
            || earlier.reads.iter().any(|read| read.0 == self.destination);
        self.wait_for(earlier).or(overwrites.then_some(0))
    }
}

/// Reorders `tasks` so that they fill each other's waits.
pub(super) fn order(tasks: Vec<Task>, scheduler: Scheduler) -> Vec<Task> {
    let pipelined = |(place, task): (usize, &Task)| Pipelined {
        interval: task.interval() as u64,
        latency: (task.instruction.steps - 1 + distance::MEMORY) as u64,
        after: (0..place)
            .filter_map(|earlier| Some((earlier, task.distance_from(&tasks[earlier])? as u64)))
            .collect(),
    };
    let order = scheduler.order(&Vec::from_iter(tasks.iter().enumerate().map(pipelined)));
    let mut tasks = Vec::from_iter(tasks.into_iter().map(Some));
    order.into_iter().filter_map(|place| tasks[place].take()).collect()
}

/// The instructions of a whole program, each with the pause that the ones after it need.
pub(super) fn with_pauses(mut tasks: Vec<Task>) -> Vec<Instruction> {
    for task in &mut tasks {
        task.instruction.pause = task.interval() - task.instruction.steps;
    }
    // A second turn of a loop shows all that a turn waits for in the one before.
    let mut trace = Vec::new();
    for (place, task) in tasks.iter().enumerate() {
        trace.push(place);
        if task.instruction.repeats > 0 {
            trace.extend(task.instruction.target..=place);
        }
    }
    for at in 1..trace.len() {
        let mut elapsed = 0;
        for &earlier in trace[..at].iter().rev().take(age::STORED) {
            elapsed += tasks[earlier].instruction.cycles();
            let wait = tasks[trace[at]].wait_for(&tasks[earlier]).unwrap_or(0);
            let missing = wait.saturating_sub(elapsed);
            tasks[trace[at - 1]].instruction.pause += missing;
            elapsed += missing;
        }
    }
    let mut instructions = Vec::from_iter(tasks.into_iter().map(|task| task.instruction));
    if let Some(last) = instructions.last_mut() {
        (last.is_last, last.pause) = (true, age::STORED - 1);
    }
    instructions
}
