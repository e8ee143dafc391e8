//! The signals that have no part yet.

use super::spelling::{self, keys};
use crate::Result;
use crate::interface::{Direction, Interface, Pin};

/// A port, or a member of one.
pub(super) struct Signal {
    pub(super) pin: Pin,
    pub(super) direction: Direction,
}

impl Signal {
    /// Its own name, without its struct's or interface's.
    pub(super) fn name(&self) -> &str {
        spelling::own_name(&self.pin.name)
    }

    pub(super) fn is_bit(&self, direction: Direction) -> bool {
        self.direction == direction && self.pin.bits == 1
    }

    /// As a core file names it, if it is active high or not.
    pub(super) fn level(&self, is_high: bool) -> String {
        if is_high { self.pin.to_string() } else { format!("!{}", self.pin) }
    }
}

pub(super) struct Unused(pub(super) Vec<Signal>);

impl Unused {
    /// Refuses one of the `used` pins that the core lacks.
    pub(super) fn new(interface: &Interface, used: &[&str]) -> Result<Self> {
        let signals =
            interface.signals().into_iter().map(|(pin, direction)| Signal { pin, direction });
        let mut unused = Self(signals.collect());
        used.iter().try_for_each(|text| interface.pin(text, None).map(|it| unused.remove(&it)))?;
        Ok(unused)
    }

    pub(super) fn remove(&mut self, pin: &Pin) {
        self.0.retain(|signal| !signal.pin.overlaps(pin));
    }

    pub(super) fn take_all(&mut self, fits: impl Fn(&Signal) -> bool) -> Vec<Signal> {
        self.0.extract_if(.., |it| fits(it)).collect()
    }

    /// Takes the signal that `fits`, unless several do.
    pub(super) fn take_only(&mut self, fits: impl Fn(&Signal) -> bool) -> Option<Signal> {
        let mut places = (0..self.0.len()).filter(|&place| fits(&self.0[place]));
        let place = places.next().filter(|_| places.next().is_none())?;
        Some(self.0.remove(place))
    }

    /// Takes the pin that has the earliest of `names`.
    pub(super) fn take(
        &mut self,
        direction: Direction,
        is_wide: bool,
        names: &str,
    ) -> Option<String> {
        let has_shape = |it: &Signal| {
            it.direction == direction && it.pin.bits > 0 && (it.pin.bits > 1) == is_wide
        };
        let keys = Vec::from_iter(
            self.0.iter().map(|it| if has_shape(it) { keys(&it.pin.name) } else { Vec::new() }),
        );
        let place = names.split_whitespace().find_map(|name| {
            let mut places =
                (0..keys.len()).filter(|&place| keys[place].iter().any(|key| key == name));
            places.next().filter(|_| places.next().is_none())
        });
        place.map(|place| self.0.remove(place).pin.name)
    }

    /// Fills `key` with a pin of one bit, unless the user has.
    pub(super) fn fill(&mut self, key: &mut Option<String>, direction: Direction, names: &str) {
        *key = key.take().or_else(|| self.take(direction, false, names));
    }

    /// The same with the only one that has one of `marks` among the words of its name.
    pub(super) fn fill_marked(
        &mut self,
        key: &mut Option<String>,
        direction: Direction,
        marks: &str,
    ) {
        let level = |it: &Signal| spelling::marked_level(it.name(), marks);
        let fits = |it: &Signal| it.is_bit(direction) && level(it).is_some();
        *key = key
            .take()
            .or_else(|| self.take_only(fits).map(|it| it.level(level(&it) == Some(true))));
    }
}
