//! The state by name, with the plain array's names where the hardware is the same.

use cryptosim_kernel::{Probes, counter_width};

use super::Sharing;
use super::processor::Processor;
use super::rounds::Source;
use super::units::{Datapath, Units};
use crate::UNIT_BITS;
use crate::control::State;
use crate::memory::Memory;
use crate::stripes::Row;

type Part<Whole, T> = fn(&Whole) -> &T;

pub(super) fn declare(processor: &Processor) -> Probes<Processor> {
    let mut probes = Probes::<Processor>::default();
    let config = processor.config;
    let (k, bytes) = (config.digit_bits, config.plain.units());
    let longest = config.length(State::Iterate).max(config.length(State::Build));
    probes.number("mult_control.state", 3, |it| it.state as usize);
    probes.number("mult_control.slot", counter_width(longest), |it| it.slot);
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

    let memories: [(&str, Part<Processor, Memory>); 4] = [
        ("n", |it| &it.n),
        ("r_squared", |it| &it.r_squared),
        ("z", |it| &it.z),
        ("e", |it| &it.rounds.e),
    ];
    for (name, memory) in memories {
        probes.memory(
            &format!("memory.{name}"),
            (memory(processor).0.len(), UNIT_BITS),
            move |it, value| memory(it).read(value),
        );
    }
    for bucket in 0..config.buckets() {
        probes.memory(&format!("memory.p{}", bucket + 1), (bytes, UNIT_BITS), move |it, value| {
            it.p[bucket].read(value)
        });
    }

    probes.number("tables.n_prime", k, |it| it.array.n_prime.into());
    for entry in 1..1 << k {
        each_unit(
            &mut probes,
            format!("tables.n{entry}"),
            (bytes, UNIT_BITS + k),
            move |units, lane| units.n_entry(lane, entry),
        );
        each_unit(
            &mut probes,
            format!("tables.b{entry}"),
            (bytes, UNIT_BITS),
            move |units, lane| units.b.entry(lane, entry),
        );
    }
    each_unit(&mut probes, "array.command".to_owned(), (bytes, 3), |units, lane| {
        units.command[lane]
    });
    let registers: [(&str, usize, Part<Datapath, Row>); 7] = [
        ("s", UNIT_BITS, |it| &it.s),
        ("result", UNIT_BITS, |it| &it.result),
        ("a", k, |it| &it.a),
        ("q", k, |it| &it.q),
        ("carry_n", 1, |it| &it.carry_n),
        ("carry_b", 1, |it| &it.carry_b),
        ("s_delayed", UNIT_BITS, |it| &it.s_delayed),
    ];
    let count = registers.len() - usize::from(config.sharing() != Sharing::Interleaved);
    for (array, scope) in ["array", "second_array"].into_iter().enumerate().take(config.arrays) {
        for &(name, width, register) in &registers[..count] {
            each_unit(
                &mut probes,
                format!("{scope}.{name}"),
                (bytes, width),
                move |units, lane| register(&units.paths[array])[lane],
            );
        }
    }
    probes.flag("product_valid", |it| it.product_valid);
    probes
}

/// A memory with a word for each of the `units`, and for the top one.
fn each_unit(
    probes: &mut Probes<Processor>,
    path: String,
    (units, width): (usize, usize),
    read: impl Fn(&Units, usize) -> u16 + Send + Sync + 'static,
) {
    probes.memory(&path, (units + 1, width), move |it, value| {
        let field = |(units, lane)| u64::from(read(units, lane)) % (1 << width);
        value.assign_fields(width, it.array.units().take(units + 1).map(field));
    });
}
