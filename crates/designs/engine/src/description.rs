//! The two systems as the rest of cryptosim knows them. Their parameters are the papers' processor's.

use cryptosim_kernel::{Description, Operation};
use cryptosim_serial as serial;

/// The system with one processor.
pub static ACCELERATOR: Description = Description {
    name: "accelerator",
    summary: "Word-serial processor with key store, buffers and two clocks",
    noun: "accelerator",
    parameters: &[&serial::VARIANT, &serial::WORD_SIZE],
    conflict: |_| None,
    for_public_exponents: &[],
    operations: &[Operation::Exponentiation],
    table: serial::DESCRIPTION.table,
    parts: &["serial", "accelerator"],
    twin: None,
    control_signals: &[
        "controller.*",
        "control_port",
        "divider",
        "key_store.valid",
        "scratch_pad.table",
        "buffer_in.owner",
        "buffer_out.owner",
        "ser2par.fill",
        "par2ser.fill",
    ],
    exponent_signal: None,
    trace_signals: &["controller.state", "controller.sent", "ser2par", "par2ser"],
    processor: Some(&serial::DESCRIPTION),
};

/// The system with many.
pub static ENGINE: Description = Description {
    name: "engine",
    summary: "Many word-serial processors behind one controller",
    noun: "engine",
    parts: &["serial", "accelerator", "engine"],
    ..ACCELERATOR
};
