//! Scheduled formulas on the stepped units, and the rules that a program may break.

use std::sync::Arc;

use cryptosim_ecc::program::{Command, Flow, Instruction, Opcode, Place, Program, Unit};
use cryptosim_ecc::{BrokenRule, Config, Memory, Operands, Processor, Scheduler, jump};
use cryptosim_kernel::{Bits, Machine, Model};
use cryptosim_reference::montgomery::{Constants, ones};
use cryptosim_reference::random::Random;
use cryptosim_schedule::{Effort, Formula, Operator, Schedule, Value, shortest};
use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn bits(value: &BigUint) -> Bits {
    Bits::from_limbs(value.to_u64_digits())
}

fn operands(p: &BigUint, inputs: &[BigUint]) -> Operands {
    Operands {
        modulus: bits(p),
        inputs: inputs.iter().map(bits).collect(),
        scalar: Bits::default(),
    }
}

fn distributed(bits: usize, multipliers: usize) -> Config {
    Config { bits, multipliers, memory: Memory::Distributed, dsps: 0, scheduler: Scheduler::NEWEST }
}

fn assemble(config: Config, source: &str, effort: Effort) -> (Formula, Schedule, Program) {
    let formula = Formula::parse(source).unwrap();
    let schedule = shortest(&formula, config.units(), effort);
    let program = Program::of_schedule(config, &formula, &schedule);
    (formula, schedule, program)
}

fn run(program: &Program, operands: &Operands) -> Machine<Processor> {
    let mut machine = Machine::new(Processor::start(Arc::new(program.clone()), operands));
    machine.advance(u64::MAX);
    machine
}

fn evaluate(formula: &Formula, field: &Constants, inputs: &[BigUint]) -> Vec<Bits> {
    let (p, mut results) = (&field.modulus, Vec::<BigUint>::new());
    for operation in formula.operations() {
        let value = |value: &Value| match *value {
            Value::Input(index) => &inputs[index],
            Value::Result(index) => &results[index],
        };
        let [a, b] =
            [operation.operands.first(), operation.operands.last()].map(|it| value(it.unwrap()));
        let result = match operation.operator {
            Operator::Multiply => a * b * &field.r_inv,
            Operator::Add => a + b,
            Operator::Subtract => a + p - b,
            Operator::Halve => a * ((p + 1u32) / 2u32),
        };
        results.push(result % p);
    }
    results.iter().map(bits).collect()
}

#[test]
fn the_units_take_the_papers_cycles_at_160_bits() {
    let operands = operands(&ones(160), &[5u32.into()]);
    for (source, cycles) in [("x * x", 598), ("x + x", 41), ("x - x", 41), ("x / 2", 41)] {
        let (.., program) =
            assemble(distributed(160, 1), &format!("input x; y = {source}"), Effort::Brief);
        assert_eq!(run(&program, &operands).cycles().total(), cycles);
    }
}

#[test]
fn the_stepped_cycles_are_the_scheduled_ones() {
    let [double, add, ladder] = cryptosim_data::FORMULAS.map(|(_, source)| source);
    for (source, multipliers, cycles) in
        [(double, 2, 3154), (add, 2, 4866), (add, 4, 3318), (ladder, 5, 2515)]
    {
        let (formula, schedule, program) =
            assemble(distributed(160, multipliers), source, Effort::Full);
        let (mut random, field) =
            (Random::new(1, "test", 0), Constants::new(ones(160) - 46u32, 160));
        let inputs: Vec<_> =
            formula.inputs().iter().map(|_| random.below(&field.modulus)).collect();
        let machine = run(&program, &operands(&field.modulus, &inputs));
        assert_eq!((machine.cycles().total(), schedule.cycles), (cycles, cycles));
        assert_eq!(program.unpack(&machine.result()).0, evaluate(&formula, &field, &inputs));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(800) })]

    #[test]
    fn any_formula_gives_the_same_values_and_cycles_in_both_modes(
        size in prop::sample::select(vec![3, 31, 32, 33, 64, 65, 96, 128]),
        multipliers in 1..5usize,
        dsps in prop_oneof![Just(0), 1..6usize],
        is_central: bool,
        lines in prop::collection::vec((0..6usize, 0..99usize, 0..99usize), 1..14),
        seed: u64,
    ) {
        let mut source = "input v0, v1, v2, v3".to_owned();
        for (index, (kind, a, b)) in (4..).zip(lines) {
            let right = ["* v", "* v", "* v", "+ v", "- v"].get(kind).map(|sign| format!("{sign}{}", b % index));
            source += &format!("; v{index} = v{} {}", a % index, right.unwrap_or("/ 2".into()));
        }
        let memory = if is_central { Memory::Central } else { Memory::Distributed };
        let config = Config { bits: size, multipliers, memory, dsps, scheduler: Scheduler::NEWEST };
        let (formula, schedule, program) = assemble(config, &source, Effort::Brief);
        let mut random = Random::new(seed, "test", 0);
        let p = if seed.is_multiple_of(2) { ones(size) } else { random.odd(size) };
        let inputs = [&p - 1u32, (seed % 3).into(), random.below(&p), random.below(&p)];
        let (operands, field) = (operands(&p, &inputs), Constants::new(p, config.r_bits()));

        let mut machine = run(&program, &operands);
        prop_assert_eq!(machine.circuit().fault(), None);
        prop_assert_eq!(program.unpack(&machine.result()).0, evaluate(&formula, &field, &inputs));
        prop_assert_eq!(jump(&program, &operands, |_| ()), (machine.result(), machine.cycles().clone()));
        prop_assert!(is_central || machine.cycles().total() == schedule.cycles);
    }
}

const X: usize = 6;
const Y: usize = 7;
const Z: usize = 8;

fn command(unit: Unit, [to, a]: [usize; 2]) -> Command {
    let op = if unit == Unit::Adder { Opcode::Copy } else { Opcode::Multiply };
    let [to, a] = [to, a].map(|slot| Place { memory: 0, slot });
    Command { unit, op, to, a, b: a }
}

/// Runs commands that each wait for the units given, with x in both memories.
fn fault_of(steps: &[(u32, Command)]) -> Option<BrokenRule> {
    let (.., mut program) =
        assemble(distributed(64, 2), "input x; y = x * x; z = y * y", Effort::Brief);
    let instruction = |&(waits_for, command): &(u32, Command)| Instruction {
        waits_for,
        commands: vec![command],
        flow: Flow::Next,
        phase: None,
    };
    program.instructions = steps.iter().map(instruction).collect();
    program.instructions.last_mut().unwrap().flow = Flow::Halt;
    run(&program, &operands(&ones(64), &[5u32.into()])).circuit().fault()
}

#[test]
fn a_multiplier_cannot_read_a_value_that_is_not_in_its_own_memory() {
    let [first, second] = [0, 1].map(Unit::Multiplier);
    let (square, again) = ((0, command(first, [Y, X])), command(second, [Z, Y]));
    let missing = |slot| Some(BrokenRule::NotInMemory(second, Place { memory: 1, slot }));
    let copy = (!0, command(Unit::Adder, [Y, Y]));
    assert_eq!(fault_of(&[square, copy, (!0, again)]), None);
    assert_eq!(fault_of(&[square, (!0, again)]), missing(Y));
    assert_eq!(fault_of(&[square, copy, (0, again)]), missing(Y), "the copy is under way");
    let stale = [(0, command(first, [X, X])), (!0, command(second, [Y, X]))];
    assert_eq!(fault_of(&stale), missing(X));
}

#[test]
fn a_port_takes_one_access_in_a_clock() {
    for unit in [Unit::Multiplier(1), Unit::Adder] {
        let twice =
            |waits_for| fault_of(&[(0, command(unit, [Y, X])), (waits_for, command(unit, [Z, X]))]);
        assert_eq!((twice(0), twice(unit.bit())), (Some(BrokenRule::PortConflict(unit)), None));
    }
}

#[test]
fn a_result_cannot_land_on_an_operand_in_use() {
    let (multiplier, make_z) = (Unit::Multiplier(1), (0, command(Unit::Adder, [Z, X])));
    let steps = [make_z, (!0, command(multiplier, [Y, X])), (0, command(Unit::Adder, [X, Z]))];
    assert_eq!(fault_of(&steps), Some(BrokenRule::Overwrite(Unit::Adder, multiplier)));
}
