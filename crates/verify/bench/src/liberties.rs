//! What a system may do to a core unasked, and what only if the core promises to bear it.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Bench, Intake, Knob, Pace, Style};

/// Something that no standard asks of a core with `start` and `done`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Promise {
    /// It does not need its inputs after `start`.
    LatchedInputs,
    /// It takes a `start` on the first clock on which it shows that it is free.
    BackToBack,
    /// It is not disturbed by a `start` while it works.
    IgnoresEarlyStart,
    /// It freezes while its enable is low, and goes on afterwards.
    Stalls,
}

impl Promise {
    /// Every promise.
    pub const ALL: [Self; 4] =
        [Self::LatchedInputs, Self::BackToBack, Self::IgnoresEarlyStart, Self::Stalls];

    /// As flags and files have it.
    pub fn name(self) -> &'static str {
        ["latched-inputs", "back-to-back", "ignores-early-start", "stalls"][self as usize]
    }

    /// What puts it to the test.
    pub fn knob(self) -> Knob {
        match self {
            Self::LatchedInputs => Knob::Swap,
            Self::BackToBack => Knob::Eager,
            Self::IgnoresEarlyStart => Knob::Poke,
            Self::Stalls => Knob::Freeze,
        }
    }
}

impl fmt::Display for Promise {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// Whether a knob may be used on a core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Licence {
    /// Its handshake or bus lets any system do that.
    Free,
    /// Only if it makes the promise.
    Promised,
    /// Its handshake leaves no doubt about the matter, so there is nothing to try.
    Moot,
    /// It has no pins for that, or is not driven so.
    None,
}

impl Bench {
    /// That of `knob`, for a core with the habits in `pace`.
    pub fn licence(&self, knob: Knob, pace: &Pace) -> Licence {
        let promised = |is_free| if is_free { Licence::Free } else { Licence::Promised };
        let is_flowing = !self.style.can_hang() && pace.interval == 1;
        match (knob, self.style) {
            (Knob::Swap | Knob::Eager | Knob::Poke, _)
                if is_flowing && !self.knobs.contains(&knob) =>
            {
                Licence::Moot
            }
            (Knob::Poke, _) if pace.overlaps => Licence::Moot,
            _ if !self.knobs.contains(&knob) => Licence::None,
            (Knob::Freeze, _) => Licence::Promised,
            (Knob::Swap, Style::Pipeline { .. }) => promised(is_flowing),
            (_, Style::Handshake { intake, .. }) => {
                let has_ready = matches!(intake, Intake::Ready | Intake::Transfer);
                match knob {
                    Knob::Swap => promised(!pace.hold && (has_ready || pace.overlaps)),
                    Knob::Eager | Knob::Poke | Knob::Twice if pace.hold => Licence::None,
                    Knob::Eager => promised(pace.overlaps),
                    Knob::Poke | Knob::Twice if has_ready || pace.overlaps => Licence::Moot,
                    Knob::Poke | Knob::Twice => Licence::Promised,
                    Knob::Stall if !pace.pulses => Licence::None,
                    _ => Licence::Free,
                }
            }
            _ => Licence::Free,
        }
    }

    /// The knobs that any system may use.
    pub fn liberties(&self, pace: &Pace) -> BTreeSet<Knob> {
        Knob::all().filter(|&knob| self.licence(knob, pace) == Licence::Free).collect()
    }
}
