//! The processor's state by name. The twin uses the same names, widths and codes.

use cryptosim_kernel::{Probes, ProductCounter, counter_width};

use crate::processor::Processor;
use crate::section::{FOUR_B, FOUR_B_PLUS_N, N, Section};
use crate::slices::Register;

pub(crate) fn declare(processor: &Processor) -> Probes<Processor> {
    let mut probes = Probes::<Processor>::default();
    let slices = processor.config.slices();

    probes.number("control.state", 3, |it| it.control.state as usize);
    ProductCounter::declare(&mut probes, "control", |it| it.control.counter);
    probes.number("control.count", counter_width(slices), |it| it.control.count);
    probes.register("control.e", processor.control.e.width(), |it, value| it.control.e.read(value));
    probes.flag("control.p_pending", |it| it.control.p_pending);
    probes.flag("control.done", |it| it.control.done);

    declare_section(&mut probes, "z", slices, |it| &it.z);
    declare_section(&mut probes, "p", slices, |it| &it.p);
    for (name, entry) in [("n", N), ("four_b", FOUR_B), ("four_b_plus_n", FOUR_B_PLUS_N)] {
        declare_register(&mut probes, name, slices, move |it| &it.multiples[entry]);
    }

    probes.flag("product_valid", |it| it.product_valid);
    probes.flag("result_word", |it| it.result_word);
    probes.flag("result_valid", |it| it.result_valid);
    probes
}

fn declare_section(
    probes: &mut Probes<Processor>,
    scope: &str,
    slices: usize,
    section: fn(&Processor) -> &Section,
) {
    probes.register(&format!("{scope}.a"), slices, move |it, value| section(it).a.read(value));
    declare_register(probes, &format!("{scope}.s"), slices, move |it| &section(it).s);
    declare_register(probes, &format!("{scope}.c"), slices, move |it| &section(it).c);
    declare_register(probes, &format!("{scope}.v"), slices, move |it| &it.multiples[section(it).v]);
}

fn declare_register(
    probes: &mut Probes<Processor>,
    path: &str,
    slices: usize,
    register: impl Fn(&Processor) -> &Register + Send + Sync + 'static,
) {
    probes.register(path, slices, move |it, value| register(it).read(value));
}
