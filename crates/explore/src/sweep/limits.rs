//! What keeps a point from being an answer.

use std::fmt;

use cryptosim_text::numbers::{amount, duration, significant};
use cryptosim_timing::Share;

use super::{Row, Study};

/// One limit that a point does not meet.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// Its chip has too few of something.
    Chip(Share),
    /// Its table has no rows for these parts, so it cannot be shown to fit.
    Omitted(Vec<&'static str>),
    /// It has no area in the unit of the study's limit.
    Unmeasured(&'static str),
    /// It is larger than that limit.
    Area(Share),
    /// Its milliseconds, and the most that are allowed.
    Latency(f64, f64),
    /// Its operations a second, and the fewest that are allowed.
    Throughput(f64, f64),
}

impl Obstacle {
    /// All that stop `row`.
    pub(super) fn all(row: &Row, study: &Study) -> Vec<Self> {
        let mut all: Vec<Self> = row.usage.shortages().cloned().map(Self::Chip).collect();
        let is_bounded = study.max_area.is_some() || row.usage.is_bounded;
        if is_bounded && !row.usage.omitted.is_empty() {
            all.push(Self::Omitted(row.usage.omitted.clone()));
        } else if let Some(capacity) = study.max_area {
            let unit = study.area_unit;
            all.extend(match row.area_in(unit) {
                Some(needed) => Some(Share { unit: unit.to_owned(), needed, capacity })
                    .filter(Share::is_short)
                    .map(Self::Area),
                None => Some(Self::Unmeasured(unit)),
            });
        }
        let slow = study.max_latency_ms.filter(|&most| row.latency_ms > most);
        all.extend(slow.map(|most| Self::Latency(row.latency_ms, most)));
        let few = study.min_throughput.filter(|&least| row.throughput < least);
        all.extend(few.map(|least| Self::Throughput(row.throughput, least)));
        all
    }

    /// Whether it stands in the way of building the point at all, whatever the question.
    pub fn is_of_chip(&self) -> bool {
        matches!(self, Self::Chip(_) | Self::Omitted(_))
    }

    /// Whether more cores cannot remove it.
    pub(super) fn is_of_size(&self) -> bool {
        !matches!(self, Self::Latency(..) | Self::Throughput(..))
    }

    /// By what factor the limit is missed.
    pub(super) fn miss(&self) -> f64 {
        match self {
            Self::Chip(share) | Self::Area(share) => share.needed / share.capacity,
            Self::Omitted(_) | Self::Unmeasured(_) => f64::INFINITY,
            Self::Latency(own, most) => own / most,
            Self::Throughput(own, least) => least / own,
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chip(share) => write!(out, "it needs {share}"),
            Self::Omitted(parts) => write!(out, "its table has no rows for {}", parts.join(" or ")),
            Self::Unmeasured(unit) => write!(out, "it has no area in {unit}"),
            Self::Area(Share { unit, needed, capacity }) => {
                write!(out, "it takes {} {unit}, above {}", amount(*needed), amount(*capacity))
            }
            Self::Latency(own, most) => {
                write!(out, "it takes {}, above {}", duration(own * 1e6), duration(most * 1e6))
            }
            Self::Throughput(own, least) => {
                write!(out, "it does {} a second, below {least}", significant(*own))
            }
        }
    }
}
