//! The processor's state by name. The twin uses the same names, widths and codes.

use cryptosim_kernel::{Probes, ProductCounter, Word, counter_width};

use crate::memory::{N, TWO_B, TWO_B_PLUS_N};
use crate::processor::Processor;
use crate::unit::Unit;

type Part<const L: usize> = fn(&Processor<L>) -> &Unit<L>;

pub(crate) fn declare<const L: usize>(processor: &Processor<L>) -> Probes<Processor<L>> {
    let mut probes = Probes::<Processor<L>>::default();
    let (words, word_bits) = (processor.words, processor.format.width());
    let address_bits = counter_width(words - 1);
    let iteration_bits = counter_width(processor.config.iterations() - 1);

    probes.number("control.state", 4, |it| it.control.state as usize);
    ProductCounter::declare(&mut probes, "control", |it| it.control.counter);
    probes.number("control.iteration", iteration_bits, |it| it.control.iteration);
    probes.number("control.fetch_word", address_bits, |it| it.control.addresses.fetch);
    probes.number("control.execute_word", address_bits, |it| it.control.addresses.execute);
    probes.number("control.write_word", address_bits, |it| it.control.addresses.write);
    probes.register("control.e", processor.control.e.width(), |it, value| it.control.e.read(value));
    if processor.config.is_single {
        probes.flag("control.squares", |it| it.control.squares);
        probes.flag("control.is_on_z", |it| it.banks.is_on_z);
    }
    if processor.config.always_multiplies {
        probes.flag("control.discards", |it| it.control.discards);
        probes.flag("control.is_crossed", |it| it.banks.is_crossed);
    }
    probes.flag("control.done", |it| it.control.phase().is_none());

    for (name, column) in [("n", N), ("two_b", TWO_B), ("two_b_plus_n", TWO_B_PLUS_N)] {
        probes.memory(&format!("memory.{name}"), (words, word_bits), move |it, value| {
            it.format.join(it.memory.rows.iter().map(|row| row[column]), value);
        });
    }
    probes.flag("memory.shifted_out", |it| it.memory.shifted_out);

    let declare_memory = |probes: &mut Probes<Processor<L>>, path: &str, bank: usize| {
        probes.memory(path, (words, word_bits), move |it, value| {
            it.format.join(memories(it)[bank].iter().copied(), value);
        });
    };
    let units: [(&str, Part<L>); 2] = [("z", |it| &it.z), ("p", |it| &it.p)];
    for (bank, (scope, unit)) in units.into_iter().enumerate() {
        let is_whole = scope == "p" || !processor.config.is_single;
        if is_whole {
            probes.register(&format!("{scope}.a"), words * word_bits, move |it, value| {
                unit(it).a.read(value)
            });
        }
        declare_memory(&mut probes, &format!("{scope}.u"), bank);
        if is_whole {
            declare_pipeline(&mut probes, scope, word_bits, unit);
        }
    }
    if processor.config.always_multiplies {
        declare_memory(&mut probes, "p.spare", 2);
    }

    let outputs =
        [("product_valid", 1), ("at_least_n", 1), ("result_word", word_bits), ("result_valid", 1)];
    probes.group(outputs.map(|(name, width)| (name.to_owned(), width)), |it| {
        let [product, at_least_n, result] =
            [it.product_valid, it.at_least_n, it.result_valid].map(|flag| small(flag.into()));
        [product, at_least_n, it.result_word.limbs(), result]
    });
    probes
}

/// Z's memory and P's two, each where the hardware has it.
fn memories<const L: usize>(processor: &Processor<L>) -> [&[Word<L>]; 3] {
    let Processor { z, p, banks, .. } = processor;
    let [z, p] = banks.sorted([&z.u, &p.u]);
    if banks.is_crossed { [z, &banks.spare, p] } else { [z, p, &banks.spare] }
}

fn declare_pipeline<const L: usize>(
    probes: &mut Probes<Processor<L>>,
    scope: &str,
    word_bits: usize,
    unit: Part<L>,
) {
    let path = |name: &str| format!("{scope}.{name}");
    let pipeline = [
        ("execute_op", 3),
        ("left", word_bits),
        ("right", word_bits),
        ("q", 1),
        ("write_op", 3),
        ("sum", word_bits),
        ("carry", 1),
    ];
    probes.group(pipeline.map(|(name, width)| (path(name), width)), move |it| {
        let it = &unit(it).pipeline;
        [
            small(it.execute_op as u64),
            it.left.limbs(),
            it.right.limbs(),
            small(it.q.into()),
            small(it.write_op as u64),
            it.sum.limbs(),
            small(it.carry.into()),
        ]
    });
}

fn small<const L: usize>(value: u64) -> [u64; L] {
    std::array::from_fn(|limb| if limb == 0 { value } else { 0 })
}
