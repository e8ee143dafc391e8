//! Which bus a core has.

use super::names;
use super::spelling::{is_listed, keys};
use super::unused::Unused;
use crate::core_file::{BusKind, CoreFile, named};
use crate::interface::Direction::{Input, Output};
use crate::interface::Interface;
use crate::machines::bus::Wiring;

pub(super) fn guess_bus(file: &mut CoreFile, interface: &Interface, unused: &mut Unused) {
    let is_needed = file.recipe.iter().any(|step| step.action.uses_bus());
    let is_bare = file.recipe.is_empty() && file.memory.is_empty();
    let has_address =
        unused.0.iter().any(|it| it.direction == Input && is_listed(&it.pin.name, names::ADDRESS));
    if file.bus.kind.is_none() && (is_needed || is_bare) {
        let plain = (is_needed || has_address).then_some(BusKind::Plain);
        file.bus.kind = Wiring::recognised(file, interface).or(plain);
    }
    if file.bus.kind == Some(BusKind::Plain) {
        guess_plain(file, unused);
    }
    for pin in Wiring::of(file, interface).iter().flat_map(Wiring::pins) {
        unused.remove(&pin);
    }
}

/// A plain bus whose pins turn out to be those of a standard one is driven as that.
fn guess_plain(CoreFile { bus, .. }: &mut CoreFile, unused: &mut Unused) {
    for (key, direction, names) in [
        (&mut bus.address, Input, names::ADDRESS),
        (&mut bus.write_data, Input, names::WRITE_DATA),
        (&mut bus.read_data, Output, names::READ_DATA),
    ] {
        *key = key.take().or_else(|| unused.take(direction, true, names));
    }
    unused.fill(&mut bus.select, Input, names::SELECT);
    unused.fill(&mut bus.write, Input, names::WRITE);
    unused.fill(&mut bus.read, Input, names::READ);
    unused.fill(&mut bus.enable, Input, names::SECOND_PHASE);
    unused.fill(&mut bus.ready, Output, names::ACKNOWLEDGE);
    unused.fill_marked(&mut bus.error, Output, names::BUS_ERROR_MARKS);
    let is_strobe = |pin: &str| keys(pin).iter().any(|key| key.ends_with("stb"));
    if bus.is_peculiar() {
        return;
    }
    if named(&bus.enable).is_some() {
        bus.kind = Some(BusKind::Apb);
    } else if named(&bus.ready).and(named(&bus.select)).is_some_and(is_strobe) {
        (bus.kind, bus.stride) = (Some(BusKind::Wishbone), bus.stride.or(Some(1)));
    }
}
