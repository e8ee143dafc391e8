//! `fast` mode: the same controller and program, with each command done at once on whole values.

use cryptosim_kernel::{Bits, Montgomery, PhaseCycles};

use crate::control::Control;
use crate::memory::members;
use crate::program::{Command, Opcode, Place, Program, Unit};
use crate::{Operands, program};

/// A command's result, and the first cycle on which the memory holds it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Completion<'a> {
    pub cycle: u64,
    pub command: &'a Command,
    pub limbs: &'a [u64],
}

/// Runs `program`, and gives what [`Circuit::result`](cryptosim_kernel::Circuit::result) would and
/// the cycles. `observe` sees the commands in the order of their issue.
pub fn jump(
    program: &Program,
    operands: &Operands,
    mut observe: impl FnMut(Completion<'_>),
) -> (Bits, PhaseCycles) {
    let config = &program.config;
    let mut field = Montgomery::new(&operands.modulus, config.r_bits());
    let mut value = field.operand(&Bits::default());
    let mut memories = vec![vec![value.clone(); program.names.len()]; config.memories()];
    for (slot, written) in program.host_writes(operands) {
        memories.iter_mut().for_each(|memory| memory[slot] = field.operand(&written));
    }

    let mut control = Control::start(operands.scalar.clone());
    let (mut cycles, mut phase, mut zero) = (PhaseCycles::default(), program.first_phase(), false);
    let mut idle_from = [0; program::UNITS];
    let latest = |idle_from: &[u64], units| members(units).map(|bit| idle_from[bit]).max();
    while control.running {
        let instruction = &program.instructions[control.pc];
        let now = cycles.total().max(latest(&idle_from, instruction.waits_for).unwrap_or(0));
        cycles.add(phase, now - cycles.total());
        phase = instruction.phase.unwrap_or(phase);
        cycles.add(phase, 1);
        control.issue(instruction.flow, zero);
        for command in &instruction.commands {
            let [a, b] = command.sources().map(|Place { memory, slot }| &memories[memory][slot]);
            value.copy_from_slice(a);
            compute(&mut field, command.op, &mut value, b);
            for memory in members(command.targets(config)) {
                memories[memory][command.to.slot].copy_from_slice(&value);
            }
            if command.unit == Unit::Adder {
                zero = value.iter().all(|&limb| limb == 0);
            }
            let cycle = now + config.latency(command.unit);
            idle_from[command.unit.bit().ilog2() as usize] = cycle;
            observe(Completion { cycle, command, limbs: &value });
        }
    }
    cycles.add(phase, idle_from.into_iter().fold(cycles.total(), u64::max) - cycles.total());
    let output = |place: &Place| Bits::from_limbs(memories[place.memory][place.slot].clone());
    (program.pack(program.outputs.iter().map(output), zero), cycles)
}

/// Replaces `a` by the result. The limbs have a bit to spare above p, so no sum overflows them.
fn compute(field: &mut Montgomery, op: Opcode, a: &mut [u64], b: &[u64]) {
    let add = |a: &mut [u64], b: &[u64]| ripple(a, b, u64::carrying_add);
    match op {
        Opcode::Multiply => field.multiply(a, b),
        Opcode::Add => add(a, b),
        Opcode::Subtract => {
            add(a, field.modulus());
            ripple(a, b, u64::borrowing_sub);
        }
        Opcode::Halve => {
            if a[0] & 1 == 1 {
                add(a, field.modulus());
            }
            a.iter_mut().rfold(0, |above, limb| std::mem::replace(limb, *limb >> 1 | above << 63));
        }
        Opcode::None | Opcode::Copy => {}
    }
    field.subtract_if_at_least_modulus(a);
}

fn ripple(a: &mut [u64], b: &[u64], digit: fn(u64, u64, bool) -> (u64, bool)) {
    let mut carry = false;
    for (a, &b) in a.iter_mut().zip(b) {
        (*a, carry) = digit(*a, b, carry);
    }
}
