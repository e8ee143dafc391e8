//! The processor's state by name. The twin uses the same names, widths and codes.

use cryptosim_kernel::{Probes, ProductCounter, counter_width};

use crate::UNIT_BITS;
use crate::array::{TAKES_B, TAKES_ONE, UNLOAD, Units};
use crate::memory::Memory;
use crate::processor::Processor;
use crate::stripes::Row;

pub(crate) fn declare(processor: &Processor) -> Probes<Processor> {
    let mut probes = Probes::<Processor>::default();
    let config = processor.config;

    probes.number("mult_control.state", 3, |it| it.mult_control.state as usize);
    probes.number("mult_control.slot", counter_width(config.loop_slots() - 1), |it| {
        it.mult_control.slot
    });
    probes.number("mult_control.returning", counter_width(2 * config.units()), |it| {
        it.mult_control.returning
    });
    probes.flag("mult_control.done", |it| it.mult_control.done);
    ProductCounter::declare(&mut probes, "exp_control", |it| it.exp_control.counter);
    probes.flag("exp_control.keeps_p", |it| it.exp_control.keeps_p);

    let mut memory = |name: &str, memory: fn(&Processor) -> &Memory| {
        let shape = (memory(processor).0.len(), UNIT_BITS);
        probes
            .memory(&format!("memory.{name}"), shape, move |it, value| *value = memory(it).value());
    };
    memory("n", |it| &it.n);
    memory("r_squared", |it| &it.r_squared);
    memory("z", |it| &it.z);
    memory("p", |it| &it.p);
    memory("e", |it| &it.e);

    // Each is shown as a memory with a word for every unit; `mask` picks its bits out of a lane.
    let units = config.units() + 1;
    let mut register = |name: &str, mask: u16, row: fn(&Units) -> &Row| {
        let width = mask.count_ones() as usize;
        probes.memory(&format!("array.{name}"), (units, width), move |it, value| {
            let field = |unit| u64::from((it.array.get(unit, row) & mask) >> mask.trailing_zeros());
            value.deposit_fields(width, (0..units).map(field));
        });
    };
    register("n", 0xff, |units| &units.n);
    register("b", 0xff, |units| &units.b);
    register("s", 0xff, |units| &units.s);
    register("s_delayed", 0xff, |units| &units.s_delayed);
    register("result", 0xff, |units| &units.result);
    register("a", 1, |units| &units.a);
    register("q", 1, |units| &units.q);
    register("carry_n", 1, |units| &units.carry_n);
    register("carry_b", 0x100, |units| &units.s);
    register("unload", UNLOAD, |units| &units.command);
    register("takes_b", TAKES_B, |units| &units.command);
    register("takes_one", TAKES_ONE, |units| &units.command);

    probes.flag("product_valid", |it| it.product_valid);
    probes.number("result_word", UNIT_BITS, |it| it.result_word.into());
    probes.flag("result_valid", |it| it.result_valid);
    probes
}
