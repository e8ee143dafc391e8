//! What keeps a point from being an answer.

use cryptosim_text::numbers::{amount, duration, significant};
use cryptosim_timing::{Resource, Share};

use super::{Row, Secrecy, Study};

/// Several cores may fill this share of a chip's LUTs, flip-flops and DSPs. A table has only one of them placed,
/// and its clock does not hold where the placer has no room to keep each one together.
pub(super) const MOST_FILL: f64 = 0.7;

/// One limit that a point does not meet.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Obstacle {
    /// Its chip has too few of something.
    #[error("it needs {0}")]
    Chip(Share),
    /// Its cores leave too little of their chip for a placer.
    #[error("its cores take {} {}, above the {} that leave room to place them", amount(.0.needed), .0.unit, amount(.0.capacity))]
    Crowded(Share),
    /// Its table has no rows for these parts, so it cannot be shown to fit.
    #[error("its table has no rows for {}", .0.join(" or "))]
    Omitted(Vec<&'static str>),
    /// It has no area in the unit of the study's limit.
    #[error("it has no area in {0}")]
    Unmeasured(&'static str),
    /// Its table does not count a kind of cell that the study limits.
    #[error("its table does not count {}", .0.plural())]
    Uncounted(Resource),
    /// It takes more area or cells than the study allows.
    #[error("it takes {} {}, above {}", amount(.0.needed), .0.unit, amount(.0.capacity))]
    Size(Share),
    /// Its milliseconds, and the most that are allowed.
    #[error("it takes {}, above {}", duration(.0 * 1e6), duration(.1 * 1e6))]
    Latency(f64, f64),
    /// Its operations a second, and the fewest that are allowed.
    #[error("it does {} a second, below {least}", significant(*.0), least = .1)]
    Throughput(f64, f64),
    /// Its time depends on the secret, and the study has not named it.
    #[error("its time depends on the secret")]
    Secrecy,
}

impl Study {
    /// Whether it has a limit on area or on cells.
    pub(super) fn limits_size(&self) -> bool {
        self.max_area.is_some() || !self.max_cells.is_empty()
    }

    /// What the cores of some blocks may take of their chip's `share`, unless the user has chosen their number.
    pub(super) fn room(&self, share: &Share) -> f64 {
        let is_limited = self.bus.is_some() && self.cores.is_none() && share.is_crowding();
        if is_limited { (MOST_FILL * share.capacity).floor() } else { share.capacity }
    }

    /// What `row` takes of each such limit, if that is known.
    pub(super) fn size_limits(&self, row: &Row) -> impl Iterator<Item = Result<Share, Obstacle>> {
        let share =
            |unit: &str, needed, capacity| Share { unit: unit.to_owned(), needed, capacity };
        let area = self.max_area.map(|most| {
            let needed = row.area_in(self.area_unit).ok_or(Obstacle::Unmeasured(self.area_unit))?;
            Ok(share(self.area_unit, needed, most))
        });
        let cells = self.max_cells.iter().map(move |&(kind, most)| {
            let needed = row.usage.count(kind).ok_or(Obstacle::Uncounted(kind))?;
            Ok(share(kind.plural(), needed, most as f64))
        });
        area.into_iter().chain(cells)
    }
}

impl Obstacle {
    /// All that stop `row`.
    pub(super) fn all(row: &Row, study: &Study) -> Vec<Self> {
        let mut all: Vec<Self> = row.usage.shortages().cloned().map(Self::Chip).collect();
        if all.is_empty() && row.point.has_several_cores() {
            let rooms =
                row.usage.shares.iter().map(|it| Share { capacity: study.room(it), ..it.clone() });
            all.extend(rooms.filter(Share::is_short).map(Self::Crowded));
        }
        let is_bounded = study.limits_size() || row.usage.is_bounded;
        if is_bounded && !row.usage.omitted.is_empty() {
            all.push(Self::Omitted(row.usage.omitted.clone()));
        } else {
            all.extend(study.size_limits(row).filter_map(|limit| match limit {
                Ok(share) => share.is_short().then_some(Self::Size(share)),
                Err(unknown) => Some(unknown),
            }));
        }
        let slow = study.max_latency_ms.filter(|&most| row.latency_ms > most);
        all.extend(slow.map(|most| Self::Latency(row.latency_ms, most)));
        let few = study.min_throughput.filter(|&least| row.throughput < least);
        all.extend(few.map(|least| Self::Throughput(row.throughput, least)));
        all.extend((row.work.secrecy == Secrecy::Lost).then_some(Self::Secrecy));
        all
    }

    /// Whether it stands in the way of building the point at all, whatever the question.
    pub fn is_of_chip(&self) -> bool {
        matches!(self, Self::Chip(_) | Self::Omitted(_))
    }

    /// Whether more cores cannot remove it.
    pub(super) fn is_of_size(&self) -> bool {
        !matches!(self, Self::Latency(..) | Self::Throughput(..) | Self::Secrecy)
    }

    /// Whether it is a figure that the table lacks.
    pub(super) fn is_of_table(&self) -> bool {
        matches!(self, Self::Omitted(_) | Self::Unmeasured(_) | Self::Uncounted(_))
    }

    /// By what factor the limit is missed.
    pub(super) fn miss(&self) -> f64 {
        match self {
            Self::Chip(share) | Self::Crowded(share) | Self::Size(share) => {
                share.needed / share.capacity
            }
            Self::Omitted(_) | Self::Unmeasured(_) | Self::Uncounted(_) | Self::Secrecy => {
                f64::INFINITY
            }
            Self::Latency(own, most) => own / most,
            Self::Throughput(own, least) => least / own,
        }
    }
}
