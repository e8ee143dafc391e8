//! From statements to instructions, microcode and the memories' contents.

mod memory;
mod syntax;
mod timetable;

use cryptosim_kernel::{Bits, Phase};

pub(crate) use self::memory::ENTRIES;
use self::memory::Memory;
use self::syntax::{Expression, Name, Product};
use self::timetable::{Task, Value};
use crate::Config;
use crate::microcode::{BASES, DESTINATION, Factor, Modulus, Routine, Step, Store, Sum, Term};
use crate::program::{CHECKS, Instruction, Place, Program};

/// The sequencer's register, as a destination.
const INDEX: &str = "$index";

/// Adds statements, which `;` or line ends separate. Its text is that of `format!`.
macro_rules! code {
    ($assembler:expr, $($text:tt)+) => { $assembler.statements(&format!($($text)+)) };
}
pub(crate) use code;

/// A program as it is being written.
pub(crate) struct Assembler<'a> {
    pub(crate) config: Config,
    /// The constant that products are reduced by: `p` or `n`.
    pub(crate) modulus: &'static str,
    phase: &'static Phase,
    memory: Memory<'a>,
    inputs: Vec<Place>,
    outputs: Vec<Place>,
    /// Each with its address in the microcode.
    routines: Vec<(Sum, Routine, usize)>,
    microcode: Vec<Step>,
    tasks: Vec<Task>,
    /// The statements that the scheduler has still to order.
    block: Vec<Task>,
}

/// The operands of one instruction, in the order in which its statement names them.
#[derive(Default)]
struct Operands(Vec<Operand>);

#[derive(Clone, Copy, PartialEq, Eq)]
struct Operand {
    value: Value,
    address: usize,
    is_indexed: bool,
}

impl Operand {
    /// The index as a destination, and an operand that the instruction does not have.
    const NO_ADDRESS: Self = Self { value: Value::Index, address: 0, is_indexed: false };

    fn new(place: &Place, Name { entry, is_indexed, .. }: Name<'_>) -> Self {
        let address = place.address + entry * place.words;
        Self { value: Value::Stored(place.address), address, is_indexed }
    }
}

impl Operands {
    fn factor(&mut self, place: &Place, name: Name<'_>) -> Factor {
        let operand = Operand::new(place, name);
        let known = self.0.iter().position(|it| *it == operand).unwrap_or_else(|| {
            self.0.push(operand);
            self.0.len() - 1
        });
        assert!(known + 1 < BASES, "{} is one operand too many", name.value);
        Factor { base: known as u8 + 1, offset: 0, words: place.words }
    }
}

impl<'a> Assembler<'a> {
    /// The host writes the `inputs`, each of so many bits, and reads the `outputs`.
    pub(crate) fn new(
        config: Config,
        constants: &'a [(String, Bits)],
        inputs: &[(&str, usize)],
        outputs: &[&str],
    ) -> Self {
        let mut memory = Memory::new(config, constants);
        let words = |bits: usize| bits.div_ceil(config.word_bits()).max(config.words());
        let inputs = inputs.iter().map(|&(name, bits)| memory.reserve(name, words(bits), 1));
        Self {
            inputs: inputs.collect(),
            outputs: outputs.iter().map(|name| memory.written(name)).collect(),
            config,
            modulus: "p",
            phase: &CHECKS,
            memory,
            routines: Vec::new(),
            microcode: vec![Step::default()],
            tasks: Vec::new(),
            block: Vec::new(),
        }
    }

    /// Makes each of `names` a table of numbers, unless it is one. An index counts words, not entries.
    pub(crate) fn tables(&mut self, names: &[&str]) {
        for name in names {
            if self.memory.find(name).is_none() {
                self.memory.reserve(name, self.config.words(), ENTRIES);
            }
        }
    }

    /// The statements from here on belong to `phase`.
    pub(crate) fn enter(&mut self, phase: &'static Phase) {
        self.close_block();
        self.phase = phase;
    }

    /// See [`code!`].
    pub(crate) fn statements(&mut self, text: &str) {
        for statement in text.split([';', '\n']).map(str::trim).filter(|it| !it.is_empty()) {
            let task = self.task(statement);
            self.block.push(task);
        }
    }

    /// A loop of at least one turn. The sequencer has one counter, so `body` may hold no other.
    pub(crate) fn repeat(&mut self, turns: usize, body: impl FnOnce(&mut Self)) {
        self.close_block();
        let target = self.tasks.len();
        body(self);
        self.close_block();
        let instructions = &mut self.tasks[target..];
        assert!(instructions.iter().all(|it| it.instruction.repeats == 0), "loops do not nest");
        if let [.., Task { instruction, .. }] = instructions {
            (instruction.target, instruction.repeats) = (target, turns - 1);
        }
    }

    pub(crate) fn finish(mut self) -> Program {
        self.close_block();
        let Self { config, inputs, outputs, microcode, .. } = self;
        let (instructions, image) = (timetable::with_pauses(self.tasks), self.memory.image);
        Program { config, inputs, outputs, instructions, microcode, image }
    }

    fn close_block(&mut self) {
        let block = std::mem::take(&mut self.block);
        self.tasks.extend(timetable::order(block, self.config.scheduler));
    }

    fn task(&mut self, statement: &str) -> Task {
        let ((to, expression), phase) = (syntax::parse(statement), self.phase);
        let mut operands = Operands::default();
        let mut sum = self.sum(expression, &mut operands);
        let destination = if to.value == INDEX {
            sum.top = Store::Index;
            Operand::NO_ADDRESS
        } else {
            Operand::new(&self.memory.written(to.value), to)
        };
        if to.value.starts_with('$') {
            sum.result.end = sum.result.start + 1;
        }
        let (_, routine, start) = self.routine(sum);
        let mut bases = [Operand::NO_ADDRESS; 8];
        bases[1..=operands.0.len()].copy_from_slice(&operands.0);
        bases[usize::from(DESTINATION)] = destination;
        // Constants never change, and a routine times its own scratch words.
        let stored = routine.reads().filter(|(address, _)| address.base > 0);
        let stored = stored
            .map(|(it, clock)| (bases[usize::from(it.base)].value, it.offset as usize, clock));
        let index = bases.iter().any(|it| it.is_indexed).then_some((Value::Index, 0, 0));
        Task {
            reads: stored.chain(index).collect(),
            destination: destination.value,
            writes: routine.writes(),
            instruction: Instruction {
                start: *start,
                steps: routine.steps.len(),
                pause: 0,
                bases: bases.map(|it| it.address as u32),
                indexed: bases.map(|it| if it.is_indexed { u32::MAX } else { 0 }),
                target: 0,
                repeats: 0,
                is_last: false,
                phase,
                statement: statement.to_owned(),
            },
        }
    }

    /// With a whole number for its result.
    fn sum(&mut self, expression: Expression<'_>, operands: &mut Operands) -> Sum {
        let (s, w) = (self.config.words(), self.config.word_bits());
        // A shift is a product with a power of two, of which some columns are kept.
        let mut shift = |name, power: usize, column, first: usize, top| {
            let x = self.factor(name, operands);
            let terms = vec![Term { weight: 1, x, y: self.integer(1 << power), column }];
            Sum { terms, modulus: None, result: first..first + s, top }
        };
        match expression {
            Expression::Left(name, bits) => shift(name, bits % w, bits / w, 0, Store::Word),
            Expression::Right(name, bits) => {
                shift(name, bits.next_multiple_of(w) - bits, 0, bits.div_ceil(w), Store::Top)
            }
            Expression::Sum(products) => {
                let mut terms = Vec::from_iter(products.iter().map(|it| self.term(it, operands)));
                let is_montgomerys = |term: &Term| term.x.words > 1 && term.y.words > 1;
                let modulus = terms.iter().any(is_montgomerys).then(|| self.reduction());
                let first = if modulus.is_some() { s } else { 0 };
                for term in terms.iter_mut().filter(|term| !is_montgomerys(term)) {
                    term.column = first;
                }
                Sum { terms, modulus, result: first..first + s, top: Store::Top }
            }
        }
    }

    fn term(&mut self, Product { integer, names }: &Product<'_>, operands: &mut Operands) -> Term {
        let (weight, x, y) = match names[..] {
            [] => {
                let one = Name { value: "$1", entry: 0, is_indexed: false };
                (1, operands.factor(&self.memory.integer(1), one), self.integer((*integer).into()))
            }
            [name] => (1, self.factor(name, operands), self.integer((*integer).into())),
            [x, y] if integer.abs() <= 2 => {
                (*integer, self.factor(x, operands), self.factor(y, operands))
            }
            _ => panic!("no step multiplies {names:?} by {integer}"),
        };
        Term { weight, x, y, column: 0 }
    }

    fn factor(&mut self, name: Name<'_>, operands: &mut Operands) -> Factor {
        operands.factor(&self.memory.read(name.value), name)
    }

    fn integer(&mut self, integer: i128) -> Factor {
        Factor { base: 0, offset: self.memory.integer(integer).address, words: 1 }
    }

    fn reduction(&mut self) -> Modulus {
        let (name, s) = (self.modulus, self.config.words());
        Modulus {
            value: self.memory.read(name).address,
            inverse: self.memory.read(&format!("${name}_inverse")).address,
            folds: self.memory.constant(&format!("{name}_folds"), (s - 1) * s).address,
        }
    }

    fn routine(&mut self, sum: Sum) -> &(Sum, Routine, usize) {
        let place =
            self.routines.iter().position(|(known, ..)| *known == sum).unwrap_or_else(|| {
                let (routine, start) = (Routine::new(&sum, &self.config), self.microcode.len());
                self.microcode.extend(&routine.steps);
                self.routines.push((sum, routine, start));
                self.routines.len() - 1
            });
        &self.routines[place]
    }
}
