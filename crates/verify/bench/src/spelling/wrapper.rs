//! Between a bench's flat vectors and the core's ports, whatever their types.

use num_bigint::BigUint;
use serde::Serialize;

use super::statements::Speller;
use crate::interface::{Direction, Link, Pin, Port};
use crate::program::{Bits, HALF_PERIOD};
use crate::shape::Part;
use crate::{Instance, Interface, Language, Shape};

#[derive(Default, Serialize)]
pub(super) struct Wrapper {
    signals: Vec<Signal>,
    /// In Verilog, the instances beside the core. In VHDL, the signals that have a port's own type.
    declarations: Vec<String>,
    /// The formal and the actual of each port.
    connections: Vec<[String; 2]>,
    /// The target and the source of each.
    assignments: Vec<[String; 2]>,
    /// Of each clock that has another period than the bench's, half of that in picoseconds.
    halves: Vec<u32>,
}

/// The flat vector of a port.
#[derive(Serialize)]
struct Signal {
    name: String,
    bits: usize,
    /// `register`, `wire`, or `floating` for an output that may be z.
    role: &'static str,
    initial: String,
    /// The parts of it that hold operands from time 0: the pin, its lowest bit, and a register's bits.
    idle: Vec<(String, usize, String)>,
}

/// The name of the flat vector of `port`, without its `core_`.
pub(super) fn flat_name(port: &str) -> String {
    port.replace('.', "__")
}

impl Instance {
    /// The Verilog instances of the other tops and of these `links`, each with its parameters.
    pub fn companions(&self, links: &[Link]) -> Vec<String> {
        let of_link = |Link { port, kind, .. }: &Link| {
            format!("{kind} {}link_{port} ();", self.overrides(Some(port)))
        };
        self.other_tops
            .iter()
            .map(|top| format!("{top} {top} ();"))
            .chain(links.iter().map(of_link))
            .collect()
    }

    /// The Verilog list that sets the parameters of the top, or of its `link`. It ends in a space, or is empty.
    pub fn overrides(&self, link: Option<&str>) -> String {
        let own = self.parameters.iter().filter_map(|(name, value)| {
            let (owner, name) =
                name.split_once('.').map_or((None, &**name), |(owner, name)| (Some(owner), name));
            (owner == link).then(|| format!(".{name}({})", value.spelled(self.language)))
        });
        Some(Vec::from_iter(own).join(", "))
            .filter(|it| !it.is_empty())
            .map_or(String::new(), |it| format!("#({it}) "))
    }
}

impl Wrapper {
    pub(super) fn new(interface: &Interface, core: &Instance, speller: &Speller<'_>) -> Self {
        let (program, mut it) = (
            speller.program,
            Self { declarations: core.companions(&interface.links), ..Self::default() },
        );
        it.connections.extend(
            interface.links.iter().map(|it| [it.port.clone(), format!("link_{}", it.port)]),
        );
        for port in &interface.ports {
            let clock = program.clocks.iter().find(|(pin, _)| pin.port == port.name);
            let clock = clock.map(|&(_, half)| it.clock(half, speller));
            if port.direction == Direction::Both || port.shape.bits() == 0 {
                it.connections.extend(
                    (!port.name.contains('.'))
                        .then(|| [port.name.clone(), speller.pick("", "open").into()]),
                );
                continue;
            } else if clock.is_none() {
                it.declare(&port.name, port.shape.bits(), role(port, speller), speller);
            }
            match speller.language {
                Language::Verilog => it.connect_verilog(port, clock, speller),
                Language::Vhdl => it.connect_vhdl(port, clock, speller),
            }
        }
        program.spares.iter().for_each(|pin| it.declare(&pin.port, pin.bits, "register", speller));
        let wire = |(pin, value): &(Pin, Bits)| [speller.pin(pin), speller.bits(value, pin.bits)];
        it.assignments.extend(program.wires.iter().map(wire));
        it
    }

    fn clock(&mut self, half: u32, speller: &Speller<'_>) -> String {
        if half == HALF_PERIOD {
            return "clk".to_owned();
        }
        self.halves.push(half);
        speller.element("other_clocks", &(self.halves.len() - 1).to_string())
    }

    fn declare(&mut self, port: &str, bits: usize, role: &'static str, speller: &Speller<'_>) {
        let program = speller.program;
        let idle = program.idle.iter().filter(|(pin, _)| pin.port == port).map(|(pin, words)| {
            (speller.pin(pin), pin.low, speller.slice(&words.register, &words.low(0), words.bits))
        });
        let initial = speller.number(program.initial.get(port).unwrap_or(&BigUint::ZERO), bits);
        self.signals.push(Signal {
            name: flat_name(port),
            bits,
            role,
            initial,
            idle: idle.collect(),
        });
    }

    /// What is no vector is reached part by part through the hierarchy, so that its type need not be named.
    fn connect_verilog(&mut self, port: &Port, clock: Option<String>, speller: &Speller<'_>) {
        let (name, is_member) = (&port.name, port.name.contains('.'));
        let whole = clock.unwrap_or(format!(
            "{}_{}",
            if port.may_float { "pin" } else { "core" },
            flat_name(name)
        ));
        if port.shape.is_whole() && !is_member {
            return self.connections.push([name.clone(), whole]);
        }
        self.connections.extend((!is_member).then(|| [name.clone(), String::new()]));
        for Part { path, low, shape } in port.shape.parts(&|it| it.shape.is_whole()) {
            let flat = match shape.bits() {
                0 => continue,
                bits if bits == port.shape.bits() => whole.clone(),
                bits => speller.slice(&whole, &low.into(), bits),
            };
            let own = format!("{}{name}{path}", if is_member { "link_" } else { "core." });
            self.assignments.push(if port.direction == Direction::Input {
                [own, flat]
            } else {
                [flat, own]
            });
        }
    }

    fn connect_vhdl(&mut self, port: &Port, clock: Option<String>, speller: &Speller<'_>) {
        let (name, flat, is_input) =
            (&port.name, format!("core_{}", port.name), port.direction == Direction::Input);
        let direct = match (&port.shape, &clock) {
            (Shape::Vector { mark: None, .. }, _) => {
                Some([name.clone(), clock.clone().unwrap_or(format!("{flat}(0)"))])
            }
            (Shape::Vector { mark: Some(mark), .. }, None) if is_input => {
                Some([name.clone(), format!("{mark}({flat})")])
            }
            (Shape::Vector { .. }, None) => Some([format!("unsigned({name})"), flat.clone()]),
            _ => None,
        };
        let Some(subtype) = port.subtype.as_ref().filter(|_| direct.is_none()) else {
            return self.connections.extend(direct);
        };
        self.declarations.push(format!("signal link_{name} : {subtype};"));
        self.connections.push([name.clone(), format!("link_{name}")]);
        for Part { path, low, shape } in
            port.shape.parts(&|_| false).into_iter().filter(|it| it.shape.bits() > 0)
        {
            let (own, bits) =
                (format!("link_{name}{}", path.replace('[', "(").replace(']', ")")), shape.bits());
            let slice = clock.as_ref().map_or(speller.slice(&flat, &low.into(), bits), |it| {
                format!("unsigned'(0 => {it})")
            });
            let [inward, outward] = conversions(shape, &slice, &own);
            self.assignments.push(match shape {
                Shape::Vector { mark: None, .. } if is_input => [own, format!("{flat}({low})")],
                Shape::Vector { mark: None, .. } => [format!("{flat}({low})"), own],
                _ if is_input => [own, inward],
                _ => [slice, outward],
            });
        }
    }
}

fn role(port: &Port, speller: &Speller<'_>) -> &'static str {
    match port.direction {
        Direction::Input if speller.program.wires.iter().all(|(pin, _)| pin.port != port.name) => {
            "register"
        }
        _ if port.may_float => "floating",
        _ => "wire",
    }
}

/// The VHDL that turns the bits `flat` into a value of `shape`, and that turns the value `own` into bits.
/// A number outside the type's range is taken to its nearer end.
fn conversions(shape: &Shape, flat: &str, own: &str) -> [String; 2] {
    let bits = shape.bits();
    let within = |kind, least: i64, most: i64| {
        format!("within(to_integer({kind}(to_01({flat}))), {least}, {most})")
    };
    match *shape {
        Shape::Enumeration { count, ref mark } => [
            format!("{mark}'val({})", within("unsigned", 0, count as i64 - 1)),
            format!("to_unsigned({mark}'pos({own}), {bits})"),
        ],
        Shape::Integer { least: least @ 0.., most } => {
            [within("unsigned", least.into(), most.into()), format!("to_unsigned({own}, {bits})")]
        }
        Shape::Integer { least, most } => [
            within("signed", least.into(), most.into()),
            format!("unsigned(to_signed({own}, {bits}))"),
        ],
        Shape::Vector { mark: Some(ref mark), .. } => {
            [format!("{mark}({flat})"), format!("unsigned({own})")]
        }
        _ => [flat, own].map(str::to_owned),
    }
}
