//! The values of the nets that are followed, packed into limbs.

use std::collections::HashMap;
use std::ops::Range;

use cryptosim_kernel::Bits;

use super::Value;
use super::scope::Line;
use super::vector::Vector;

/// The values in one cycle.
#[derive(Clone, Debug, Default)]
pub(super) struct Sample {
    /// When the edge that began it came.
    pub(super) ticks: u64,
    /// Whether the waveform ends before these values are sure to have settled.
    pub(super) is_open: bool,
    /// For each net, the limbs of its value and then as many of its unknown bits.
    pub(super) limbs: Vec<u64>,
}

/// Where a net lies in a sample.
#[derive(Clone, Debug)]
pub(super) struct Place(pub(super) Range<usize>);

impl Place {
    pub(super) fn only_limb(&self) -> Option<usize> {
        (self.0.len() == 2).then_some(self.0.start)
    }
}

impl Sample {
    /// The value at a [`Place::only_limb`], unless it has unknown bits.
    #[inline]
    pub(super) fn known_limb(&self, limb: usize) -> Option<u64> {
        (self.limbs[limb + 1] == 0).then_some(self.limbs[limb])
    }

    /// A net's value and its unknown bits.
    #[inline]
    pub(super) fn limbs(&self, place: &Place) -> (&[u64], &[u64]) {
        self.limbs[place.0.clone()].split_at(place.0.len() / 2)
    }

    /// The value of a vector whose parts are at these `places`.
    pub(super) fn joined(&self, vector: &Vector, places: &[Place]) -> Value {
        let mut value = Value::default();
        for (part, place) in vector.parts.iter().zip(places) {
            let (bits, unknown) = self.limbs(place);
            value.bits.deposit(part.offset, bits.iter().copied());
            value.unknown.deposit(part.offset, unknown.iter().copied());
        }
        value
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.limbs[..])
    }

    /// Takes `other`'s contents and keeps its own allocation.
    pub(super) fn copy(&mut self, other: &Self) {
        (self.ticks, self.is_open) = (other.ticks, other.is_open);
        self.limbs.clone_from(&other.limbs);
    }

    pub(super) fn is_active(&self, probe: &Probe) -> bool {
        self.limbs(&probe.place) == (&[u64::from(probe.is_active_high)], &[0])
    }
}

/// A one-bit signal in a sample.
pub(super) struct Probe {
    pub(super) place: Place,
    is_active_high: bool,
}

/// The nets to follow.
#[derive(Default)]
pub(super) struct Nets {
    pub(super) nets: Vec<usize>,
    slots: HashMap<usize, usize>,
    /// Each with its width.
    pub(super) places: Vec<(Place, usize)>,
    /// How many of them are compared, and do not just time the waveform. These come first.
    pub(super) compared: usize,
    /// All unknown.
    pub(super) blank: Sample,
}

impl Nets {
    /// The place of each part.
    pub(super) fn add_all(&mut self, vector: &Vector) -> Vec<Place> {
        let places = vector.parts.iter().map(|part| self.add(part.net, part.width)).collect();
        self.compared = self.nets.len();
        places
    }

    fn add(&mut self, net: usize, width: usize) -> Place {
        let slot = *self.slots.entry(net).or_insert(self.nets.len());
        if let Some((place, _)) = self.places.get(slot) {
            return place.clone();
        }
        let limbs = &mut self.blank.limbs;
        let start = limbs.len();
        limbs.resize(start + width.div_ceil(64), 0);
        limbs.extend(Bits::from_limbs(vec![u64::MAX; width.div_ceil(64)]).field(0, width));
        self.nets.push(net);
        self.places.push((Place(start..limbs.len()), width));
        Place(start..limbs.len())
    }

    pub(super) fn probe(&mut self, line: &Line) -> Probe {
        Probe { place: self.add(line.variable.net, 1), is_active_high: line.is_active_high }
    }
}
