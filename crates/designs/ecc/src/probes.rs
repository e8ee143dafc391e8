//! The processor's state by name. The twin uses the same names, widths and codes.

use cryptosim_kernel::{Probes, counter_width};

use crate::dsp_multiplier::DspMultiplier;
use crate::multiplier::Multiplier;
use crate::processor::{Lane, Processor};
use crate::program::{ADDRESS_BITS, INDEX_BITS, MEMORY_BITS, Place, SLOT_BITS};
use crate::{Memory, WORD_BITS};

pub(crate) fn declare(processor: &Processor) -> Probes<Processor> {
    let mut probes = Probes::<Processor>::default();
    let config = processor.program.config;
    let word_count = counter_width(config.words() - 1);

    probes.flag("control.running", |it| it.control.running);
    probes.number("control.pc", ADDRESS_BITS, |it| it.control.pc);
    probes.number("control.index", INDEX_BITS, |it| it.control.index);
    probes.register("control.scalar", processor.program.scalar_bits, |it, value| {
        value.assign(it.control.scalar.limbs().iter().copied());
    });

    probes.number("adder.state", 2, |it| it.adder.state as usize);
    probes.number("adder.beat", 3, |it| it.adder.beat);
    probes.number("adder.word", word_count, |it| it.adder.word);
    probes.number("adder.op", 3, |it| it.adder.op as usize);
    probes.number("adder.to", SLOT_BITS, |it| it.adder.to);
    probes.number("adder.targets", config.memories(), |it| it.adder.targets as usize);
    declare_place(&mut probes, "adder.a", MEMORY_BITS, |it| it.adder.a);
    declare_place(&mut probes, "adder.b", MEMORY_BITS, |it| it.adder.b);
    probes.number("adder.x", WORD_BITS, |it| it.adder.x as usize);
    probes.flag("adder.carry", |it| it.adder.carry);
    probes.flag("adder.correction_carry", |it| it.adder.correction_carry);
    probes.flag("adder.corrects", |it| it.adder.corrects);
    probes.flag("adder.zero", |it| it.adder.zero);

    if config.memory == Memory::Central {
        probes.flag("mover.busy", |it| it.mover.busy);
        probes.number("mover.word", word_count, |it| it.mover.word);
        declare_place(&mut probes, "mover.from", MEMORY_BITS + 1, |it| it.mover.from);
        declare_place(&mut probes, "mover.to", MEMORY_BITS + 1, |it| it.mover.to);
    }
    // A lane is a multiplier and its memory. A central memory has a lane to itself.
    for (number, ram) in processor.rams.iter().enumerate() {
        match processor.multipliers.get(number) {
            Some(Lane::Word(_)) => declare_multiplier(&mut probes, number, word_count),
            Some(Lane::Dsp(unit)) => declare_dsp_multiplier(&mut probes, number, unit),
            None => {}
        }
        for (port, name) in ["first_data", "second_data"].into_iter().enumerate() {
            probes.number(&format!("lane{number}.memory.{name}"), WORD_BITS, move |it| {
                it.rams[number].data[port] as usize
            });
        }
        let shape = (ram.words.len(), WORD_BITS);
        probes.memory(&format!("lane{number}.memory.words"), shape, move |it, value| {
            value.assign_words(&it.rams[number].words);
        });
    }
    probes
}

fn declare_place(
    probes: &mut Probes<Processor>,
    path: &str,
    memory_bits: usize,
    place: fn(&Processor) -> Place,
) {
    probes.number(path, SLOT_BITS, move |it| place(it).slot);
    probes.number(&format!("{path}_memory"), memory_bits, move |it| place(it).memory);
}

fn declare_multiplier(probes: &mut Probes<Processor>, number: usize, word_count: usize) {
    type Field = fn(&Multiplier) -> u64;
    let fields: [(&str, usize, Field); 14] = [
        ("state", 4, |it| it.state as u64),
        ("beat", 4, |it| it.beat as u64),
        ("outer", word_count, |it| it.outer as u64),
        ("inner", word_count, |it| it.inner as u64),
        ("to", SLOT_BITS, |it| it.to as u64),
        ("a", SLOT_BITS, |it| it.a as u64),
        ("b", SLOT_BITS, |it| it.b as u64),
        ("x", WORD_BITS, |it| it.x.into()),
        ("y", WORD_BITS, |it| it.y.into()),
        ("addend", WORD_BITS, |it| it.addend.into()),
        ("sum", 2 * WORD_BITS, |it| it.sum),
        ("carry", WORD_BITS, |it| it.carry.into()),
        ("top", WORD_BITS + 1, |it| it.top),
        ("borrow", 1, |it| it.borrow.into()),
    ];
    for (name, width, field) in fields {
        probes.register(&format!("lane{number}.multiplier.{name}"), width, move |it, value| {
            let Lane::Word(unit) = &it.multipliers[number] else {
                unreachable!("it was so declared")
            };
            value.assign([field(unit)])
        });
    }
}

fn declare_dsp_multiplier(probes: &mut Probes<Processor>, number: usize, unit: &DspMultiplier) {
    fn find(processor: &Processor, number: usize) -> &DspMultiplier {
        let Lane::Dsp(unit) = &processor.multipliers[number] else {
            unreachable!("it was so declared")
        };
        unit
    }
    type Field = fn(&DspMultiplier) -> usize;
    let scope = format!("lane{number}.multiplier.");
    let fields: [(&str, usize, Field); 7] = [
        ("state", 3, |it| it.state as usize),
        ("inner", counter_width(unit.t.len() - 1), |it| it.inner),
        ("to", SLOT_BITS, |it| it.to),
        ("a", SLOT_BITS, |it| it.a),
        ("b", SLOT_BITS, |it| it.b),
        ("borrow", 1, |it| it.borrow.into()),
        ("subtracts", 1, |it| it.subtracts.into()),
    ];
    for (name, width, field) in fields {
        probes.number(&format!("{scope}{name}"), width, move |it| field(find(it, number)));
    }
    probes.memory(&format!("{scope}t"), (unit.t.len(), WORD_BITS), move |it, value| {
        value.assign_words(&find(it, number).t);
    });
    unit.ring.declare(probes, &scope, move |it| &find(it, number).ring);
}
