//! What a design takes of its chip.

use std::fmt;

use cryptosim_text::numbers::amount;

use crate::{Estimate, Resource, Resources};

/// All that a chip has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Capacity {
    /// In the table's unit.
    pub(crate) area: Option<f64>,
    pub(crate) resources: Resources,
}

/// One kind of thing that a design needs, beside what its chip has.
#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    /// Such as `slices` or `DSPs`.
    pub unit: String,
    /// How many the design needs.
    pub needed: f64,
    /// How many the chip has.
    pub capacity: f64,
}

impl Share {
    /// Whether it counts LUTs, flip-flops or DSPs. A design is slower as these run short.
    pub fn is_crowding(&self) -> bool {
        [Resource::Luts, Resource::Ffs, Resource::Dsps]
            .iter()
            .any(|kind| self.unit == kind.plural())
    }

    /// Whether the chip has too few.
    pub fn is_short(&self) -> bool {
        self.needed > self.capacity
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { unit, needed, capacity } = self;
        write!(formatter, "{} {unit}, where the chip has {}", amount(*needed), amount(*capacity))
    }
}

/// Some hardware, and the chip that it is to fit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    /// Its cells, as far as the table counts them.
    pub resources: Resources,
    /// Each thing that the table gives both a figure and a capacity for.
    pub shares: Vec<Share>,
    /// Its parts that the table has no rows for, which the figures leave out.
    pub omitted: Vec<&'static str>,
    /// Whether the table gives the chip any capacity.
    pub is_bounded: bool,
}

impl Usage {
    /// Of the design that `estimate` describes.
    pub fn of(estimate: &Estimate) -> Self {
        let resources = Resource::total(estimate.blocks.iter().map(|block| block.resources));
        let (omitted, is_bounded) =
            (estimate.omitted.clone(), estimate.capacity != Capacity::default());
        let mut usage = Self { resources, shares: Vec::new(), omitted, is_bounded };
        if let Some((area, capacity)) = estimate.area().zip(estimate.capacity.area) {
            let unit = estimate.area_unit.clone();
            usage.shares.push(Share { unit, needed: area.value, capacity });
        }
        for kind in Resource::ALL {
            if let Some(count) = kind.of(resources) {
                usage.hold(estimate, kind, count);
            }
        }
        usage
    }

    /// Holds a `count` of one `kind` to the chip of `estimate`, if its table says how many that has.
    pub fn hold(&mut self, estimate: &Estimate, kind: Resource, count: u64) {
        self.shares.extend(kind.of(estimate.capacity.resources).map(|capacity| Share {
            unit: kind.plural().to_owned(),
            needed: count as f64,
            capacity: capacity as f64,
        }));
    }

    /// Its cells of one `kind`, as the table counts them or as they were held to the chip.
    pub fn count(&self, kind: Resource) -> Option<f64> {
        let held = || self.shares.iter().find(|it| it.unit == kind.plural()).map(|it| it.needed);
        kind.of(self.resources).map(|count| count as f64).or_else(held)
    }

    /// This many `copies`, side by side on the one chip.
    pub fn times(mut self, copies: usize) -> Self {
        let copied = |count: u64| count.saturating_mul(copies as u64);
        self.resources = Resource::gather(|kind| kind.of(self.resources).map(copied));
        self.shares.iter_mut().for_each(|share| share.needed *= copies as f64);
        self
    }

    /// What the chip has too few of.
    pub fn shortages(&self) -> impl Iterator<Item = &Share> {
        self.shares.iter().filter(|share| share.is_short())
    }
}
