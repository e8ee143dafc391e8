//! Which of a model's signals only sequence the work. They are the same for every base or point,
//! so their agreement says nothing about the arithmetic.

use crate::filter::matches;

const CONTROL: [&str; 28] = [
    "*control.*",
    "controller.*",
    "mover.*",
    "*valid",
    "*.state",
    "*_op",
    // The commands that travel along a systolic array.
    "array.command",
    "array.unload",
    "array.takes_*",
    // The curve processor's counters and addresses.
    "*.beat",
    "*.to",
    "*.outer",
    "*.inner",
    "*.multiplier.a",
    "*.multiplier.b",
    "adder.a",
    "adder.b",
    "adder.*_memory",
    "adder.op",
    "adder.targets",
    "adder.word",
    // The accelerator's bus.
    "control_port",
    "divider",
    "scratch_pad.table",
    "buffer_in.owner",
    "buffer_out.owner",
    "ser2par.fill",
    "par2ser.fill",
];

pub(super) fn is_control(path: &str) -> bool {
    CONTROL.iter().any(|glob| matches(glob, path))
}

/// Whether it is the controller's copy of the exponent or the scalar.
pub(super) fn is_exponent(path: &str) -> bool {
    ["*control.e", "control.scalar"].iter().any(|glob| matches(glob, path))
}
