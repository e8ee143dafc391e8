//! The state by name, with the plain array's names where the hardware is the same.

use cryptosim_kernel::{Bits, Probes, counter_width};

use super::processor::{Arrays, Processor};
use super::rounds::Source;
use super::{Config, Sharing};
use crate::UNIT_BITS;
use crate::control::State;
use crate::memory::Memory;

/// How many registers [`declare_registers`] names for a unit.
pub(super) const REGISTERS: usize = 8;

pub(super) fn declare<A: Arrays>(processor: &Processor<A>) -> Probes<Processor<A>> {
    let mut probes = Probes::<Processor<A>>::default();
    let (config, bytes) = (processor.config, processor.config.plain.units());
    // A wait for a slower multiplier is shorter than that multiplier's work.
    let slower =
        config.lower_digit_bits.map_or(0, |k| config.entries(k).len() + config.iterations(k));
    let [build, iterate] = [State::Build, State::Iterate].map(|state| config.length(state));
    let longest = iterate.max(build).max(slower);
    probes.number("mult_control.state", 3, |it| it.state as usize);
    probes.number("mult_control.slot", counter_width(longest), |it| it.slot);
    if config.lower_digit_bits.is_some() {
        let span = slower.max(config.window * (build + iterate + 2));
        probes.number("mult_control.span_slot", counter_width(span), |it| it.span_slot);
    }
    probes.flag("mult_control.second_pass", |it| it.is_second_pass);
    probes.number("mult_control.returning", counter_width(2 * bytes), |it| it.returning);
    probes.flag("mult_control.done", |it| it.state == State::Idle);
    probes.number("exp_control.product", 17, |it| it.rounds.round);
    probes.number("exp_control.last_product", 17, |it| it.rounds.last());
    probes.flag("exp_control.keeps_z", |it| it.returned.0.z.is_some());
    probes.flag("exp_control.keeps_p", |it| it.returned.0.p.is_some());
    probes.flag("exp_control.ends_round", |it| it.returned.1);
    // Digit 0 has no P of its own, and stands for all of them.
    probes.number("exp_control.digit", config.window, |it| {
        if let Some(Source::P(bucket)) = it.returned.0.p { bucket + 1 } else { 0 }
    });

    Memory::declare(&mut probes, processor, "n", |it| &it.n);
    Memory::declare(&mut probes, processor, "r_squared", |it| &it.r_squared);
    Memory::declare(&mut probes, processor, "z", |it| &it.z);
    Memory::declare(&mut probes, processor, "e", |it| &it.rounds.e);
    for bucket in 0..config.buckets() {
        let name = format!("p{}", bucket + 1);
        Memory::declare(&mut probes, processor, &name, move |it| &it.p[bucket]);
    }

    A::declare(config, &mut probes);
    probes.flag("product_valid", |it| it.product_valid);
    probes
}

/// Declares the entries of the tables in `scope`, for digits of `k` bits. Each is a memory with a word
/// for each unit. `read` is told whether it is N's, which entry, and the width of a word.
pub(super) fn declare_tables<A: Arrays>(
    probes: &mut Probes<Processor<A>>,
    config: Config,
    (scope, k): (&str, usize),
    read: impl Fn(&A, bool, u16, usize, &mut Bits) + Copy + Send + Sync + 'static,
) {
    for entry in config.entries(k) {
        for (name, width) in [("n", UNIT_BITS + k), ("b", UNIT_BITS)] {
            let (path, is_n) = (format!("{scope}.{name}{entry}"), name == "n");
            probes.memory(&path, (config.units(), width), move |it, value| {
                read(&it.array, is_n, entry, width, value)
            });
        }
    }
}

/// The same for the registers of one `array`. `read` is told a register's place in the list here.
pub(super) fn declare_registers<A: Arrays>(
    probes: &mut Probes<Processor<A>>,
    config: Config,
    (array, k): (usize, usize),
    read: impl Fn(&A, usize, usize, &mut Bits) + Copy + Send + Sync + 'static,
) {
    let registers: [_; REGISTERS] = [
        ("command", 3, array == 0 || config.lower_digit_bits.is_some()),
        ("s", UNIT_BITS, true),
        ("result", UNIT_BITS, true),
        ("a", k, true),
        ("q", k, true),
        ("carry_n", 1, true),
        ("carry_b", 1, true),
        ("s_delayed", UNIT_BITS, config.sharing() == Sharing::Interleaved),
    ];
    let scope = ["array", "second_array"][array];
    for (register, (name, width, _)) in registers.into_iter().enumerate().filter(|(_, it)| it.2) {
        probes.memory(&format!("{scope}.{name}"), (config.units(), width), move |it, value| {
            read(&it.array, register, width, value)
        });
    }
}
