//! From a completed core file to the machines of its bench. They take their turns in this order:
//!
//! ```text
//!            vectors                                                answers
//!               │             the queue of jobs in flight              │
//!  memories   source ───────────────────────────────────────► sink ─► judge   back-pressure   reset
//!     ▲▼        ▼                   monitors                    ▲                   ▼           ▼
//!  ──────────────────────────────────── the core ───────────────────────────────────────────────────
//! ```
//!
//! A *job* is one vector on its way through the core, with a [manner](crate::Manner). The source gives
//! jobs, the sink takes their results in the same order, and the judge reports each. Most recipes are
//! one list of steps, so there the source takes the results too.

mod builder;
pub(crate) mod bus;
mod clocks;
mod handshake;
mod judge;
mod memory;
mod monitors;
mod pipeline;
mod pressure;
mod recipe;
mod reset;
mod source;
mod stream;
#[cfg(test)]
mod tests;
mod values;
pub(crate) mod variables;
mod watch;

use std::mem::take;

pub(crate) use self::builder::Builder;
use self::builder::active;
use self::variables::*;
use crate::core_file::named;
use crate::interface::Direction;
use crate::program::{Bits, Block, Compare, Machine, Statement, block, either, when};
use crate::{Knob, Result, Style};

/// The jobs that may be in flight through a core that says when it is done.
const MOST_IN_FLIGHT: usize = 256;

/// The value of an input that gets new random bits on every clock.
const NOISE: &str = "noise";

/// The source's state in which a job waits for its turn.
const QUEUING: usize = 1;

impl Builder<'_> {
    /// Writes all the machines into its program.
    pub(crate) fn assemble(&mut self) -> Result<Style> {
        let (file, interface) = (self.file, self.interface);
        self.connect_clocks()?;
        if let Some(text) = named(&file.handshake.out_ready) {
            let level = interface.level(text, Direction::Input)?;
            self.preset(&level.pin, &level.is_high.into());
        }
        // With whole operands, each job is a packet.
        if let Some(text) = named(&file.handshake.in_last).filter(|_| file.recipe.is_empty()) {
            let level = interface.level(text, Direction::Input)?;
            self.preset(&level.pin, &level.is_high.into());
        }
        let mut drives = Block::new();
        let (noisy, held): (Vec<_>, Vec<_>) =
            file.driven().partition(|it| it.1.to_string() == NOISE);
        for (text, _) in noisy {
            let pin = interface.pin(text, Direction::Input)?;
            self.memory_turn.extend(source::noise(&pin));
            self.program.noisy.push(pin);
        }
        for drive in self.inputs(held, None)?.0 {
            match drive {
                Statement::Assign(Bits::Pin(pin), Bits::Number(tied)) => self.preset(&pin, &tied),
                operand => drives.push(operand),
            }
        }
        let style = if file.is_pipeline() { self.pipeline(drives)? } else { self.in_turn(drives)? };
        self.watch_errors()?;
        self.schedule(style).map(|()| style)
    }

    /// Puts the machines in order, each with the turns that it takes.
    fn schedule(&mut self, style: Style) -> Result<()> {
        let (side, has_answer) = (self.side, self.end_side());
        self.list_registers();
        let (watching, freezing, pressure) = (self.watch()?, self.freeze()?, self.back_pressure());
        let (judge, reset) = (self.judge(side, has_answer, style), self.reset(style)?);
        let (is_free, is_enabled) = (self.is_free.take(), active(&self.enable));
        let hurries = SOURCE.step.equals(QUEUING) & Knob::Eager.variable().set() & !OVERLAPS.set();
        let is_rising = is_free.as_ref().map(|_| !FALLING.set());
        let may_move = RUNNING.set()
            & is_enabled.clone()
            & is_free.map(|it| !FALLING.set() | hurries.clone() & it);
        let opening = block![
            either(may_move, MOVING.becomes(1), MOVING.becomes(0)),
            when(
                is_rising.clone(),
                block![
                    judge::count_clock(),
                    when(is_enabled, block![CLOCKS.increment(), take(&mut self.memory_turn)]),
                    watching
                ]
            ),
        ];
        let is_ticking = || MOVING.set() & is_rising.clone();
        let mut machines =
            vec![Machine { purpose: "the clock, and the memories", statements: opening }];
        let sink = self.sides.pop_if(|it| it.purpose == SINK.purpose);
        let mut add = |purpose, statements| machines.push(Machine { purpose, statements });
        take(&mut self.sides).into_iter().for_each(|it| add(it.purpose, it.statements));
        add("the monitors", when(is_ticking(), take(&mut self.monitors)));
        add(SINK.purpose, sink.map(|it| it.statements).unwrap_or_default());
        add("the judge", judge);
        add(
            "back-pressure, and early starts",
            when(is_ticking() & RUNNING.set(), block![pressure, take(&mut self.aftermath)]),
        );
        add("the enable", when(is_rising.clone(), freezing));
        add("reset", when(is_rising.clone(), reset));
        if is_rising.is_some() {
            let peeking = either(
                RUNNING.set() & (hurries | POKING.set()),
                PEEKS.becomes(1),
                PEEKS.becomes(0),
            );
            add("the falling edge", block![take(&mut self.withdrawing), peeking]);
        }
        add("the end", judge::end());
        machines.retain(|machine| !machine.statements.is_empty());
        self.program.machines = machines;
        Ok(())
    }

    /// For a core that says when it is done.
    fn in_turn(&mut self, drives: Block) -> Result<Style> {
        let (file, keys) = (self.file, &self.file.handshake);
        let (is_recipe, gap) = (!file.recipe.is_empty(), keys.gap.unwrap_or(0));
        // Operands on ports are held until a recipe ends, so then the next job must wait.
        let is_stream = stream::first_of_sink(file).is_some() && drives.is_empty();
        let can_hurry = gap == 0 && file.memory.is_empty() && (is_stream || !is_recipe);
        self.program.queue_depth = MOST_IN_FLIGHT;
        let is_loaded = self.load_memories()?;

        let onward = when(HAS_JOB.set(), [self.onward(), AGAIN.becomes(1)]);
        self.push("take the next vector", block![source::fetch(), onward]);
        let mut has_turn = ANSWERED.equals(FETCHED - 1);
        if can_hurry {
            let is_early = if is_recipe {
                self.has_room()
            } else {
                self.has_room() & (OVERLAPS.set() | FALLING.set())
            };
            let is_eager = self.knob(Knob::Eager).set() & !Knob::Reset.variable().set();
            has_turn = is_eager.clone() & is_early | !is_eager & has_turn;
        }
        let hurry = if can_hurry { self.hurry() } else { Vec::new() };
        let loading = is_loaded.is_some().then(|| LOADER.step.becomes(1));
        let picking = self.pick_up(block![loading, self.onward(), hurry.clone()]);
        self.push("wait for its turn", when(has_turn, picking));
        if let Some(is_loaded) = is_loaded {
            self.push(
                "wait for the memories",
                when(is_loaded, [LOADER.step.becomes(0), self.onward()]),
            );
        }
        let mut settling = block![self.onward(), hurry.clone()];
        if let Some(done) = self.status(&keys.done)?.filter(|_| !is_recipe) {
            let giving_up = when(CLOCKS.above(RESTS), [HUNG.becomes(1), RUNNING.becomes(0)]);
            settling = block![either(!RESTS.set() | done.active(), settling, giving_up)];
        }
        self.push("wait a clock, or until the core is at rest", settling);
        self.push_wait(gap.into(), []);
        if let Some(idle) = self.status(&keys.idle)? {
            self.push(
                "wait until the core is idle",
                when(idle.active(), block![self.onward(), hurry]),
            );
        }
        let style = match is_recipe {
            false => self.handshake(drives)?,
            true => self
                .recipe(drives, is_stream)
                .map(|()| Style::Recipe { is_stream: is_stream && can_hurry })?,
        };
        self.unload_memories()?;
        Ok(style)
    }
}
