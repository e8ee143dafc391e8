//! The two clocks and the area of a system around the word-serial processor.

use crate::row::LimitedClock;
use crate::{Estimate, Figure, Resources, Size, Table};

const PARTS: [&str; 2] = ["serial", "accelerator"];

/// The solution of relations (4) to (6) of Saggese et al.
#[derive(Clone, Debug, PartialEq)]
pub struct Clocks {
    /// T_F: the slowest block of the fast domain, with the margin.
    pub fast: Figure,
    /// That block.
    pub limited_by: String,
    /// What integration adds to its T_CK, in nanoseconds.
    pub margin_ns: f64,
    /// Q: the least divider that makes T_S = Q·T_F long enough.
    pub divider: f64,
    /// The slowest block of the slow domain and its T_CK, if the table has one.
    pub slow_limit: Option<(String, f64)>,
}

/// Why a table gives no clocks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ClockError(String);

impl Table {
    /// T_F and Q of a system of this `size`.
    pub fn clocks(&self, size: Size<'_>) -> Result<Clocks, ClockError> {
        let slowest = |domains: &[LimitedClock]| {
            let mut estimate =
                self.estimate_rows(size, |row| row.is_of(&PARTS) && domains.contains(&row.domain));
            if domains.contains(&LimitedClock::Fast) {
                estimate = self.at_clock(estimate);
            }
            estimate.clock().map(|(name, period)| (name.to_owned(), period.clone()))
        };
        let (limited_by, mut fast) = slowest(&[LimitedClock::Fast, LimitedClock::Both]).ok_or_else(|| {
            ClockError("the timing table gives no t_ck_ns for the fast clock; add one with arch = \"serial\"".into())
        })?;
        let margin = slowest(&[LimitedClock::Margin]).map(|(_, margin)| margin);
        let margin_ns = margin.as_ref().map_or(0.0, |margin| margin.value);
        // Whole picoseconds, so that a period which just meets its limit is seen to.
        let picoseconds = |period: f64| (period * 1e3).round();
        fast.value = picoseconds(fast.value + margin_ns) / 1e3;
        fast.basis = margin.map_or(fast.basis, |margin| margin.basis.max(fast.basis));

        let slow_limit =
            slowest(&[LimitedClock::Slow, LimitedClock::Both]).map(|(name, it)| (name, it.value));
        let least = slow_limit.as_ref().map_or(0.0, |limit| limit.1);
        let valid =
            self.dividers.iter().filter(|&q| q * picoseconds(fast.value) >= picoseconds(least));
        let divider = valid.copied().reduce(f64::min).ok_or_else(|| {
            ClockError(format!(
                "no valid Q: the slow clock needs {least} ns, which is {:.2} times T_F = {} ns, and the table's dividers are {:?}; add a larger one",
                least / fast.value, fast.value, self.dividers
            ))
        })?;
        Ok(Clocks { fast, limited_by, margin_ns, divider, slow_limit })
    }

    /// The blocks of a system with `size.units` processors. An engine has rows of its own, if the
    /// table gives any; otherwise it is an accelerator with more processors.
    pub fn system(&self, size: Size<'_>, is_engine: bool) -> Estimate {
        if is_engine && self.has("engine") {
            return self.part("engine", size);
        }
        let one = self.estimate_rows(Size { units: 1, ..size }, |row| row.is_of(&["serial"]));
        let mut whole = one.times(size.units);
        let around = self.part("accelerator", size).blocks;
        let own = if is_engine { "engine" } else { "accelerator" };
        whole.omitted.extend(around.is_empty().then_some(own));
        whole.blocks.extend(around);
        self.unless_omitted(whole)
    }

    /// The blocks of both clock domains.
    pub fn periods(&self, size: Size<'_>) -> Estimate {
        self.estimate_rows(size, |row| row.is_of(&PARTS))
    }

    /// The unit of every area; empty if there is none.
    pub fn unit(&self) -> &str {
        &self.area_unit
    }

    /// Whether any row names this `arch`.
    pub fn has(&self, arch: &str) -> bool {
        self.rows.iter().any(|row| row.arch.as_deref() == Some(arch))
    }

    /// The device's whole area.
    pub fn capacity(&self) -> Option<f64> {
        let luts = self.capacity.resources.luts.filter(|_| self.area_unit == "LUTs");
        self.capacity.area.or(luts.map(|luts| luts as f64))
    }

    /// Whether it counts both a design's resources and the chip's, so that it can say how many copies fit.
    pub fn describes_chip(&self) -> bool {
        self.is_itemised && self.capacity.resources != Resources::default()
    }
}
