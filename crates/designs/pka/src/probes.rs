//! Every register and memory, by the twin's names.

use cryptosim_kernel::{Bits, Probes};

use crate::DIGIT_BITS;
use crate::arithmetic::{GUARD_BITS, Wide, Word, join};
use crate::engine::{Engine, NOT_ISSUED};
use crate::microcode::{BASES, Bases, Step, age};
use crate::program::export::{BASE_BITS, PAUSE_BITS, address, pack, width};
use crate::program::{Instruction, Program, Widths};

impl Engine {
    fn step_at(&self, age: usize) -> &Step {
        &self.program.microcode[self.flight(age).step as usize]
    }

    fn bases(&self, age: usize) -> Bases {
        match self.flight(age).origin {
            NOT_ISSUED => Bases::default(),
            [instruction, index] => self.program.instructions[instruction as usize].bases_at(index),
        }
    }

    fn present(&self) -> &Instruction {
        &self.program.instructions[self.sequencer.present]
    }
}

pub(crate) fn all(program: &Program) -> Probes<Engine> {
    let (mut probes, widths) = (Probes::default(), program.widths());
    sequencer(&mut probes, program, widths);
    for lane in 0..program.config.lanes() {
        memories(&mut probes, program, widths, lane);
        multiplier(&mut probes, program, lane);
    }
    accumulator(&mut probes, program, widths);
    // The host reads nothing during a job.
    probes.flag("is_shown", |_| false);
    probes
}

/// Declares a shift register that takes a field of each step through these ages. The youngest is lowest.
fn delay_line(
    probes: &mut Probes<Engine>,
    path: &str,
    (ages, width): (std::ops::RangeInclusive<usize>, usize),
    field: impl Fn(&Engine, usize) -> usize + Send + Sync + 'static,
) {
    probes.register(path, ages.clone().count() * width, move |it, value| {
        value.assign_fields(width, ages.clone().map(|age| field(it, age) as u64));
    });
}

/// Declares a register in two's complement.
fn signed(
    probes: &mut Probes<Engine>,
    path: &str,
    width: usize,
    read: impl Fn(&Engine) -> Wide + Send + Sync + 'static,
) {
    probes.register(path, width, move |it, value: &mut Bits| read(it).show(width, value));
}

fn sequencer(probes: &mut Probes<Engine>, program: &Program, widths: Widths) {
    let lanes = program.config.lanes();
    probes.flag("sequencer.running", |it| it.sequencer.running);
    probes.number("sequencer.pc", widths.pc, |it| it.sequencer.pc);
    let bits = width(&widths.instruction(&program.instructions[0]));
    probes.register("sequencer.next", bits, move |it, value| {
        pack(widths.instruction(&it.program.instructions[it.sequencer.next]), value);
    });
    probes.number("sequencer.turn", widths.turn, |it| it.sequencer.turn);
    probes.number("sequencer.micro_pc", widths.micro_pc, |it| it.sequencer.micro_pc);
    probes.number("sequencer.left", widths.cycles, |it| it.sequencer.left);
    probes.number("sequencer.pause", PAUSE_BITS, |it| it.sequencer.pause);
    probes.flag("sequencer.is_last", |it| it.present().is_last);
    probes.register("sequencer.operands", BASES * widths.address, move |it, value| {
        value.assign_fields(
            widths.address,
            it.present().bases[1..=BASES].iter().map(|&it| it.into()),
        );
    });
    probes.register("sequencer.indexed", BASES, |it, value| {
        value.assign_fields(1, it.present().indexed[1..=BASES].iter().map(|&it| u64::from(it & 1)));
    });
    probes.register(
        "sequencer.step",
        width(&widths.step(&Step::default(), lanes)),
        move |it, value| {
            pack(widths.step(it.step_at(age::MICRO), lanes), value);
        },
    );
    for (path, age) in [("sequencer.early_bases", age::MICRO), ("sequencer.bases", age::ADDRESSES)]
    {
        probes.register(path, BASES * widths.address, move |it, value| {
            let bases = &it.bases(age)[1..=BASES];
            value.assign_fields(widths.address, bases.iter().map(|&it| it.into()));
        });
    }
    probes.number("sequencer.index", widths.address, |it| it.sequencer.index as usize);
}

fn memories(probes: &mut Probes<Engine>, program: &Program, widths: Widths, lane: usize) {
    let bits = program.config.word_bits() + 1;
    for (side, name, offset_bits) in [(0, "x", widths.offset), (1, "y", widths.address)] {
        let path = |register| format!("lane{lane}.{name}_memory.{register}");
        probes.register(&path("address.field"), offset_bits + BASE_BITS, move |it, value| {
            pack(address(it.step_at(age::ADDRESSES).from[lane][side], offset_bits), value);
        });
        probes.memory(&path("words"), (program.image.len(), bits), move |it, value| {
            join(&it.memory, bits, value);
        });
        signed(probes, &path("data"), bits, move |it| {
            it.flight(age::DATA).factors[lane][side].into()
        });
    }
}

fn multiplier(probes: &mut Probes<Engine>, program: &Program, lane: usize) {
    let (format, digits) = (program.format(), program.config.digits());
    let (w, path) =
        (format.word_bits, |register: &str| format!("lane{lane}.multiplier.{register}"));
    let own = move |it: &Engine, age| it.step_at(age).orders.lanes[lane];
    let from = age::ADDRESSES;
    delay_line(probes, &path("sources"), (from..=age::DATA, 2), move |it, age| {
        own(it, age).source as usize
    });
    delay_line(probes, &path("scales"), (from..=age::PRODUCT, 2), move |it, age| {
        own(it, age).scale as usize
    });
    delay_line(probes, &path("negations"), (from..=age::TERM, 1), move |it, age| {
        own(it, age).negates.into()
    });
    let factors = move |it: &Engine, age| it.flight(age).factors[lane];
    for (side, name) in ["x", "y"].into_iter().enumerate() {
        signed(probes, &path(name), w + 1, move |it| factors(it, age::FACTORS)[side].into());
    }
    // Only the top digit has a sign.
    let digit = move |word: Word, place: usize| {
        word >> (place * DIGIT_BITS) & if place + 1 < digits { (1 << DIGIT_BITS) - 1 } else { -1 }
    };
    for row in 0..digits {
        for block in 0..digits {
            let partial = path(&format!("row{row}.block{block}.partial"));
            signed(probes, &partial, 2 * DIGIT_BITS + 2, move |it| {
                let [x, y] = factors(it, age::PARTIALS);
                format.product([digit(x, row), digit(y, block)])
            });
        }
        signed(probes, &path(&format!("row{row}.sum")), w + DIGIT_BITS + 2, move |it| {
            let [x, y] = factors(it, age::ROWS);
            format.product([digit(x, row), y])
        });
    }
    signed(probes, &path("product"), 2 * w + 2, move |it| {
        format.product(factors(it, age::PRODUCT))
    });
    signed(probes, &path("term"), 2 * w + 3, move |it| {
        format.term(format.product(factors(it, age::TERM)), own(it, age::TERM))
    });
}

fn accumulator(probes: &mut Probes<Engine>, program: &Program, widths: Widths) {
    let (w, from) = (program.config.word_bits(), age::ADDRESSES);
    delay_line(probes, "accumulator.carries", (from..=age::TERM, 2), |it, age| {
        it.step_at(age).orders.carry as usize
    });
    delay_line(probes, "accumulator.stores", (from..=age::SUM, 2), |it, age| {
        it.step_at(age).orders.store as usize
    });
    probes.register("accumulator.address.field", widths.offset + BASE_BITS, move |it, value| {
        pack(address(it.step_at(from).to, widths.offset), value);
    });
    delay_line(
        probes,
        "accumulator.addresses",
        (age::DATA..=age::SUM, widths.address),
        |it, age| it.flight(age).to as usize,
    );
    signed(probes, "accumulator.sum", 2 * w + GUARD_BITS, |it| it.sum);
    signed(probes, "accumulator.quotient", w, |it| it.quotient.into());
}
