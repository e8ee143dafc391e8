//! What every style of source does: read a job ahead, wait for its turn, and draw its pauses.

use super::Builder;
use super::variables::*;
use crate::Knob;
use crate::interface::Pin;
use crate::program::Statement::{Let, Read, Scan};
use crate::program::{
    Block, Compare, Condition, File, Integer, Statement, Variable, block, either, when,
};

/// What follows a job's operands: 1 if it is outside the usual domain, and 2 more if its knobs follow.
const MARKS: Variable = Variable("marks");

/// The state of the random numbers. This small generator stays within 32 bits, so that every
/// simulator draws the same.
pub(super) const DICE: Variable = Variable("dice");

/// The same for inputs that change on every clock, which must not move the draws of a job.
const NOISE: Variable = Variable("noise");
const NOISE_BITS: usize = 16;

fn advance(state: Variable) -> Statement {
    state.becomes((state * 75 + 74) % 65537)
}

pub(super) fn roll() -> Statement {
    advance(DICE)
}

/// What gives `pin` new random bits.
pub(super) fn noise(pin: &Pin) -> Block {
    let piece = |low| {
        let bits = NOISE_BITS.min(pin.bits - low);
        [advance(NOISE), pin.slice(low, bits).takes((NOISE % (1 << bits)).into())]
    };
    (0..pin.bits).step_by(NOISE_BITS).flat_map(piece).collect()
}

/// Sets `length` to `most`, or if the job has a seed, to 0 half the time and else to up to that.
pub(super) fn draw(length: Variable, most: Variable) -> Block {
    let drawn = block![
        roll(),
        length.becomes(DICE % (most * 2 + 1)),
        when(length.above(most), length.becomes(0))
    ];
    block![length.becomes(most), when(SEED.set() & most.set(), drawn)]
}

/// A clock that the bench wastes counts neither as the core's nor towards the time-out.
pub(super) fn waste_clock() -> Statement {
    CLOCKS.decrement()
}

/// `then`, once `length` more clocks have been wasted.
pub(super) fn after(length: Variable, then: impl IntoIterator<Item = Statement>) -> Statement {
    either(length.set(), [length.decrement(), waste_clock()], then)
}

/// The jobs whose turn has come.
pub(super) fn picked() -> Integer {
    FETCHED - HAS_JOB
}

/// Reads the next job unless one is in hand, or a reset is about to cut the last one short.
pub(super) fn fetch() -> Block {
    let knobs = Vec::from_iter(Knob::all().map(Knob::variable));
    let manner = either(MARKS.above(1), Scan(knobs.clone()), knobs.iter().map(|it| it.becomes(0)));
    let reading = [
        either(LIVE.set() & FETCHED.equals(FED), HAS_JOB.becomes(0), Read(File::Operands, HAS_JOB)),
        either(
            HAS_JOB.set(),
            [FETCHED.increment(), Scan(vec![MARKS]), manner],
            EXHAUSTED.becomes(1),
        ),
    ];
    when(!(HAS_JOB.set() | EXHAUSTED.set() | FUSE.set()), reading)
}

impl Builder<'_> {
    /// The variable of `knob`, which this core's bench now has.
    pub(super) fn knob(&mut self, knob: Knob) -> Variable {
        self.knobs.insert(knob);
        knob.variable()
    }

    /// That a job may join those in flight.
    pub(super) fn has_room(&self) -> Condition {
        (FETCHED - ANSWERED).below(self.program.queue_depth + 1) & !Knob::Reset.variable().set()
    }

    /// Once the job in hand has waited, it is no longer in hand and `then` follows. Its knobs last
    /// until the next job is read, so those for later go into the queue.
    pub(super) fn pick_up(&mut self, then: Block) -> Statement {
        let book = |column, knob: Knob| {
            Let(Integer::Entry(column, (FETCHED - 1).into()), knob.variable().into())
        };
        self.knobs.extend([Knob::Seed, Knob::Linger]);
        let picking = block![
            [
                HAS_JOB.becomes(0),
                FUSE.becomes(Knob::Reset.variable()),
                FREEZES.becomes(Knob::Freeze.variable())
            ],
            [SEED.becomes(Knob::Seed.variable()), DICE.becomes(SEED % 65536)],
            [book(STALLS, Knob::Stall), book(LINGERS, Knob::Linger)],
            when((MARKS % 2).set(), FORGIVEN.becomes(FETCHED + 1)),
            then,
        ];
        after(self.knob(Knob::Wait), picking)
    }
}
