//! How far a campaign is. Its threads write it, and a front end looks at it now and then.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Work goes in *stages*, each of some items, and those in *stretches* whose cost in clocks is known ahead.
#[derive(Default)]
pub struct Progress(Mutex<Option<Stage>>);

struct Stage {
    label: &'static str,
    items: u64,
    /// The items before this stretch, and its own.
    before: u64,
    stretch: u64,
    /// The clocks that it should take, and that it has taken.
    due: u64,
    clocks: u64,
    began: Instant,
}

/// A look at a [`Progress`].
pub struct Glance {
    /// What the stage does.
    pub label: &'static str,
    /// Its items that are done, and all of them.
    pub items: [u64; 2],
    /// The time of the rest, at the pace of this stretch, once that has run long enough to tell.
    pub left: Option<Duration>,
}

/// A shorter time says little on a busy machine.
const TELLING_TIME: Duration = Duration::from_secs(1);

impl Progress {
    fn stage(&self) -> MutexGuard<'_, Option<Stage>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A stage of so many `items` begins.
    pub fn begin(&self, label: &'static str, items: u64) {
        *self.stage() = Some(Stage {
            label,
            items,
            before: 0,
            stretch: 0,
            due: 0,
            clocks: 0,
            began: Instant::now(),
        });
    }

    /// The last stretch is over. The next has so many `items`, for which all crowds together take these `clocks`.
    pub fn expect(&self, items: u64, clocks: u64) {
        if let Some(it) = &mut *self.stage() {
            *it = Stage {
                before: it.before + it.stretch,
                stretch: items,
                due: clocks,
                clocks: 0,
                began: Instant::now(),
                ..*it
            };
        }
    }

    pub(crate) fn add(&self, clocks: u64) {
        if let Some(it) = &mut *self.stage() {
            it.clocks += clocks;
        }
    }

    /// Nothing before the first stage.
    pub fn glance(&self) -> Option<Glance> {
        let Stage { label, items, before, stretch, due, clocks, began } = *self.stage().as_ref()?;
        let share = stretch as f64 * (clocks as f64 / due.max(1) as f64).min(1.0);
        let (done, spent) = (before as f64 + share, began.elapsed());
        let left = Duration::try_from_secs_f64(spent.as_secs_f64() * (items as f64 - done) / share);
        Some(Glance {
            label,
            items: [done as u64, items],
            left: left.ok().filter(|_| spent > TELLING_TIME),
        })
    }
}
