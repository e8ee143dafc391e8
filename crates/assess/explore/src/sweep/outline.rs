//! The best that a design could do with any count of cores, or that any design in a region could.

use cryptosim_catalog::system::MOST_CORES;
use cryptosim_timing::{Resource, Share};

use super::counts::Wanted;
use super::{Objective, Obstacle, Row, Study};

/// The fit starts from the nearest row, so it has small steps where another row becomes the
/// nearest. A design inside a region is taken to be up to this much better than its corners.
const MARGIN: f64 = 0.96;

/// A memory's depth and width are rounded up apart, so a word size between two others may need
/// fewer block memories than either. Rounding does not double a depth.
const MEMORY_MARGIN: f64 = 0.5;

/// What a search looks for.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) objective: Objective,
    pub(super) max_latency_ms: Option<f64>,
    pub(super) min_throughput: Option<f64>,
    /// Whether the limits on size hold.
    pub(super) must_fit: bool,
    pub(super) wanted: Wanted,
}

impl Goal {
    pub(super) fn admits(&self, row: &Row) -> bool {
        let stops = |it: &Obstacle| *it == Obstacle::Secrecy || self.must_fit && it.is_of_size();
        !row.obstacles.iter().any(stops)
            && self.max_latency_ms.is_none_or(|most| row.latency_ms <= most)
            && self.min_throughput.is_none_or(|least| row.throughput >= least)
            && (self.objective != Objective::Area || row.ranked.is_some())
    }
}

/// An amount that grows with the cores.
#[derive(Clone, Copy)]
struct Growth {
    first: f64,
    further: f64,
}

impl Growth {
    fn between(one: f64, two: f64) -> Self {
        Self { first: one, further: (two - one).max(0.0) }
    }

    fn least(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), further: self.further.min(other.further) }
    }

    fn times(self, factor: f64) -> Self {
        Self { first: self.first * factor, further: self.further * factor }
    }
}

/// One limit on size.
#[derive(Clone, Copy)]
struct Demand {
    needed: Growth,
    capacity: f64,
    /// The part of that which several cores may take.
    room: f64,
    is_memory: bool,
}

/// A design's costs. Less is better in each.
#[derive(Clone)]
pub(super) struct Outline {
    period_ms: f64,
    /// From request to result.
    cycles: f64,
    /// From one result of a core to its next.
    interval: f64,
    area: Growth,
    demands: Vec<Demand>,
}

impl Outline {
    /// From a design's rows with one core and with two. More cores shorten no operation, and none
    /// adds more throughput than the first.
    pub(super) fn new([one, two]: [&Row; 2], study: &Study) -> Self {
        let period_ms = one.clock.value / 1e6;
        let area = |row: &Row| row.ranked.as_ref().map_or(0.0, |area| area.value);
        let shares = |row: &Row| {
            let limits = study.size_limits(row).filter_map(Result::ok).map(|it| (it.capacity, it));
            let of_chip = row.usage.shares.iter().map(|it| (study.room(it), it.clone()));
            of_chip.chain(limits).collect::<Vec<_>>()
        };
        let has_halves = one.point.has_several_cores();
        let demand = |((room, one), (_, two)): ((f64, Share), (f64, Share))| Demand {
            needed: Growth::between(one.needed, two.needed),
            capacity: if has_halves { room } else { one.capacity },
            room,
            is_memory: one.unit == Resource::Brams.plural(),
        };
        Self {
            period_ms,
            cycles: one.latency_ms.min(two.latency_ms) / period_ms,
            interval: 1e3 / one.throughput / period_ms,
            area: Growth::between(area(one), area(two)),
            demands: shares(one).into_iter().zip(shares(two)).map(demand).collect(),
        }
    }

    /// The better of the two in each cost.
    pub(super) fn least(mut self, other: &Self) -> Self {
        self.period_ms = self.period_ms.min(other.period_ms);
        self.cycles = self.cycles.min(other.cycles);
        self.interval = self.interval.min(other.interval);
        self.area = self.area.least(other.area);
        for (own, other) in self.demands.iter_mut().zip(&other.demands) {
            own.needed = own.needed.least(other.needed);
        }
        self
    }

    /// With room for what lies between the corners that it is the least of.
    pub(super) fn widened(mut self, spans_words: bool) -> Self {
        self.period_ms *= MARGIN;
        self.area = self.area.times(MARGIN);
        for demand in &mut self.demands {
            let margin = if demand.is_memory && spans_words { MEMORY_MARGIN } else { MARGIN };
            demand.needed = demand.needed.times(margin);
        }
        self
    }

    /// Whether `other` saves no cycles, has no quicker clock and is no smaller.
    pub(super) fn is_as_good_as(&self, other: &Self) -> bool {
        let needs = |it: &Self| it.demands.iter().map(|it| it.needed.first).collect::<Vec<_>>();
        self.cycles.round() <= other.cycles.round()
            && self.period_ms <= other.period_ms
            && self.area.first <= other.area.first
            && needs(self).into_iter().zip(needs(other)).all(|(own, other)| own <= other)
    }

    /// The least cost in the `goal`'s objective, with the `listed` counts of cores or those that it
    /// wants. `None` if no count can meet it.
    pub(super) fn best(&self, goal: &Goal, listed: &[usize]) -> Option<f64> {
        // For binary fractions, so that a design which just meets a limit is seen to.
        let period_ms = self.period_ms * (1.0 - 1e-9);
        let (latency_ms, rate) = (self.cycles * period_ms, 1e3 / (self.interval * period_ms));
        let fewest = goal.min_throughput.map_or(1.0, |least| (least / rate).ceil());
        let mut most = match goal.wanted {
            Wanted { fills: true, .. } => MOST_CORES as f64,
            Wanted { rate: least, .. } => {
                let listed = listed.iter().copied().max().unwrap_or(1) as f64;
                listed.max(least.map_or(0.0, |least| least / rate + 1.0))
            }
        };
        for Demand { needed, capacity, room, .. } in self.demands.iter().filter(|_| goal.must_fit) {
            let within = |most: f64| 1.0 + ((most - needed.first + 1e-6) / needed.further).floor();
            most = most.min(within(*capacity)).min(within(*room).max(1.0));
        }
        let is_quick = goal.max_latency_ms.is_none_or(|limit| latency_ms <= limit);
        (is_quick && fewest <= most).then_some(match goal.objective {
            Objective::Throughput => -rate * most,
            Objective::Area => {
                (self.area.first + (fewest - 1.0) * self.area.further) * (1.0 - 1e-9)
            }
            Objective::Latency => latency_ms,
        })
    }
}
