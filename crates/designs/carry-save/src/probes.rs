//! The processor's state by name. The twin uses the same names, widths and codes.

use cryptosim_kernel::Probes;

use crate::port::ResultPort;
use crate::processor::Processor;
use crate::section::{FOUR_B, FOUR_B_PLUS_N, N, Section};

type Part = fn(&Processor) -> &Section;

pub(crate) fn declare(processor: &Processor) -> Probes<Processor> {
    let mut probes = Probes::<Processor>::default();
    let slices = processor.config.slices();

    processor.control.declare(&mut probes, |it| &it.control);

    let sections: [(&str, Part); 2] = [("z", |it| &it.z), ("p", |it| &it.p)];
    for (scope, section) in sections {
        let path = |name: &str| format!("{scope}.{name}");
        probes.register(&path("a"), slices, move |it, to| section(it).a.read(to));
        probes.register(&path("s"), slices, move |it, to| section(it).s.read(to));
        probes.register(&path("c"), slices, move |it, to| section(it).c.read(to));
        probes.register(&path("v"), slices, move |it, to| it.multiples[section(it).v].read(to));
    }
    for (name, entry) in [("n", N), ("four_b", FOUR_B), ("four_b_plus_n", FOUR_B_PLUS_N)] {
        probes.register(name, slices, move |it, to| it.multiples[entry].read(to));
    }

    probes.flag("product_valid", |it| it.product_valid);
    ResultPort::declare(&mut probes, |it| &it.port);
    probes
}
