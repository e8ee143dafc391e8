//! What a core file leaves out, from the usual names of ports.

mod names;
mod sizes;
mod spelling;

use cryptosim_ops::{Field, Kind, Op, Role, describe};

pub use self::sizes::{Sizing, sizing};
pub(crate) use self::spelling::keys;
use crate::Result;
use crate::core_file::{Action, BusKind, CoreFile, Handshake, OPEN, Scalar, named};
use crate::interface::Direction::{self, Input, Output};
use crate::interface::Interface;
use crate::machines::bus::axi;

/// A port, or a member of one, that has no part yet.
struct Signal {
    /// As a core file names it.
    pin: String,
    /// Its own name, without its struct's.
    name: String,
    direction: Direction,
    bits: usize,
}

struct Unused(Vec<Signal>);

impl Unused {
    fn new(interface: &Interface, used: &[&str]) -> Self {
        let is_used = |pin: &str| {
            let port = pin.split('.').next().unwrap_or(pin);
            let mut bare =
                used.iter().filter_map(|it| it.trim_matches(['!', '~', ' ']).split('[').next());
            bare.any(|used| interface.is_same(used, pin) || interface.is_same(used, port))
        };
        let mut signals = Vec::new();
        for port in &interface.ports {
            let members = port.members.iter();
            let members =
                members.map(|(name, bits)| (format!("{}.{name}", port.name), name, *bits));
            let whole = port.members.is_empty().then(|| (port.name.clone(), &port.name, port.bits));
            for (pin, name, bits) in members.chain(whole).filter(|(pin, ..)| !is_used(pin)) {
                signals.push(Signal { pin, name: name.clone(), direction: port.direction, bits });
            }
        }
        Self(signals)
    }

    /// Takes the signal that `fits`, unless several do.
    fn take_only(&mut self, fits: impl Fn(&Signal) -> bool) -> Option<Signal> {
        let mut places = (0..self.0.len()).filter(|&place| fits(&self.0[place]));
        let place = places.next().filter(|_| places.next().is_none())?;
        Some(self.0.remove(place))
    }

    /// Takes the pin that has the earliest of `names`.
    fn take(&mut self, direction: Direction, is_wide: bool, names: &str) -> Option<String> {
        let mut taken = names.split_whitespace().filter_map(|name| {
            self.take_only(|it| {
                let has_shape =
                    it.direction == direction && it.bits > 0 && (it.bits > 1) == is_wide;
                has_shape && keys(&it.name).iter().any(|key| key == name)
            })
        });
        taken.next().map(|signal| signal.pin)
    }

    /// Fills `key` with a pin of one bit, unless the user has.
    fn fill(&mut self, key: &mut Option<String>, direction: Direction, names: &str) {
        *key = key.take().or_else(|| self.take(direction, false, names));
    }

    /// The same with the only one that has one of `marks` among the words of its name.
    fn fill_marked(&mut self, key: &mut Option<String>, direction: Direction, marks: &str) {
        let level = |it: &Signal| spelling::marked_level(&it.name, marks);
        let fits = |it: &Signal| it.direction == direction && it.bits == 1 && level(it).is_some();
        let pin =
            |it: Signal| if level(&it) == Some(true) { it.pin } else { format!("!{}", it.pin) };
        *key = key.take().or_else(|| self.take_only(fits).map(pin));
    }
}

/// The pins that no guess gave a part.
pub struct Leftovers {
    /// The file marks them as open.
    pub inputs: Vec<String>,
    /// They are not connected.
    pub outputs: Vec<String>,
    /// Whether the core would be taken for a pipeline, though one of those may be its `done`.
    pub may_signal: bool,
}

/// Fills in `file`.
pub fn complete(file: &mut CoreFile, interface: &Interface, op: Op) -> Result<Leftovers> {
    file.pins().into_iter().try_for_each(|pin| interface.check_port(pin))?;
    let mut unused = Unused::new(interface, &file.pins());
    let is_bit = |it: &Signal| it.direction == Input && it.bits == 1;
    if file.clock.is_none() {
        file.clock =
            unused.take_only(|it| is_bit(it) && spelling::is_clock(&it.name)).map(|it| it.pin);
    }
    if file.reset.is_none() {
        let reset = unused.take_only(|it| is_bit(it) && spelling::reset_level(&it.name).is_some());
        file.reset = reset.map(|it| match spelling::reset_level(&it.name) {
            Some(false) => format!("!{}", it.pin),
            _ => it.pin,
        });
    }
    guess_bus(file, interface, &mut unused);
    let has_bus = file.bus.kind.is_some();
    if !has_bus || !file.recipe.is_empty() {
        guess_handshake(file, &mut unused);
        guess_values(file, op, &mut unused);
    }
    while let Some(pin) = unused.take(Input, false, names::ENABLE) {
        file.inputs.insert(pin, Scalar::Integer(1));
    }
    if has_bus || named(&file.handshake.start).is_some() {
        while let Some(pin) = unused.take(Input, false, names::QUIET) {
            file.inputs.insert(pin, Scalar::Integer(0));
        }
    }
    if file.errors.is_none() {
        let errors = unused.0.extract_if(.., |it| {
            it.direction == Output && it.bits > 0 && spelling::error_level(&it.name).is_some()
        });
        let pin = |it: Signal| match spelling::error_level(&it.name) {
            Some(false) if it.bits == 1 => format!("!{}", it.pin),
            _ => it.pin,
        };
        file.errors = Some(Vec::from_iter(errors.map(pin))).filter(|it| !it.is_empty());
    }
    let open = Scalar::Text(OPEN.to_owned());
    let of = |direction| unused.0.iter().filter(move |signal| signal.direction == direction);
    file.inputs.extend(of(Input).map(|signal| (signal.pin.clone(), open.clone())));
    let inputs = file.inputs.iter().filter(|(_, value)| **value == open);
    let Handshake { done, latency, .. } = &file.handshake;
    let is_unsettled = !has_bus && file.recipe.is_empty() && done.is_none() && latency.is_none();
    Ok(Leftovers {
        inputs: inputs.map(|(pin, _)| pin.clone()).collect(),
        outputs: of(Output).map(|signal| signal.pin.clone()).collect(),
        may_signal: is_unsettled
            && file.clock.is_some()
            && of(Output).any(|signal| signal.bits == 1),
    })
}

fn guess_bus(file: &mut CoreFile, interface: &Interface, unused: &mut Unused) {
    let is_needed = file.recipe.iter().any(|step| step.action.uses_bus());
    let (bus, is_bare) = (&mut file.bus, file.recipe.is_empty() && file.memory.is_empty());
    let has = |names: &str| {
        let is_one = |key: &String| names.split(' ').any(|name| name == key);
        unused.0.iter().any(|it| it.direction == Input && keys(&it.name).iter().any(is_one))
    };
    let is_axi = axi::find(interface, bus.prefix.as_deref(), "awvalid").is_some();
    let is_likely = is_bare && (is_axi || has(names::ADDRESS));
    if is_needed || is_likely {
        bus.kind.get_or_insert(if is_axi { BusKind::Axi4Lite } else { BusKind::Plain });
    }
    match bus.kind {
        None => {}
        Some(BusKind::Axi4Lite) => {
            let ports: Vec<_> = axi::ports(interface, bus.prefix.as_deref()).collect();
            unused.0.retain(|signal| !ports.contains(&signal.pin.as_str()));
        }
        Some(BusKind::Plain) => {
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
        }
    }
}

/// The pin of a completed `file` that freezes its core while it is inactive.
pub(crate) fn enable(file: &CoreFile) -> Option<String> {
    let tied = |value, names: &str| {
        let is_listed =
            |pin: &str| keys(pin).iter().any(|key| names.split(' ').any(|name| name == key));
        file.inputs
            .iter()
            .find(|(pin, own)| **own == Scalar::Integer(value) && is_listed(pin))
            .map(|it| it.0)
    };
    match &file.handshake.enable {
        None if !file.recipe.is_empty() => None,
        None => {
            tied(1, names::ENABLE).cloned().or(tied(0, names::STALL).map(|pin| format!("!{pin}")))
        }
        stated => named(stated).map(str::to_owned),
    }
}

/// Whether `pin` is named as the valid of a transfer is.
pub(crate) fn is_valid(pin: &str) -> bool {
    let is_listed = |key: &String| names::VALID.split(' ').any(|name| name == key);
    keys(pin).iter().any(is_listed) || spelling::marked_level(pin, names::VALID_MARKS).is_some()
}

fn guess_handshake(file: &mut CoreFile, unused: &mut Unused) {
    let handshake = &mut file.handshake;
    if !file.recipe.is_empty() {
        let has = |test: fn(&Action) -> bool| file.recipe.iter().any(|step| test(&step.action));
        if has(|it| matches!(it, Action::Send { .. })) {
            unused.fill(&mut handshake.start, Input, names::VALID);
            unused.fill(&mut handshake.in_ready, Output, names::READY);
        }
        if has(|it| matches!(it, Action::Receive { .. })) {
            unused.fill(&mut handshake.done, Output, &[names::VALID, names::DONE].join(" "));
            unused.fill(&mut handshake.out_ready, Input, names::READY);
            unused.fill_marked(&mut handshake.out_last, Output, names::LAST_MARKS);
        }
        return;
    }
    unused.fill(&mut handshake.start, Input, names::START);
    unused.fill_marked(&mut handshake.start, Input, names::START_MARKS);
    unused.fill(&mut handshake.start, Input, names::VALID);
    unused.fill_marked(&mut handshake.start, Input, names::VALID_MARKS);
    unused.fill(&mut handshake.start, Input, names::LOAD);
    unused.fill(&mut handshake.done, Output, names::DONE);
    unused.fill_marked(&mut handshake.done, Output, names::DONE_MARKS);
    unused.fill(&mut handshake.done, Output, names::VALID);
    unused.fill_marked(&mut handshake.done, Output, names::VALID_MARKS);
    unused.fill(&mut handshake.out_ready, Input, names::READY);
    if handshake.latency.is_some() {
        return;
    }
    // Where `ready` or `busy` is all that a core has, it marks the end too.
    unused.fill(&mut handshake.done, Output, names::READY);
    let not_busy = unused.take(Output, false, names::BUSY).map(|pin| format!("!{pin}"));
    if named(&handshake.start).is_some_and(is_valid) {
        unused.fill(&mut handshake.in_ready, Output, names::READY);
    } else if handshake.in_ready.is_none() {
        unused.fill(&mut handshake.idle, Output, names::READY);
    }
    let key = if handshake.done.is_none() { &mut handshake.done } else { &mut handshake.idle };
    *key = key.take().or(not_busy.filter(|_| handshake.in_ready.is_none()));
    if handshake.done.is_some() {
        unused.fill(&mut handshake.start, Input, names::ENABLE);
    }
}

fn guess_values(file: &mut CoreFile, op: Op, unused: &mut Unused) {
    let moved = file.values();
    let is_moved = |field: Field| moved.iter().any(|name| name.parse() == Ok(field));
    let operation = describe(op);
    let is_wide = |field| operation.kind(field) != Kind::Flag;
    for (field, names) in operation.input_ports().into_iter().filter(|it| !is_moved(it.0)) {
        let pin = unused.take(Input, is_wide(field), &names);
        file.inputs.extend(pin.map(|pin| (pin, Scalar::Text(field.to_string()))));
    }

    let gives =
        |name: &String| name.parse().is_ok_and(|it| operation.spec(it).role == Role::Output);
    if !file.outputs.is_empty() || moved.iter().any(gives) {
        return;
    }
    let has_one_number = operation.answers().filter(|&it| is_wide(it)).count() == 1;
    for (field, names) in operation.output_ports() {
        let mut pin = unused.take(Output, is_wide(field), &names);
        if pin.is_none() && has_one_number && is_wide(field) {
            pin = unused.take_only(|it| it.direction == Output && it.bits > 1).map(|it| it.pin);
        }
        file.outputs.extend(pin.map(|pin| (pin, field)));
    }
}
