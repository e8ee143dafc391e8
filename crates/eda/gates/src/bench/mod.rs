//! The machines of a bench, in every lane.
//!
//! They are the very program that is spelt for a simulator, fed the same lines, and they print the same
//! reports. Each statement runs once for all the lanes that reach it.

mod compile;
mod integer;

use std::collections::BTreeMap;
use std::sync::Arc;

use cryptosim_bench::program::Register;
use cryptosim_bench::{Bench, PowerUp};
use cryptosim_text::Refusal;
use cryptosim_trial::Job;
use cryptosim_vectors::Vector;
use num_bigint::BigUint;

pub(crate) use self::compile::Machines;
pub(crate) use self::integer::Integer;
use crate::netlist::Net;
use crate::store::Store;
use crate::{Circuit, Lanes};

/// A line of a bench's file: the operands, and the marks and knobs after them.
pub(crate) struct Line {
    operands: Vec<BigUint>,
    rest: Vec<i32>,
}

impl Line {
    fn parse(text: &str, registers: &[Register]) -> Self {
        let mut words = text.split_whitespace();
        let mut operand = |register: &Register| {
            let digits = String::from_iter(words.by_ref().take(register.pieces().count()));
            BigUint::parse_bytes(digits.as_bytes(), 16).expect("a bench writes its own lines")
        };
        let operands = registers.iter().map(&mut operand).collect();
        Self { operands, rest: words.filter_map(|it| it.parse().ok()).collect() }
    }

    pub(crate) fn idle(bench: &Bench, idle: &Vector) -> Result<Self, Refusal> {
        Ok(Self::parse(&bench.idle_line(idle)?, &bench.program.operands))
    }
}

/// What a lane's bench is given, from its power-up to its end.
pub struct Script {
    /// In the order that they run.
    pub jobs: Vec<Job>,
    /// What the registers hold at first, unless the sources say.
    pub power_up: PowerUp,
    lines: Arc<[Line]>,
}

impl Script {
    pub(crate) fn new(
        bench: &Bench,
        idle: &Vector,
        jobs: Vec<Job>,
        power_up: PowerUp,
    ) -> Result<Self, Refusal> {
        let text = jobs.iter().map(|it| bench.job_lines(&it.vector, it.manner, idle));
        let text = text.collect::<Result<String, _>>()?;
        let lines = text.lines().map(|it| Line::parse(it, &bench.program.operands)).collect();
        Ok(Self { jobs, power_up, lines })
    }
}

/// What changes after the edge, in these lanes.
enum Change {
    Pin(Arc<[Net]>, Vec<Lanes>, Lanes),
    /// The memory's number, the address and the word.
    Cell(usize, Integer, Vec<Lanes>, Lanes),
}

/// All that the machines read and write.
pub(crate) struct State<'a> {
    pub(crate) circuit: Circuit<'a>,
    pub(crate) integers: Vec<Integer>,
    /// The entries of the queue that have been set, by column and place.
    entries: BTreeMap<(usize, i32), Integer>,
    registers: Vec<Vec<Lanes>>,
    memories: Vec<Store>,
    pending: Vec<Change>,
    /// The lines of each group of lanes, and how many each lane has read.
    files: Vec<(Arc<[Line]>, Lanes)>,
    lines_read: Integer,
    /// What is left of the lines that were just read, each from its end.
    unscanned: Vec<(Vec<i32>, Lanes)>,
    /// The reports since they were last taken, each with the lanes that made it.
    pub(crate) said: Vec<(String, Lanes)>,
}

impl State<'_> {
    pub(crate) fn feed(&mut self, script: &Script, lanes: Lanes) {
        self.files.push((script.lines.clone(), lanes));
    }

    fn assign(&mut self, variable: usize, value: Integer, lanes: Lanes) {
        self.integers[variable].assign(value, lanes, self.circuit.live);
    }

    /// The first registers take the operands of `line`. They hold zeros in these `lanes`.
    fn deposit(registers: &mut [Vec<Lanes>], line: &Line, lanes: Lanes) {
        for (word, &mask) in lanes.0.iter().enumerate().filter(|it| *it.1 != 0) {
            for (register, operand) in registers.iter_mut().zip(&line.operands) {
                for (planes, digit) in register.chunks_mut(64).zip(operand.iter_u64_digits()) {
                    for (bit, plane) in planes.iter_mut().enumerate() {
                        plane.0[word] |= mask & (digit >> bit & 1).wrapping_neg();
                    }
                }
            }
        }
    }

    /// Reads the next line of each of these `lanes` into so many `operands`. Gives the lanes that had one.
    fn read(&mut self, operands: usize, lanes: Lanes) -> Lanes {
        let Self { files, lines_read, registers, unscanned, .. } = self;
        let lines = files.iter().flat_map(|(file, own)| {
            lines_read
                .values(*own & lanes)
                .filter_map(|(place, lanes)| Some((file.get(place as usize)?, lanes)))
        });
        let lines = Vec::from_iter(lines);
        let fed = lines.iter().fold(Lanes::NONE, |all, it| all | it.1);
        registers[..operands].iter_mut().flatten().for_each(|plane| *plane &= !fed);
        lines.iter().for_each(|&(line, lanes)| Self::deposit(registers, line, lanes));
        *unscanned =
            lines.iter().map(|it| (it.0.rest.iter().rev().copied().collect(), it.1)).collect();
        let later =
            lines_read.apply(cryptosim_bench::program::Operator::Plus, &Integer::Same(1), lanes);
        lines_read.assign(later, lanes, self.circuit.live);
        fed
    }

    /// The next number of the lines that these `lanes` have just read.
    fn scan(&mut self, lanes: Lanes) -> Integer {
        let lines = self.unscanned.iter_mut().filter(|it| (it.1 & lanes).any());
        Integer::gather(lines.map(|(rest, lanes)| (rest.pop().unwrap_or(0), *lanes)))
    }

    /// Shows `visit` each word of a `memory` that these `lanes` address.
    fn cells(
        &mut self,
        memory: usize,
        address: &Integer,
        lanes: Lanes,
        mut visit: impl FnMut(&mut [Lanes], Lanes),
    ) {
        for (address, lanes) in address.values(lanes) {
            if let Some(word) = self.memories[memory].word(address as u64, &|_| Lanes::NONE) {
                visit(word, lanes);
            }
        }
    }

    /// Makes the changes that the last turn has asked for.
    pub(crate) fn apply(&mut self) {
        for change in std::mem::take(&mut self.pending) {
            match change {
                Change::Pin(nets, planes, lanes) => {
                    nets.iter()
                        .zip(planes)
                        .for_each(|(&net, plane)| self.circuit.set(net, plane, lanes));
                }
                Change::Cell(memory, address, planes, lanes) => {
                    self.cells(memory, &address, lanes, |word, lanes| blend(word, &planes, lanes));
                }
            }
        }
    }
}

/// `planes` takes the bits of `others` in these `lanes`.
fn blend(planes: &mut [Lanes], others: &[Lanes], lanes: Lanes) {
    planes.iter_mut().zip(others).for_each(|(own, &other)| own.blend(other, lanes));
}
