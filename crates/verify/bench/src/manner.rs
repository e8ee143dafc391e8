//! The ways in which one job may be disturbed.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use cryptosim_text::numbers::counted;

use crate::program::Variable;

/// One way. Its value is a number of clocks, or 1 for a knob that is only on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Knob {
    /// A reset comes first. Above 1, it cuts short another job that has run for one clock less.
    Reset,
    /// Idle clocks before the job.
    Wait,
    /// The job, and each of its words and accesses, is offered as early as may be.
    Eager,
    /// The inputs hold another vector whenever no transfer is pending.
    Swap,
    /// Idle clocks after each word or access.
    Pause,
    /// The clocks by which the address of a write comes late.
    LateAddress,
    /// Likewise its data.
    LateData,
    /// The clocks for which each result or response is kept waiting.
    Stall,
    /// `start` comes again after these clocks, while the core works.
    Poke,
    /// `start` stays up for a second clock, and the core may answer that too.
    Twice,
    /// The clocks for which the enable is low, after each on which it is high.
    Freeze,
    /// Idle clocks after the job.
    Linger,
    /// With a seed each pause, lateness, stall and freeze is random, and its knob gives the longest.
    Seed,
}

/// The name of each in `--manner`, and of its variable in a bench.
const NAMES: [(Knob, &str, &str); 13] = [
    (Knob::Reset, "reset", "job_reset"),
    (Knob::Wait, "wait", "job_wait"),
    (Knob::Eager, "eager", "job_eager"),
    (Knob::Swap, "swap", "job_swap"),
    (Knob::Pause, "pause", "job_pause"),
    (Knob::LateAddress, "late-address", "job_late_address"),
    (Knob::LateData, "late-data", "job_late_data"),
    (Knob::Stall, "stall", "job_stall"),
    (Knob::Poke, "poke", "job_poke"),
    (Knob::Twice, "twice", "job_twice"),
    (Knob::Freeze, "freeze", "job_freeze"),
    (Knob::Linger, "linger", "job_linger"),
    (Knob::Seed, "seed", "job_seed"),
];

impl Knob {
    /// No value is greater, so that a bench's sums stay within 32 bits.
    pub const MOST: u32 = 1 << 24;

    /// In the order of a line of a bench's file.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        NAMES.iter().map(|it| it.0)
    }

    pub(crate) fn variable(self) -> Variable {
        Variable(NAMES[self as usize].2)
    }

    fn is_switch(self) -> bool {
        matches!(self, Self::Eager | Self::Swap | Self::Twice)
    }
}

impl fmt::Display for Knob {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(NAMES[*self as usize].1)
    }
}

/// A value for each knob. With all at 0 a job is *polite*: it waits for the last one's answer, its
/// inputs are held, and its result is taken at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Manner([u32; NAMES.len()]);

impl Index<Knob> for Manner {
    type Output = u32;

    fn index(&self, knob: Knob) -> &u32 {
        &self.0[knob as usize]
    }
}

impl IndexMut<Knob> for Manner {
    fn index_mut(&mut self, knob: Knob) -> &mut u32 {
        &mut self.0[knob as usize]
    }
}

impl Manner {
    /// The same with these values.
    pub fn with(mut self, values: impl IntoIterator<Item = (Knob, u32)>) -> Self {
        values.into_iter().for_each(|(knob, value)| self[knob] = value.min(Knob::MOST));
        self
    }

    /// Those that are not at 0.
    pub fn knobs(self) -> impl Iterator<Item = Knob> {
        Knob::all().filter(move |&knob| self[knob] > 0)
    }

    /// Whether none is.
    pub fn is_polite(self) -> bool {
        self == Self::default()
    }

    /// What is done to the job, a clause for each knob.
    pub fn in_words(self) -> Vec<String> {
        let clause = |knob: Knob| {
            let clocks = counted(self[knob] as usize, "clock");
            let most =
                if self[Knob::Seed] > 0 { format!("up to {clocks}") } else { clocks.clone() };
            Some(match knob {
                Knob::Reset if self[knob] == 1 => "a reset comes before it".to_owned(),
                Knob::Reset => {
                    format!("a reset cuts short the job before it, in clock {}", self[knob] - 1)
                }
                Knob::Wait => format!("the core is first left idle for {clocks}"),
                Knob::Eager => "it is offered as early as may be".to_owned(),
                Knob::Swap => "the inputs change once the core has taken them".to_owned(),
                Knob::Pause => format!("each word or access is followed by a gap of {most}"),
                Knob::LateAddress => format!("a write's address comes {most} late"),
                Knob::LateData => format!("a write's data comes {most} late"),
                Knob::Stall => format!("each result or response is kept waiting for {most}"),
                Knob::Poke => format!("start comes again after {clocks}"),
                Knob::Twice => "start stays up for a second clock".to_owned(),
                Knob::Freeze => format!("the enable falls for {most} at a time"),
                Knob::Linger => format!("the core is then left idle for {clocks}"),
                Knob::Seed => return None,
            })
        };
        self.knobs().filter_map(clause).collect()
    }
}

const POLITE: &str = "polite";

/// As `eager,stall=3`.
impl fmt::Display for Manner {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell =
            |it: Knob| if it.is_switch() { it.to_string() } else { format!("{it}={}", self[it]) };
        let list = Vec::from_iter(self.knobs().map(spell)).join(",");
        out.write_str(if self.is_polite() { POLITE } else { &list })
    }
}

impl FromStr for Manner {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut manner = Self::default();
        for item in text.to_ascii_lowercase().split(',').map(str::trim).filter(|&it| it != POLITE) {
            let (name, value) = item.split_once('=').unwrap_or((item, "1"));
            let knob = Knob::all().find(|it| it.to_string() == name.trim()).ok_or_else(|| {
                format!("{name:?} is none of {POLITE}, {}", NAMES.map(|it| it.1).join(", "))
            })?;
            let most = if knob.is_switch() { 1 } else { Knob::MOST };
            let value = value.trim().parse().ok().filter(|&it| it <= most);
            manner[knob] = value.ok_or_else(|| format!("{knob} must be from 0 to {most}"))?;
        }
        Ok(manner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manner_is_read_back_from_its_text() {
        assert!(Knob::all().enumerate().all(|(place, knob)| knob as usize == place));
        let every =
            Manner::default().with(Knob::all().map(|it| (it, if it.is_switch() { 1 } else { 7 })));
        for manner in [Manner::default(), every] {
            assert_eq!(manner.to_string().parse(), Ok(manner));
        }
        assert_eq!(" Stall = 3, eager".parse::<Manner>().unwrap().to_string(), "eager,stall=3");
        for wrong in ["", "stal", "stall=-1", "stall=99999999", "eager=2"] {
            assert!(wrong.parse::<Manner>().is_err(), "{wrong}");
        }
    }
}
