//! Seeded manners. A fault of control often needs several jobs in a row that are treated alike, such as
//! those that fill a buffer, so the manners come in stretches of one *mood*.

use std::collections::BTreeSet;

use cryptosim_bench::Knob::{self, *};
use cryptosim_bench::Manner;
use cryptosim_reference::random::Random;

use crate::Trial;
use crate::ordeal::{Job, Known};

#[derive(Clone, Copy, PartialEq)]
enum Mood {
    /// Resets come between jobs and in the middle of them.
    Interrupted,
    /// Every word, access and result has a short random delay.
    Jittery,
    /// Jobs come at once, and their results are held up.
    Clogged,
    /// Jobs come at once, and nothing is held up.
    Rushed,
    /// Everything comes late, and the core is left idle.
    Sluggish,
}

const MOODS: [Mood; 5] =
    [Mood::Interrupted, Mood::Jittery, Mood::Clogged, Mood::Rushed, Mood::Sluggish];

/// A short delay passes a register slice, and a long one a counter of four bits.
const SHORT: u32 = 3;
const LONG: u32 = 20;

pub(crate) struct Moods {
    random: Random,
    /// Those that may be used.
    knobs: BTreeSet<Knob>,
    /// The clocks of an ordinary job.
    usual: u32,

    turn: usize,
    /// The jobs that are left of this stretch, and the most that one has.
    left: u32,
    longest: u32,
}

impl Trial<'_> {
    /// The manners of the ordeal that has this `number`, in stretches of up to `longest` jobs.
    pub(crate) fn moods(&self, knobs: BTreeSet<Knob>, number: usize, longest: u32) -> Moods {
        Moods {
            random: Random::new(self.parameters.seed, "manners", number as u64),
            knobs,
            usual: self.pace.usual.clamp(1, u64::from(Knob::MOST) / 2) as u32,

            turn: number,
            left: 1,
            longest,
        }
    }
}

impl Moods {
    /// From 0 to `most`.
    pub(crate) fn up_to(&mut self, most: u32) -> u32 {
        self.random.index(most as usize + 1) as u32
    }

    /// `value` one time in `times`, and else 0.
    fn one_in(&mut self, times: u32, value: u32) -> u32 {
        if self.up_to(times - 1) == 0 { value } else { 0 }
    }

    /// From 1 to `most`. Control changes most at either end of a job, so those are drawn more often.
    fn moment(&mut self, most: u32) -> u32 {
        let near = self.up_to(most.min(8) - 1);
        [1 + near, most - near, 1 + self.up_to(most - 1)][self.up_to(2) as usize]
    }

    /// When an early `start` comes, which is no later than the edge that ends the job.
    pub(crate) fn poke(&mut self, known: &Known) -> u32 {
        if known.cycles == 0 { 0 } else { self.moment(known.cycles.min(Knob::MOST.into()) as u32) }
    }

    /// The job of `known` with those of these `values` that may be used.
    pub(crate) fn job(&self, known: &Known, values: impl IntoIterator<Item = (Knob, u32)>) -> Job {
        let manner =
            Manner::default().with(values.into_iter().filter(|it| self.knobs.contains(&it.0)));
        let is_drawn =
            [Pause, LateAddress, LateData, Stall, Freeze].iter().any(|&it| manner[it] > 0);
        Job { vector: known.vector.clone(), manner: manner.with((!is_drawn).then_some((Seed, 0))) }
    }

    pub(crate) fn next(&mut self, known: &Known) -> Job {
        if self.left == 0 {
            self.turn += 1;
            let is_brief = MOODS[self.turn % MOODS.len()] == Mood::Interrupted;
            self.left =
                1 + self.up_to(if is_brief { self.longest.min(2) } else { self.longest } - 1);
        }
        self.left -= 1;
        let (seed, usual, poke) = ((Seed, 1 + self.up_to(65535)), self.usual, self.poke(known));
        let jitter = [
            seed,
            (Pause, SHORT),
            (LateAddress, SHORT),
            (LateData, SHORT),
            (Stall, SHORT),
            (Freeze, 2),
        ];
        let mut values = match MOODS[self.turn % MOODS.len()] {
            // One reset in four finds a result that has not been taken.
            Mood::Interrupted => match self.up_to(3) {
                0 => vec![(Reset, 1)],
                1 if self.knobs.contains(&Stall) => vec![(Reset, usual + 2), (Stall, LONG)],
                _ => vec![(Reset, 1 + self.moment(usual)), (Wait, self.one_in(2, usual + 8))],
            },
            Mood::Jittery => {
                let own = [
                    (Eager, self.up_to(1)),
                    (Wait, self.one_in(2, 1) * self.up_to(SHORT)),
                    (Poke, poke),
                ];
                [&jitter[..], &own].concat()
            }
            Mood::Clogged => {
                vec![(Eager, 1), (Stall, [1, 2, LONG, 2 * usual.min(256)][self.up_to(3) as usize])]
            }
            Mood::Rushed => vec![(Eager, 1)],
            Mood::Sluggish => {
                let late = ([LateAddress, LateData][self.up_to(1) as usize], 1 + self.up_to(LONG));
                let idle = [(Wait, self.up_to(LONG)), (Linger, 4 + self.one_in(2, usual))];
                [
                    &idle[..],
                    &[
                        late,
                        (Pause, 1 + self.one_in(8, LONG)),
                        (Stall, 1 + self.up_to(LONG)),
                        (Poke, poke),
                    ],
                ]
                .concat()
            }
        };
        values.push((Swap, 1 - self.one_in(4, 1)));
        self.job(known, values)
    }
}
