//! Whole operands in parallel, with `start` and `done` or with valid and ready.

use cryptosim_text::refuse;

use super::Builder;
use super::builder::{active, start_count, stop_count};
use super::variables::*;
use crate::core_file::named;
use crate::guess::is_valid;
use crate::interface::Level;
use crate::program::{Block, Compare, Condition, Variable, block, either, when};
use crate::{Intake, Knob, Result, Style};

/// A `done` that was up before `start` is taken for the last job's, for so many clocks.
const STALE_CLOCKS: usize = 4;

/// It counts those down.
const STALE: Variable = Variable("stale");

/// The jobs whose operands the core has taken.
const TAKEN: Variable = Variable("taken");

/// Whether `done` was up at the edge before.
const WAS_DONE: Variable = Variable("was_done");

/// Whether the `done` of this clock has been taken already, at its falling edge.
const SPENT: Variable = Variable("spent");

/// The clocks until an early `start`.
const POKE_IN: Variable = Variable("poke_in");

/// The jobs up to this number may be answered twice.
const EXCUSED: Variable = Variable("excused");

/// The sink's states before this one wait for a result.
pub(super) const READING: usize = 2;

impl Builder<'_> {
    pub(super) fn handshake(&mut self, drives: Block) -> Result<Style> {
        let keys = &self.file.handshake;
        let start = self.optional_control(&keys.start)?;
        let (start, done) = start.zip(self.status(&keys.done)?).ok_or_else(|| {
            let cure = "name it as `start` in a core file, which ‹write_core› starts";
            refuse!(Missing, "core", "cannot tell which input starts the core; {cure}")
        })?;
        let (in_ready, idle) = (self.status(&keys.in_ready)?, self.status(&keys.idle)?);
        let intake = match in_ready {
            Some(_) if keys.out_ready.is_some() && keys.hold != Some(true) => Intake::Transfer,
            Some(_) => Intake::Ready,
            None if idle.is_none()
                && named(&keys.out_ready).is_none()
                && is_valid(&start.pin.name) =>
            {
                Intake::Valid
            }
            None => Intake::Start,
        };
        self.give(drives, &start, &in_ready, intake);
        self.begin_sink();
        let is_prompt = keys.read_after.unwrap_or(0) == 0;
        let is_taken = self.out_ready(&done, self.file.outputs.keys(), is_prompt)?;
        self.take(&start, &done, is_taken.clone())?;
        self.poke(&start, &done, &idle);
        if let Some(last) = self.status(&keys.out_last)? {
            let missing =
                self.breach("wrong-last", &last.pin, "is not up with a result, which is one word");
            self.monitors.extend(when(done.active() & !last.active(), missing));
        }

        // Being free shows only after an edge, so a `start` in that very clock is given at its falling edge.
        let is_fresh =
            done.active() & is_taken & (PULSES.set() | SINK.step.equals(1) & !STALE.set());
        let is_clear = ANSWERED.equals(GIVEN);
        let is_clear = if is_prompt { is_clear | is_fresh } else { is_clear };
        let can_hurry = self.knobs.contains(&Knob::Eager);
        self.is_free = Some(is_clear & active(&idle) & (!RESTS.set() | done.active()));
        let hold = keys.hold.or(in_ready.map(|_| false));
        Ok(Style::Handshake {
            hold,
            intake,
            can_overlap: can_hurry && is_prompt,
            shows_busy: idle.is_some(),
        })
    }

    fn give(&mut self, drives: Block, start: &Level, in_ready: &Option<Level>, intake: Intake) {
        let others = self.others(&drives);
        self.push_once(
            "give the operands, and start",
            block![drives, start.drive(true), start_count()],
        );
        let [poke, twice] = [Knob::Poke, Knob::Twice].map(|it| self.knob(it));
        let taken = block![
            when(!HOLD.set(), start.drive(false)),
            others,
            [POKE_IN.becomes(poke + twice), TAKEN.becomes(FETCHED), start_count(), self.onward()],
            when(twice.set(), EXCUSED.becomes(FETCHED)),
        ];
        // With ready on both sides a result may come even before its operands are taken.
        let giving = match intake {
            Intake::Transfer => block![GIVEN.becomes(FETCHED), when(active(in_ready), taken)],
            _ => when(active(in_ready), block![GIVEN.becomes(FETCHED), taken]),
        };
        self.push("the core takes them", giving);
    }

    /// `is_taken` is the bench's own `ready`.
    fn take(&mut self, start: &Level, done: &Level, is_taken: Option<Condition>) -> Result<()> {
        let (captures, read_after) =
            (self.captures()?, self.file.handshake.read_after.unwrap_or(0));
        let withdraw = [start.drive(false), SOURCE.step.becomes(0), TAKEN.increment()];
        let release =
            block![when(HOLD.set(), start.drive(false)), when(TAKEN.equals(ANSWERED), withdraw)];
        let [[captures, release], later] = match read_after {
            0 => [[captures, release], Default::default()],
            _ => [Default::default(), [captures, release]],
        };
        let finish = block![release, SINK.step.becomes(READING), SPENT.becomes(FALLING)];

        let count = either(CLOCKS.above(BEGAN), stop_count(), CYCLES.becomes(0));
        let pulse = when(
            done.active() & is_taken & !SPENT.set(),
            block![count, captures.clone(), finish.clone()],
        );
        let was_done = either(done.active(), STALE.becomes(STALE_CLOCKS + 1), STALE.becomes(0));
        let seeing = either(PULSES.set(), pulse, [was_done, self.onward()]);
        self.push(
            "take a pulse's result, or see the job start",
            when(ANSWERED.below(GIVEN), seeing),
        );

        // A core that never lowers `done` claims to answer on the edge that starts it, and is held to that.
        let at_once = when(STALE.above(STALE_CLOCKS), captures.clone());
        let count = either(STALE.set(), CYCLES.becomes(0), block![stop_count(), captures]);
        let is_up =
            either(STALE.above(1), block![at_once, STALE.decrement()], block![count, finish]);
        let waiting = either(done.active(), is_up, STALE.becomes(0));
        self.push("wait for the result, and not for the last one", block![waiting]);
        self.push_wait(read_after.into(), later.concat());

        // A `done` that is up at rest says only that the core is idle.
        let is_awaited = ANSWERED.below(GIVEN) & SINK.step.below(READING) | ANSWERED.below(EXCUSED);
        let is_new = !SPENT.set() & (PULSES.set() | !WAS_DONE.set());
        let words = "is raised with no job to answer: a second time for the last one, or unasked";
        self.forbid_stray(done, Some(!RESTS.set()), is_new & !is_awaited, words);
        self.aftermath.extend([
            SPENT.becomes(0),
            either(done.active(), WAS_DONE.becomes(1), WAS_DONE.becomes(0)),
        ]);
        self.cleared.extend([SPENT, WAS_DONE]);
        self.restarted.push(TAKEN);
        Ok(())
    }

    /// An early `start` is withdrawn at the falling edge if the core then shows that its work is over.
    fn poke(&mut self, start: &Level, done: &Level, idle: &Option<Level>) {
        let is_working =
            ANSWERED.below(GIVEN) & SINK.step.below(READING) & (STALE.set() | !done.active());
        let is_busy = is_working.clone() & active(idle).map(|it| !it);
        self.withdrawing = when(FALLING.set() & POKING.set() & !is_busy, start.drive(false));
        let poking = when(!POKE_IN.set() & is_working, [start.drive(true), POKING.becomes(1)]);
        self.aftermath.extend(block![
            when(POKING.set(), [start.drive(false), POKING.becomes(0)]),
            when(POKE_IN.set(), block![POKE_IN.decrement(), poking]),
        ]);
        self.cleared.extend([POKE_IN, POKING, STALE]);
    }
}
