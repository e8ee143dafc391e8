//! What a core file leaves out, from the usual names of ports.

mod bus;
mod control;
mod memories;
mod names;
mod sizes;
mod spelling;
mod unused;

use cryptosim_ops::scheme::VALID;
use cryptosim_ops::{Field, Kind, Op, Operation, Role, describe};

pub(crate) use self::control::{enable, is_valid};
pub use self::sizes::{Sizing, sizing};
pub(crate) use self::spelling::{own_name, plain};
use self::unused::{Signal, Unused};
use crate::Result;
use crate::core_file::{CoreFile, Handshake, OPEN, Scalar, named};
use crate::interface::Direction::{Input, Output};
use crate::interface::Interface;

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
    let (operation, mut unused) = (describe(op), Unused::new(interface, &file.pins())?);
    control::guess_clocks_and_resets(file, &mut unused);
    bus::guess_bus(file, interface, &mut unused);
    let has_bus = file.bus.kind.is_some();
    if !has_bus
        && file.recipe.is_empty()
        && file.memory.is_empty()
        && !gives_answer(file, operation)
    {
        file.memory = memories::guess_memories(operation, &mut unused);
    }
    if !has_bus || !file.recipe.is_empty() {
        let verdict = take_verdict(file, operation, &mut unused);
        control::guess_handshake(file, &mut unused);
        guess_values(file, operation, verdict, &mut unused);
    }
    guess_ties(file, has_bus, &mut unused);
    if file.errors.is_none() {
        let level = |it: &Signal| spelling::error_level(it.name());
        let errors =
            unused.take_all(|it| it.direction == Output && it.pin.bits > 0 && level(it).is_some());
        let errors = errors.iter().map(|it| it.level(level(it) == Some(true) || it.pin.bits > 1));
        file.errors = Some(Vec::from_iter(errors)).filter(|it| !it.is_empty());
    }
    let open = unused.take_all(|it| it.direction == Input && it.pin.bits > 0);
    file.inputs.extend(open.into_iter().map(|it| (it.pin.name, Scalar::Text(OPEN.to_owned()))));
    match_patterns(file);

    let Handshake { done, latency, .. } = &file.handshake;
    let is_unsettled = !has_bus && file.recipe.is_empty() && done.is_none() && latency.is_none();
    let outputs = unused.take_all(|it| it.direction == Output);
    Ok(Leftovers {
        inputs: file.open_inputs().cloned().collect(),
        may_signal: is_unsettled
            && file.clock.is_some()
            && outputs.iter().any(|it| it.is_bit(Output)),
        outputs: outputs.into_iter().map(|it| it.pin.name).collect(),
    })
}

/// The inputs that have the same value for every vector, or random bits.
fn guess_ties(file: &mut CoreFile, has_bus: bool, unused: &mut Unused) {
    // Where nothing else starts a core, a `clear` may.
    let is_started = has_bus || named(&file.handshake.start).is_some();
    let text = |it: &str| Scalar::Text(it.to_owned());
    for (names, value, may_be_wide) in [
        (names::ENABLE, Scalar::Integer(1), false),
        (names::QUIET, Scalar::Integer(0), false),
        (if is_started { names::CLEAR } else { "" }, Scalar::Integer(0), false),
        (names::STREAM_BYTES, text("ones"), true),
        (names::STREAM_ROUTE, Scalar::Integer(0), true),
    ] {
        let has_shape = |it: &Signal| it.direction == Input && (it.pin.bits == 1 || may_be_wide);
        let tied = unused.take_all(|it| has_shape(it) && spelling::is_listed(&it.pin.name, names));
        file.inputs.extend(tied.into_iter().map(|it| (it.pin.name, value.clone())));
    }
    let masks = unused
        .take_all(|it| it.direction == Input && it.pin.bits > 1 && spelling::is_random(it.name()));
    file.inputs.extend(masks.into_iter().map(|it| (it.pin.name, text("random"))));
}

/// Gives each open input the value of the longest pattern that it fits.
fn match_patterns(file: &mut CoreFile) {
    for pin in Vec::from_iter(file.open_inputs().cloned()) {
        let fitting =
            file.inputs.iter().filter(|(key, _)| key.contains('*') && spelling::fits(&pin, key));
        if let Some(value) = fitting.max_by_key(|(key, _)| key.len()).map(|it| it.1.clone()) {
            file.inputs.remove(&pin);
            file.matched.insert(pin, value);
        }
    }
}

fn gives_answer(file: &CoreFile, operation: &Operation) -> bool {
    let gives =
        |name: &String| name.parse().is_ok_and(|it| operation.spec(it).role == Role::Output);
    !file.outputs.is_empty() || file.values().iter().any(gives)
}

/// Beside a `done`, an output that is called just `valid` is a verdict.
fn take_verdict(file: &CoreFile, operation: &Operation, unused: &mut Unused) -> Option<String> {
    let is_named =
        |it: &Signal, names| it.is_bit(Output) && spelling::is_listed(&it.pin.name, names);
    let has_done = named(&file.handshake.done).is_some()
        || unused.0.iter().any(|it| is_named(it, names::DONE) || is_named(it, names::BUSY));
    let is_wanted = operation.can_refuse() && has_done && !gives_answer(file, operation);
    unused.take_only(|it| is_wanted && is_named(it, "valid")).map(|it| it.pin.name)
}

fn guess_values(
    file: &mut CoreFile,
    operation: &Operation,
    mut verdict: Option<String>,
    unused: &mut Unused,
) {
    let moved = file.values();
    let is_moved = |field: Field| moved.iter().any(|name| name.parse() == Ok(field));
    let is_wide = |field| operation.kind(field) != Kind::Flag;
    for (field, names) in operation.input_ports().into_iter().filter(|it| !is_moved(it.0)) {
        let pin = unused.take(Input, is_wide(field), &names);
        file.inputs.extend(pin.map(|pin| (pin, Scalar::Text(field.to_string()))));
    }
    if gives_answer(file, operation) {
        return;
    }
    let is_number = |it: &Signal| it.direction == Output && it.pin.bits > 1;
    let numbers = Vec::from_iter(
        operation.answers().filter(|&it| is_wide(it) && !operation.spec(it).is_dispensable),
    );
    for (field, names) in operation.output_ports() {
        let mut pin = verdict
            .take_if(|_| field == VALID)
            .or_else(|| unused.take(Output, is_wide(field), &names));
        if pin.is_none() && numbers == [field] {
            pin = unused.take_only(is_number).map(|it| it.pin.name);
        }
        file.outputs.extend(pin.map(|pin| (pin, field)));
    }
    // An error says that the operands are refused.
    if operation.can_refuse()
        && file.errors.is_none()
        && file.outputs.values().all(|it| *it != VALID)
    {
        let level = |it: &Signal| spelling::error_level(it.name());
        let error = unused.take_only(|it| it.is_bit(Output) && level(it).is_some());
        file.outputs.extend(error.map(|it| (it.level(level(&it) != Some(true)), VALID)));
    }
    // A part of the answer will do only if the core has no output that may be the rest.
    let is_part = numbers.iter().any(|field| file.outputs.values().all(|it| it != field));
    if is_part && unused.0.iter().any(is_number) {
        file.outputs.clear();
    }
}
