//! The processor's state by name. The twin uses the same names, widths and codes.

use cryptosim_kernel::Probes;

use crate::port::ResultPort;
use crate::processor::Processor;
use crate::section::{FOUR_B, FOUR_B_PLUS_N, N, Section};
use crate::slices::Register;

pub(crate) fn declare(processor: &Processor) -> Probes<Processor> {
    let mut probes = Probes::<Processor>::default();
    let slices = processor.config.slices();

    processor.control.declare(&mut probes, |it| &it.control);

    declare_section(&mut probes, "z", slices, |it| &it.z);
    declare_section(&mut probes, "p", slices, |it| &it.p);
    for (name, entry) in [("n", N), ("four_b", FOUR_B), ("four_b_plus_n", FOUR_B_PLUS_N)] {
        declare_register(&mut probes, name, slices, move |it| &it.multiples[entry]);
    }

    probes.flag("product_valid", |it| it.product_valid);
    ResultPort::declare(&mut probes, |it| &it.port);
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
