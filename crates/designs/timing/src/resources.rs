//! The kinds of cell that an FPGA has a fixed number of.

use serde::Serialize;

/// A count of each kind of cell. One that a table does not give is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Resources {
    /// Look-up tables, with those that serve as carry logic or as small memories.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub luts: Option<u64>,
    /// Flip-flops.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ffs: Option<u64>,
    /// Hard multipliers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dsps: Option<u64>,
    /// Block memories.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brams: Option<u64>,
}

/// One field of [`Resources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// Look-up tables.
    Luts,
    /// Flip-flops.
    Ffs,
    /// Hard multipliers.
    Dsps,
    /// Block memories.
    Brams,
}

impl Resource {
    /// In the order of reports and files.
    pub const ALL: [Self; 4] = [Self::Luts, Self::Ffs, Self::Dsps, Self::Brams];

    /// Its key in a table and in JSON.
    pub fn key(self) -> &'static str {
        ["luts", "ffs", "dsps", "brams"][self as usize]
    }

    /// The key of a chip's number of them.
    pub(crate) fn capacity_key(self) -> &'static str {
        ["capacity_luts", "capacity_ffs", "capacity_dsps", "capacity_brams"][self as usize]
    }

    /// What stands after a count of them.
    pub fn plural(self) -> &'static str {
        ["LUTs", "flip-flops", "DSPs", "block memories"][self as usize]
    }

    /// Whether it is a large cell, whose count moves in steps.
    pub(crate) fn is_hard(self) -> bool {
        matches!(self, Self::Dsps | Self::Brams)
    }

    /// Its count in `resources`.
    pub fn of(self, resources: Resources) -> Option<u64> {
        [resources.luts, resources.ffs, resources.dsps, resources.brams][self as usize]
    }

    /// The resources with this `count` of each kind.
    pub fn gather(count: impl FnMut(Self) -> Option<u64>) -> Resources {
        let [luts, ffs, dsps, brams] = Self::ALL.map(count);
        Resources { luts, ffs, dsps, brams }
    }

    /// The sum of each kind that any of `parts` has.
    pub fn total(parts: impl Iterator<Item = Resources> + Clone) -> Resources {
        Self::gather(|kind| parts.clone().filter_map(|it| kind.of(it)).reduce(u64::saturating_add))
    }
}
