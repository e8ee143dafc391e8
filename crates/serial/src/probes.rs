//! The processor's state by name. The twin uses the same names, widths and codes.

use cryptosim_kernel::{Probes, ProductCounter, Word, counter_width};

use crate::memory::{N, TWO_B, TWO_B_PLUS_N};
use crate::processor::Processor;
use crate::unit::Unit;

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
    probes.flag("control.done", |it| it.control.done);

    for (name, column) in [("n", N), ("two_b", TWO_B), ("two_b_plus_n", TWO_B_PLUS_N)] {
        probes.memory(&format!("memory.{name}"), (words, word_bits), move |it, value| {
            it.format.join(it.memory.rows.iter().map(|row| row[column]), value);
        });
    }
    probes.flag("memory.shifted_out", |it| it.memory.shifted_out);

    declare_unit(&mut probes, "z", (words, word_bits), |it| &it.z);
    declare_unit(&mut probes, "p", (words, word_bits), |it| &it.p);

    probes.flag("product_valid", |it| it.product_valid);
    probes.flag("at_least_n", |it| it.at_least_n);
    declare_word(&mut probes, "result_word", word_bits, |it| it.result_word);
    probes.flag("result_valid", |it| it.result_valid);
    probes
}

fn declare_unit<const L: usize>(
    probes: &mut Probes<Processor<L>>,
    scope: &str,
    (words, word_bits): (usize, usize),
    unit: fn(&Processor<L>) -> &Unit<L>,
) {
    let path = |name: &str| format!("{scope}.{name}");
    probes.register(&path("a"), words * word_bits, move |it, value| unit(it).a.read(value));
    probes.memory(&path("u"), (words, word_bits), move |it, value| {
        it.format.join(unit(it).u.iter().copied(), value);
    });
    probes.number(&path("execute_op"), 3, move |it| unit(it).pipeline.execute_op as usize);
    declare_word(probes, &path("left"), word_bits, move |it| unit(it).pipeline.left);
    declare_word(probes, &path("right"), word_bits, move |it| unit(it).pipeline.right);
    probes.flag(&path("q"), move |it| unit(it).pipeline.q);
    probes.number(&path("write_op"), 3, move |it| unit(it).pipeline.write_op as usize);
    declare_word(probes, &path("sum"), word_bits, move |it| unit(it).pipeline.sum);
    probes.flag(&path("carry"), move |it| unit(it).pipeline.carry);
}

fn declare_word<const L: usize>(
    probes: &mut Probes<Processor<L>>,
    path: &str,
    width: usize,
    word: impl Fn(&Processor<L>) -> Word<L> + Send + Sync + 'static,
) {
    probes.register(path, width, move |it, value| value.deposit(0, word(it).limbs()));
}
