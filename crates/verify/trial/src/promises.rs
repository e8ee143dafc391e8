//! Finding out which promises a core keeps. Each has an ordeal of its own.

use std::collections::BTreeSet;

use cryptosim_bench::Knob::{self, *};
use cryptosim_bench::{Licence, Promise, Style};
use cryptosim_text::{refuse, require};

use crate::ordeal::{Job, Known};
use crate::{Result, Trial};

/// The jobs of one promise take about these clocks, within the next bounds.
const CLOCKS: u64 = 1 << 14;
const JOBS: [u64; 2] = [2, 256];

/// The number of the first among the ordeals, which no batch has.
const NUMBER: usize = 1 << 21;

impl Trial<'_> {
    pub(crate) fn applies(&self, promise: Promise) -> bool {
        self.bench.licence(promise.knob(), &self.pace) == Licence::Promised
    }

    /// Refuses a promise or a manner of the user's that this core cannot be put to.
    pub(crate) fn check_terms(&self) -> Result<()> {
        let can_try = |knob| self.bench.licence(knob, &self.pace) != Licence::None;
        for &promise in &self.terms.promises {
            let need = match promise {
                Promise::LatchedInputs => "a `start`, and operands on ports of their own",
                Promise::BackToBack => "a pulsed `start` and a `done`, and no memories or `gap`",
                Promise::IgnoresEarlyStart => "a pulsed `start` and a `done`",
                Promise::Stalls => "an enable; name it as `enable` in a core file's [handshake]",
            };
            require!(
                can_try(promise.knob()),
                Inapplicable,
                "promise",
                "the promise {promise} cannot be tried on this core, as it needs {need}"
            );
        }
        let stray = self.terms.manners.iter().flat_map(|it| it.knobs()).find(|&it| !can_try(it));
        stray.map_or(Ok(()), |knob| {
            Err(refuse!(Inapplicable, "manner", "this core has no pins for the manner {knob}")
                .into())
        })
    }

    /// What any system may do to this core, and what the user's promises add.
    pub(crate) fn knobs(&self) -> BTreeSet<Knob> {
        let promised =
            self.terms.promises.iter().filter(|&&it| self.applies(it)).map(|it| it.knob());
        self.bench.liberties(&self.pace).into_iter().chain(promised).collect()
    }

    /// The jobs that try `promise` and as little else as may be. If the core `latches` its inputs they
    /// change too, as only then does it show that a `start` was taken which should not have been.
    pub(crate) fn promise_jobs(&self, promise: Promise, pool: &[Known], latches: bool) -> Vec<Job> {
        let mut knobs = self.bench.liberties(&self.pace);
        knobs.extend([promise.knob(), Twice].into_iter().chain(latches.then_some(Swap)));
        let mut moods = self.moods(knobs, NUMBER + promise as usize, 1);
        let count = (CLOCKS / self.pace.usual.max(1)).clamp(JOBS[0], JOBS[1]) as usize;
        let after = (Linger, self.pace.usual.min(Knob::MOST.into()) as u32 + 8);
        // A core that answers in its second clock and never shows that it is busy is a short pipeline
        // to all appearances. It may ignore a `start` that follows at once, but must not lose a `done` by it.
        let hides_busy = matches!(self.bench.style, Style::Handshake { shows_busy: false, .. })
            && self.pace.pulses;
        let job = |(place, known): (usize, &Known)| {
            let values = match promise {
                Promise::LatchedInputs => vec![(Swap, 1)],
                Promise::BackToBack if hides_busy && known.cycles == 1 && place + 1 == count => {
                    vec![(Twice, 1), after]
                }
                Promise::BackToBack => vec![(Eager, 1), (Swap, 1)],
                Promise::IgnoresEarlyStart => vec![
                    (Poke, moods.poke(known)),
                    (Swap, 1),
                    if place % 4 == 0 { after } else { (Linger, 0) },
                ],
                Promise::Stalls => {
                    let seed = if place % 4 == 0 { 0 } else { 1 + moods.up_to(65535) };
                    vec![
                        (Freeze, 1 + moods.up_to(2)),
                        (Seed, seed),
                        (Swap, 1),
                        (Eager, (place / 16 % 2) as u32),
                    ]
                }
            };
            moods.job(known, values)
        };
        pool.iter().cycle().take(count).enumerate().map(job).collect()
    }
}
