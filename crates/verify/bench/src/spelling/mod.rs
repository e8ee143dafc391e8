//! A bench's source. The templates declare, connect, and read files; all else is the program.

mod statements;

use std::collections::{BTreeMap, BTreeSet};

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, context};
use num_bigint::BigUint;
use serde::Serialize;

use self::statements::Speller;
use crate::interface::{Direction, Port};
use crate::machines::variables::{FALLING, PEEKS};
use crate::program::{Bits, Register};
use crate::{Bench, EXPECTED_FILE, Knob, Language, Literal, NAME, Pace, VECTORS_FILE};

/// The core as its bench instantiates it.
#[derive(Clone, Debug)]
pub struct Instance {
    /// Its module or entity.
    pub top: String,
    /// That of its sources, and so of the bench.
    pub language: Language,
    /// The parameters or generics that are set.
    pub parameters: BTreeMap<String, Literal>,
}

#[derive(Serialize)]
struct PortView<'a> {
    name: &'a str,
    bits: usize,
    /// `clock`, `open`, `register`, `wire`, `output`, or `floating` for an output that may be z.
    role: &'static str,
    initial: String,
    /// The parts of it that hold operands from time 0: the pin, its lowest bit, and a register's bits.
    idle: Vec<(String, usize, String)>,
    type_mark: Option<&'a str>,
}

impl Bench {
    /// Whether `source` is that of a bench of ours.
    pub fn is_generated(source: &str) -> bool {
        source.lines().next().is_some_and(|line| line.contains("written by `cryptosim test`"))
    }

    /// Its source, which keeps to `pace` unless a run says otherwise.
    pub fn source(&self, core: &Instance, pace: &Pace) -> String {
        let (program, language) = (&self.program, core.language);
        let (variables, columns) =
            (BTreeSet::from([PEEKS.0, FALLING.0]).into(), Default::default());
        let speller = Speller { language, program, variables, columns };
        let settings = self.settings(pace, None);
        let registers = |registers: &[Register]| {
            let view = |it: &Register| {
                context! { name => it.name.clone(), bits => it.bits, pieces => speller.pieces(it) }
            };
            Vec::from_iter(registers.iter().map(view))
        };
        let machines = Vec::from_iter(
            program.machines.iter().map(|it| (it.purpose, speller.lines(&it.statements))),
        );
        let mut variables = speller.variables.take();
        variables.retain(|name| settings.iter().all(|it| it.name != *name));
        let wires = program.wires.iter().map(|(pin, cell)| {
            [&Bits::Pin(pin.clone()), cell].map(|side| speller.bits(side, pin.bits))
        });
        let parameters = core.parameters.iter().map(|(name, it)| (name, it.spelled(language)));
        let ports = self.interface.ports.iter().map(|port| self.view(port, &speller));
        let context = context! {
            name => NAME,
            top => core.top.clone(),
            files => Serde([VECTORS_FILE, EXPECTED_FILE]),
            packages => Serde(&self.interface.packages),
            parameters => Serde(Vec::from_iter(parameters)),
            settings => Serde(settings),
            ports => Serde(Vec::from_iter(ports)),
            operands => registers(&program.operands),
            found => registers(&program.found),
            held => registers(&program.held),
            knobs => Serde(Vec::from_iter(Knob::all().map(|it| it.to_string()))),
            expected => registers(&program.expected),
            watched => Serde(Vec::from_iter(program.watched.iter().map(ToString::to_string))),
            memories => Serde(&program.memories),
            wires => Serde(Vec::from_iter(wires)),
            variables => Serde(variables),
            columns => Serde(speller.columns.take()),
            queue_depth => program.queue_depth,
            machines => Serde(machines),
        };
        let template = match language {
            Language::Verilog => include_str!("bench.v.j2"),
            Language::Vhdl => include_str!("bench.vhd.j2"),
        };
        render(template, context).expect("the template fits its context")
    }

    fn view<'a>(&self, port: &'a Port, speller: &Speller<'_>) -> PortView<'a> {
        let (program, Port { name, bits, .. }) = (&self.program, port);
        let role = match port.direction {
            _ if *bits == 0 => "open",
            Direction::Both => "open",
            Direction::Output if port.may_float => "floating",
            Direction::Output => "output",
            Direction::Input if program.clock.as_ref().is_some_and(|it| it.port == *name) => {
                "clock"
            }
            Direction::Input if program.wires.iter().any(|(it, _)| it.port == *name) => "wire",
            Direction::Input => "register",
        };
        let idle = program.idle.iter().filter(|(pin, _)| pin.port == *name).map(|(pin, words)| {
            (speller.pin(pin), pin.low, speller.slice(&words.register, &words.low(0), words.bits))
        });
        let initial = speller.number(program.initial.get(name).unwrap_or(&BigUint::ZERO), *bits);
        let type_mark = port.type_mark.as_deref();
        PortView { name, bits: *bits, role, initial, idle: idle.collect(), type_mark }
    }
}

fn render(template: &str, context: minijinja::Value) -> Result<String, minijinja::Error> {
    let (mut environment, mut syntax) = (Environment::new(), SyntaxConfig::builder());
    syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
    environment.set_syntax(syntax.build()?);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.render_str(template, context)
}
