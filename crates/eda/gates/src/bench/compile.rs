//! A bench's program as closures, with every name looked up once. Each is given the lanes that reach it,
//! of which there is at least one.

use std::collections::HashMap;
use std::sync::Arc;

use cryptosim_bench::program::{
    self, Bits, Condition, File, Piece, Pin, Program, Statement, Variable,
};
use cryptosim_bench::{Setting, shell_port};

use super::{Change, Integer, Line, State, blend};
use crate::lanes::number;
use crate::netlist::{Net, Netlist};
use crate::store::Store;
use crate::{Circuit, Lanes};

type Code<T> = Box<dyn Fn(&mut State<'_>, Lanes) -> T + Send + Sync>;

fn code<T>(closure: impl Fn(&mut State<'_>, Lanes) -> T + Send + Sync + 'static) -> Code<T> {
    Box::new(closure)
}

/// A program that is ready to run around a netlist.
pub(crate) struct Machines {
    /// What happens at time 0.
    start: Code<()>,
    pub(crate) turn: Code<()>,
    /// What sets the inputs that follow outputs without a clock, if there are any.
    pub(crate) wires: Option<Code<()>>,
    variables: HashMap<&'static str, usize>,
    /// The widths of the registers. The operands come first, and then their idle copies.
    widths: Vec<usize>,
    memories: Vec<Store>,
}

struct Compiler<'a> {
    program: &'a Program,
    netlist: &'a Netlist,
    variables: HashMap<&'static str, usize>,
    registers: Vec<(String, usize)>,
}

impl Machines {
    pub(crate) fn new(program: &Program, netlist: &Netlist, settings: &[Setting]) -> Self {
        let idle = program.operands.iter().map(|it| (format!("idle_{}", it.name), it.bits));
        let others = program.found.iter().chain(&program.expected).chain(&program.held);
        let own = |it: &program::Register| (it.name.clone(), it.bits);
        let registers =
            program.operands.iter().map(own).chain(idle).chain(others.map(own)).collect();
        let shared = [program::RUNNING, program::BEGAN, program::PEEKS, program::FALLING];
        let mut it = Compiler {
            program,
            netlist,
            variables: shared.iter().map(|it| it.0).zip(0..).collect(),
            registers,
        };

        let settings = settings.iter().map(|it| {
            Statement::Let(Variable(it.name).into(), program::Integer::Constant(it.value))
        });
        let initial = program.initial.iter().map(|(port, value)| {
            let nets = netlist.port(port);
            let planes =
                Vec::from_iter((0..nets.len()).map(|bit| Lanes::splat(value.bit(bit as u64))));
            let nets = Arc::<[Net]>::from(nets);
            code(move |state, lanes| {
                state.pending.push(Change::Pin(nets.clone(), planes.clone(), lanes))
            })
        });
        let idle = program.idle.iter().map(|(pin, words)| {
            let word = Bits::Slice {
                register: words.register.clone(),
                low: words.low(0),
                bits: words.bits,
            };
            Statement::Assign(Bits::Pin(pin.clone()), word)
        });
        let start =
            Vec::from_iter(initial.chain([it.block(&Vec::from_iter(settings.chain(idle)))]));
        let wires = program
            .wires
            .iter()
            .map(|(pin, value)| Statement::Assign(Bits::Pin(pin.clone()), value.clone()));
        let turn =
            Vec::from_iter(program.machines.iter().map(|machine| it.block(&machine.statements)));
        Self {
            start: sequence(start),
            turn: sequence(turn),
            wires: (!program.wires.is_empty()).then(|| it.block(&Vec::from_iter(wires))),
            variables: it.variables,
            widths: it.registers.iter().map(|it| it.1).collect(),
            memories: program.memories.iter().map(|it| Store::new(it.bits, it.depth, 0)).collect(),
        }
    }

    /// The place of one that the program shares.
    pub(crate) fn variable(&self, variable: Variable) -> usize {
        self.variables[variable.0]
    }

    /// The state at time 0, when the inputs hold the `idle` line.
    pub(crate) fn state<'a>(&self, circuit: Circuit<'a>, idle: &Line) -> State<'a> {
        let mut registers = Vec::from_iter(self.widths.iter().map(|&bits| vec![Lanes::NONE; bits]));
        for first in [0, idle.operands.len()] {
            State::deposit(&mut registers[first..], idle, Lanes::ALL);
        }
        let (entries, pending, files, unscanned, said) = Default::default();
        let (integers, lines_read) =
            (vec![Integer::Same(0); self.variables.len()], Integer::Same(0));
        let (live, memories) = (circuit.live, self.memories.clone());
        let mut state = State {
            circuit,
            integers,
            entries,
            registers,
            memories,
            pending,
            files,
            lines_read,
            unscanned,
            said,
        };
        (self.start)(&mut state, live);
        state.apply();
        state
    }
}

impl Netlist {
    /// The nets of the core's port of this `name`.
    pub(crate) fn port(&self, name: &str) -> &[Net] {
        let port = self.ports.iter().find(|it| it.name == shell_port(name));
        &port.expect("the shell has every port that the bench uses").nets
    }

    pub(crate) fn pin(&self, pin: &Pin) -> Arc<[Net]> {
        self.port(&pin.port)[pin.low..][..pin.bits].into()
    }
}

fn sequence(steps: Vec<Code<()>>) -> Code<()> {
    code(move |state, lanes| steps.iter().for_each(|step| step(state, lanes)))
}

/// Runs `block` unless no lane is left for it.
fn run(block: &Code<()>, state: &mut State<'_>, lanes: Lanes) {
    if lanes.any() {
        block(state, lanes);
    }
}

impl Compiler<'_> {
    fn variable(&mut self, Variable(name): Variable) -> usize {
        let next = self.variables.len();
        *self.variables.entry(name).or_insert(next)
    }

    fn register(&self, name: &str) -> usize {
        self.registers.iter().position(|it| it.0 == name).expect("a program lists its registers")
    }

    /// The column of an entry, and its place there.
    fn entry(&mut self, column: Variable, job: &program::Integer) -> (usize, Code<Integer>) {
        (self.variable(column), self.integer(&(job.clone() % self.program.queue_depth)))
    }

    fn integer(&mut self, integer: &program::Integer) -> Code<Integer> {
        match *integer {
            program::Integer::Constant(value) => code(move |_, _| Integer::Same(value as i32)),
            program::Integer::Variable(variable) => {
                let variable = self.variable(variable);
                code(move |state, _| state.integers[variable].clone())
            }
            program::Integer::Pin(ref pin) => {
                let planes = self.bits(&Bits::Pin(pin.clone()), pin.bits);
                code(move |state, lanes| Integer::unsigned(planes(state, lanes), lanes))
            }
            program::Integer::Entry(column, ref job) => {
                let (column, place) = self.entry(column, job);
                code(move |state, all| {
                    let mut value = Integer::Same(0);
                    for (place, lanes) in place(state, all).values(all) {
                        value.assign(
                            state
                                .entries
                                .get(&(column, place))
                                .cloned()
                                .unwrap_or(Integer::Same(0)),
                            lanes,
                            all,
                        );
                    }
                    value
                })
            }
            program::Integer::Binary(ref left, operator, ref right) => {
                let [left, right] = [left, right].map(|it| self.integer(it));
                code(move |state, lanes| {
                    left(state, lanes).apply(operator, &right(state, lanes), lanes)
                })
            }
        }
    }

    fn width(&self, bits: &Bits) -> usize {
        match bits {
            Bits::Number(value) => value.bits() as usize,
            Bits::Pin(pin) | Bits::Masked(pin, _) => pin.bits,
            Bits::Slice { bits, .. } => *bits,
            Bits::Address(..) => 64,
            Bits::Both(..) | Bits::Parity(..) => 1,
            Bits::Cell { memory, .. } => self.program.memories[*memory].bits,
        }
    }

    /// The planes of `bits`, cut or filled with zeros to `width`.
    fn bits(&mut self, bits: &Bits, width: usize) -> Code<Vec<Lanes>> {
        let of_nets = |mut nets: Vec<Net>| {
            nets.resize(width, Net::ZERO);
            code(move |state, _| nets.iter().map(|&it| state.circuit.get(it)).collect())
        };
        let with_low = move |bit: Lanes| {
            Vec::from_iter((0..width).map(|it| if it == 0 { bit } else { Lanes::NONE }))
        };
        let own = self.width(bits).min(width);
        match *bits {
            Bits::Number(ref value) => {
                of_nets((0..own).map(|bit| Net::of(value.bit(bit as u64))).collect())
            }
            Bits::Pin(ref pin) => of_nets(self.netlist.pin(pin).to_vec()),
            Bits::Masked(ref pin, mask) => {
                let masked =
                    |(bit, &net): (usize, &Net)| if mask >> bit & 1 == 1 { net } else { Net::ZERO };
                of_nets(self.netlist.pin(pin).iter().take(64).enumerate().map(masked).collect())
            }
            Bits::Slice { ref register, ref low, .. } => {
                let (register, low) = (self.register(register), self.integer(low));
                code(move |state, lanes| {
                    let mut planes = vec![Lanes::NONE; width];
                    for (low, lanes) in low(state, lanes).values(lanes) {
                        blend(
                            &mut planes[..own],
                            state.registers[register].get(low as usize..).unwrap_or(&[]),
                            lanes,
                        );
                    }
                    planes
                })
            }
            Bits::Address(base, ref offset) => {
                let offset = self.integer(offset);
                code(move |state, lanes| {
                    let mut planes = vec![Lanes::NONE; width];
                    for (offset, lanes) in offset(state, lanes).values(lanes) {
                        let address = base.wrapping_add(offset as u64);
                        (0..own)
                            .filter(|bit| address >> bit & 1 == 1)
                            .for_each(|bit| planes[bit] |= lanes);
                    }
                    planes
                })
            }
            Bits::Both(ref left, ref right) => {
                let [left, right] = [left, right].map(|it| self.netlist.pin(it)[0]);
                code(move |state, _| with_low(state.circuit.get(left) & state.circuit.get(right)))
            }
            Bits::Parity(ref value, mask, is_inverted) => {
                let value = self.bits(value, 32);
                code(move |state, lanes| {
                    let chosen = value(state, lanes)
                        .into_iter()
                        .enumerate()
                        .filter(|it| mask >> it.0 & 1 == 1);
                    with_low(chosen.fold(Lanes::splat(is_inverted), |parity, it| parity ^ it.1))
                })
            }
            Bits::Cell { memory, ref address } => {
                let address = self.integer(address);
                code(move |state, lanes| {
                    let (mut planes, address) = (vec![Lanes::NONE; width], address(state, lanes));
                    state.cells(memory, &address, lanes, |word, lanes| {
                        blend(&mut planes, word, lanes)
                    });
                    planes
                })
            }
        }
    }

    /// It gives those of its lanes in which the condition holds.
    fn condition(&mut self, condition: &Condition) -> Code<Lanes> {
        match condition {
            Condition::Below(left, right) | Condition::Equal(left, right) => {
                let [left, right] = [left, right].map(|it| self.integer(it));
                let test = if let Condition::Below(..) = condition {
                    Integer::below
                } else {
                    Integer::equals
                };
                code(move |state, lanes| test(&left(state, lanes), &right(state, lanes)) & lanes)
            }
            // Most are on one bit of a handshake, and on every clock.
            Condition::Same(Bits::Pin(pin), Bits::Number(value))
                if pin.bits == 1 && value.bits() < 2 =>
            {
                let (net, wrong) = (self.netlist.pin(pin)[0], Lanes::splat(!value.bit(0)));
                code(move |state, lanes| (state.circuit.get(net) ^ wrong) & lanes)
            }
            Condition::Same(left, right) => {
                let width = self.width(left).max(self.width(right));
                let [left, right] = [left, right].map(|it| self.bits(it, width));
                code(move |state, lanes| {
                    let pairs = left(state, lanes).into_iter().zip(right(state, lanes));
                    pairs.fold(lanes, |same, (left, right)| same & !(left ^ right))
                })
            }
            Condition::SawUnknown => code(|_, _| Lanes::NONE),
            Condition::Not(inner) => {
                let inner = self.condition(inner);
                code(move |state, lanes| lanes ^ inner(state, lanes))
            }
            Condition::And(left, right) | Condition::Or(left, right) => {
                let [left, right] = [left, right].map(|it| self.condition(it));
                let is_either = matches!(condition, Condition::Or(..));
                code(move |state, lanes| {
                    let held = left(state, lanes);
                    let (settled, open) =
                        if is_either { (held, lanes ^ held) } else { (Lanes::NONE, held) };
                    if open.any() { settled | right(state, open) } else { settled }
                })
            }
        }
    }

    fn block(&mut self, statements: &[Statement]) -> Code<()> {
        sequence(statements.iter().filter_map(|it| self.statement(it)).collect())
    }

    fn assignment(&mut self, to: &Bits, from: &Bits) -> Code<()> {
        let value = self.bits(from, self.width(to));
        match *to {
            Bits::Pin(ref pin) => {
                let nets = self.netlist.pin(pin);
                code(move |state, lanes| {
                    let change = Change::Pin(nets.clone(), value(state, lanes), lanes);
                    state.pending.push(change);
                })
            }
            Bits::Cell { memory, ref address } => {
                let address = self.integer(address);
                code(move |state, lanes| {
                    let change =
                        Change::Cell(memory, address(state, lanes), value(state, lanes), lanes);
                    state.pending.push(change);
                })
            }
            Bits::Slice { ref register, ref low, .. } => {
                let (register, low) = (self.register(register), self.integer(low));
                code(move |state, lanes| {
                    let value = value(state, lanes);
                    for (low, lanes) in low(state, lanes).values(lanes) {
                        blend(
                            state.registers[register].get_mut(low as usize..).unwrap_or(&mut []),
                            &value,
                            lanes,
                        );
                    }
                })
            }
            _ => unreachable!("{to:?} cannot be set"),
        }
    }

    /// Nothing for what only a bench with four states does, or one that stands alone.
    fn statement(&mut self, statement: &Statement) -> Option<Code<()>> {
        Some(match statement {
            Statement::Assign(to, from) => self.assignment(to, from),
            Statement::Let(program::Integer::Variable(variable), value) => {
                let (variable, value) = (self.variable(*variable), self.integer(value));
                code(move |state, lanes| {
                    let value = value(state, lanes);
                    state.assign(variable, value, lanes);
                })
            }
            Statement::Let(program::Integer::Entry(column, job), value) => {
                let ((column, place), value) = (self.entry(*column, job), self.integer(value));
                code(move |state, lanes| {
                    let value = value(state, lanes);
                    for (place, lanes) in place(state, lanes).values(lanes) {
                        let entry =
                            state.entries.entry((column, place)).or_insert(Integer::Same(0));
                        entry.assign(value.clone(), lanes, state.circuit.live);
                    }
                })
            }
            Statement::Let(other, _) => unreachable!("{other:?} cannot be set"),
            Statement::If(condition, then, otherwise) => {
                let (condition, [then, otherwise]) =
                    (self.condition(condition), [then, otherwise].map(|it| self.block(it)));
                code(move |state, lanes| {
                    let held = condition(state, lanes);
                    run(&then, state, held);
                    run(&otherwise, state, lanes ^ held);
                })
            }
            Statement::Case(variable, states) => {
                let variable = self.variable(*variable);
                let states = Vec::from_iter(states.iter().map(|it| self.block(&it.statements)));
                code(move |state, lanes| {
                    for (number, lanes) in state.integers[variable].clone().values(lanes) {
                        states.get(number as usize).inspect(|block| block(state, lanes));
                    }
                })
            }
            Statement::Repeat(again, inner) => {
                let (again, inner) = (self.variable(*again), self.block(inner));
                code(move |state, mut lanes| {
                    while lanes.any() {
                        state.assign(again, Integer::Same(0), lanes);
                        inner(state, lanes);
                        lanes &= !state.integers[again].equals(&Integer::Same(0));
                    }
                })
            }
            Statement::Read(File::Operands, flag) => {
                let (flag, operands) = (self.variable(*flag), self.program.operands.len());
                code(move |state, lanes| {
                    let fed = state.read(operands, lanes);
                    state.assign(flag, Integer::unsigned(vec![fed], lanes), lanes);
                })
            }
            Statement::Scan(variables) => {
                let variables = Vec::from_iter(variables.iter().map(|&it| self.variable(it)));
                code(move |state, lanes| {
                    for &variable in &variables {
                        let value = state.scan(lanes);
                        state.assign(variable, value, lanes);
                    }
                })
            }
            // A line of plain text is a sign of life.
            Statement::Say(pieces) if pieces.len() > 1 => self.report(pieces),
            Statement::Say(_)
            | Statement::Read(File::Answers, _)
            | Statement::Fail(_)
            | Statement::Finish
            | Statement::Wake
            | Statement::Watch(..)
            | Statement::Forget => return None,
        })
    }

    /// Lanes that would print the same line share it.
    fn report(&mut self, pieces: &[Piece]) -> Code<()> {
        enum Part {
            Text(String),
            Decimal(usize),
            Hexadecimal(usize),
        }
        let (mut parts, mut integers, mut registers) = (Vec::new(), Vec::new(), Vec::new());
        for piece in pieces {
            match piece {
                Piece::Text(text) => parts.push(Part::Text(text.clone())),
                Piece::Decimal(integer) => {
                    parts.push(Part::Decimal(integers.len()));
                    integers.push(self.integer(integer));
                }
                Piece::Hexadecimal(register) => {
                    parts.push(Part::Hexadecimal(self.register(&register.name)));
                    registers.push(self.register(&register.name));
                }
                Piece::Seen => {}
            }
        }
        code(move |state, lanes| {
            let integers = Vec::from_iter(integers.iter().map(|it| it(state, lanes)));
            let planes = integers
                .iter()
                .map(Integer::planes)
                .chain(registers.iter().map(|&it| &state.registers[it][..]));
            for (first, group) in lanes.groups(&Vec::from_iter(planes).concat()) {
                let mut line = String::new();
                for part in &parts {
                    match *part {
                        Part::Text(ref text) => line += text,
                        Part::Decimal(integer) => line += &integers[integer].at(first).to_string(),
                        Part::Hexadecimal(register) => {
                            let digits = state.registers[register].chunks(4).rev();
                            line.extend(
                                digits.filter_map(|it| {
                                    char::from_digit(number(it, first) as u32, 16)
                                }),
                            );
                        }
                    }
                }
                state.said.push((line, group));
            }
        })
    }
}
