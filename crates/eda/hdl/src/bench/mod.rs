//! A bench's source, and the lines of the files that it reads.

mod spelling;

use std::collections::BTreeSet;

use cryptosim_ops::{Field, WordOrder};
use cryptosim_reference::montgomery::ones;
use cryptosim_text::refuse;
use cryptosim_vectors::Vector;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, context};
use num_bigint::BigUint;
use serde::Serialize;

use self::spelling::Speller;
use crate::error::Result;
use crate::interface::{Direction, Port};
use crate::sources::Language;
use crate::wiring::program::{Statement, Term};
use crate::{Compiler, Pace, Wiring};

/// The bench's module or entity.
pub(crate) const NAME: &str = "cryptosim_bench";

/// What a bench puts before each of its reports.
pub(crate) const MARK: &str = "cryptosim: ";

/// Where a bench that runs on its own reads its operands.
pub const VECTORS_FILE: &str = "vectors.txt";
/// Where it reads the answers.
pub const EXPECTED_FILE: &str = "expected.txt";

/// Verilator reads and prints at most 8,192 bits at once.
const PIECE_BITS: usize = 4096;

/// A core with its wiring.
pub struct Bench<'a> {
    pub(crate) compiler: Compiler<'a>,
    pub(crate) wiring: Wiring,
    /// K.
    bits: usize,
}

/// A number that the bench reads or prints.
#[derive(Serialize)]
struct Register {
    name: String,
    /// Whole hexadecimal digits.
    bits: usize,
    /// What a Verilog bench names in place of it, from the top down.
    pieces: Vec<String>,
}

#[derive(Serialize)]
struct PortView {
    name: String,
    bits: usize,
    /// `clock`, `open`, `register`, `wire`, `output`, or `floating` for an output that may be z.
    role: &'static str,
    initial: String,
    /// The parts of it that hold the idle vector from time 0.
    idle: Vec<Idle>,
    type_mark: Option<String>,
}

#[derive(Serialize)]
struct Idle {
    pin: String,
    low: usize,
    /// Bits of a register.
    value: String,
}

/// The lowest bit and the width of each piece of a register, from the top down.
fn pieces(bits: usize) -> impl ExactSizeIterator<Item = (usize, usize)> {
    let lows = (0..bits.div_ceil(PIECE_BITS)).rev().map(|piece| piece * PIECE_BITS);
    lows.map(move |low| (low, PIECE_BITS.min(bits - low)))
}

impl Register {
    fn new(name: String, bits: usize) -> Self {
        let bits = bits.next_multiple_of(4);
        let slice = |(low, width): (usize, usize)| format!("{name}[{}:{low}]", low + width - 1);
        let pieces =
            if bits <= PIECE_BITS { vec![name.clone()] } else { pieces(bits).map(slice).collect() };
        Self { name, bits, pieces }
    }
}

impl<'a> Bench<'a> {
    /// For moduli of up to `bits` bits.
    pub fn new(compiler: Compiler<'a>, wiring: Wiring, bits: usize) -> Self {
        Self { compiler, wiring, bits }
    }

    /// What accepted the sources.
    pub fn compiler(&self) -> &Compiler<'a> {
        &self.compiler
    }

    /// How the core is driven.
    pub fn wiring(&self) -> &Wiring {
        &self.wiring
    }

    /// Whether `source` is that of a bench of ours.
    pub fn is_generated(source: &str) -> bool {
        source.lines().next().is_some_and(|line| line.contains("written by `cryptosim test`"))
    }

    /// The name that suits its source.
    pub fn file_name(&self) -> String {
        format!(
            "{NAME}.{}",
            if self.compiler.sources.language == Language::Vhdl { "vhd" } else { "v" }
        )
    }

    /// A wrong answer may be shorter than the right one, which has up to two bits more than K.
    fn expected_bits(&self, field: Field, given: usize) -> usize {
        if field.is_flag() { given } else { given.max(self.bits + 2) }
    }

    /// Its source, which keeps to `pace` unless a run says otherwise.
    pub fn source(&self, pace: &Pace) -> String {
        let (sources, program) = (&self.compiler.sources, &self.wiring.program);
        let speller = Speller { language: sources.language, program };
        let mut variables = BTreeSet::from(["clocks", "cycles", "step"]);
        variables.extend(program.statements().into_iter().filter_map(
            |statement| match statement {
                Statement::Let(variable, _) => Some(*variable),
                _ => None,
            },
        ));
        let states = program.states.iter().map(|it| (&it.purpose, speller.lines(&it.statements)));
        let wires = program.wires.iter().map(|(pin, cell)| {
            [&Term::Pin(pin.clone()), cell].map(|term| speller.term(term, pin.bits))
        });
        let inputs = program.taken.iter().map(|(it, &bits)| Register::new(it.to_string(), bits));
        let found =
            program.given.iter().map(|(it, &bits)| Register::new(format!("found_{it}"), bits));
        let expected = program.given.iter().map(|(&field, &bits)| {
            Register::new(format!("expected_{field}"), self.expected_bits(field, bits))
        });
        let parameters =
            sources.parameters.iter().map(|(name, it)| (name, it.spelled(sources.language)));
        let context = context! {
            name => NAME,
            top => sources.top.clone(),
            files => Serde([VECTORS_FILE, EXPECTED_FILE]),
            packages => Serde(&self.compiler.interface.packages),
            parameters => Serde(parameters.collect::<Vec<_>>()),
            settings => Serde(pace.settings(self.wiring.style, None)),
            ports => Serde(self.ports(&speller)),
            inputs => Serde(inputs.collect::<Vec<_>>()),
            found => Serde(found.collect::<Vec<_>>()),
            expected => Serde(expected.collect::<Vec<_>>()),
            has_flag => program.given.contains_key(&Field::ResultInfinity),
            watched => Serde(program.watched.iter().map(ToString::to_string).collect::<Vec<_>>()),
            can_hang => self.wiring.can_hang(),
            memories => Serde(program.memories.iter().map(|it| (it.bits, it.depth)).collect::<Vec<_>>()),
            wires => Serde(wires.collect::<Vec<_>>()),
            always => Serde(speller.lines(&program.always)),
            variables => Serde(variables),
            states => Serde(states.collect::<Vec<_>>()),
        };
        let template = match sources.language {
            Language::Verilog => include_str!("bench.v.j2"),
            Language::Vhdl => include_str!("bench.vhd.j2"),
        };
        render(template, context).expect("the template fits its context")
    }

    fn ports(&self, speller: &Speller<'_>) -> Vec<PortView> {
        let program = &self.wiring.program;
        let ports = self.compiler.interface.ports.iter().map(|port| {
            let role = match port.direction {
                _ if port.bits == 0 => "open",
                Direction::Both => "open",
                Direction::Output if port.may_float => "floating",
                Direction::Output => "output",
                Direction::Input
                    if program.clock.as_ref().is_some_and(|it| it.port == port.name) =>
                {
                    "clock"
                }
                Direction::Input if program.wires.iter().any(|(it, _)| it.port == port.name) => {
                    "wire"
                }
                Direction::Input => "register",
            };
            let initial = program.initial.get(&port.name).unwrap_or(&BigUint::ZERO);
            let (name, type_mark) = (port.name.clone(), port.type_mark.clone());
            PortView {
                name,
                bits: port.bits,
                role,
                initial: speller.number(initial, port.bits),
                idle: self.idle(speller, port),
                type_mark,
            }
        });
        ports.collect()
    }

    fn idle(&self, speller: &Speller<'_>, port: &Port) -> Vec<Idle> {
        let pins =
            self.wiring.program.data_pins().into_iter().filter(|(pin, _)| pin.port == port.name);
        let idle = pins.map(|(pin, words)| {
            let first = if words.order == WordOrder::MswFirst { words.count - 1 } else { 0 };
            let value = speller.slice(&words.register, first * words.bits, words.bits);
            Idle { pin: speller.pin(pin), low: pin.low, value }
        });
        idle.collect()
    }

    /// What the core is given for `field`, in at most `bits` if it has a choice.
    pub(crate) fn input(&self, vector: &Vector, field: Field, bits: usize) -> Result<BigUint> {
        let given = cryptosim_ops::on_pin(field, &vector.values, self.bits, bits);
        given.map_or_else(|| value(vector, field).cloned(), Ok)
    }

    fn line(&self, values: impl Iterator<Item = Result<(BigUint, usize)>>) -> Result<String> {
        let mut words = Vec::new();
        for value in values {
            let (value, bits) = value.map(|(value, bits)| (value, bits.next_multiple_of(4)))?;
            let parts: Vec<_> = match self.compiler.sources.language {
                Language::Verilog => pieces(bits).collect(),
                Language::Vhdl => vec![(0, bits)],
            };
            let digits = |(low, bits): (usize, usize)| {
                format!("{:01$x}", (&value >> low) & ones(bits), bits / 4)
            };
            words.extend(parts.into_iter().map(digits));
        }
        Ok(words.join(" ") + "\n")
    }

    /// The line of `vector` in the file of operands.
    pub fn operands_line(&self, vector: &Vector) -> Result<String> {
        let taken = self.wiring.program.taken.iter();
        self.line(taken.map(|(&quantity, &bits)| Ok((self.input(vector, quantity, bits)?, bits))))
    }

    /// Its line in the file of answers.
    pub fn expected_line(&self, vector: &Vector) -> Result<String> {
        let given = self.wiring.program.given.iter();
        self.line(
            given
                .map(|(&it, &bits)| Ok((value(vector, it)?.clone(), self.expected_bits(it, bits)))),
        )
    }
}

fn value(vector: &Vector, field: Field) -> Result<&BigUint> {
    let missing =
        || refuse!(Missing, "core", "these vectors have no {field}; check ‹op›, or the core file");
    Ok(vector.values.get(&field).ok_or_else(missing)?)
}

fn render(template: &str, context: minijinja::Value) -> Result<String, minijinja::Error> {
    let (mut environment, mut syntax) = (Environment::new(), SyntaxConfig::builder());
    syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
    environment.set_syntax(syntax.build()?);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.render_str(template, context)
}
