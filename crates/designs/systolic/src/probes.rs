//! The processor's state by name. The twin uses the same names, widths and codes.

use cryptosim_kernel::{Probes, ProductCounter, counter_width};

use crate::UNIT_BITS;
use crate::array::{TAKES_B, TAKES_ONE, UNLOAD, Units};
use crate::memory::Memory;
use crate::processor::Processor;
use crate::stripes::{Row, in_order};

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
    probes.flag("mult_control.done", |it| it.mult_control.state.phase().is_none());
    ProductCounter::declare(&mut probes, "exp_control", |it| it.exp_control.counter);
    probes.flag("exp_control.keeps_p", |it| it.exp_control.keeps_p);

    Memory::declare(&mut probes, processor, "n", |it| &it.n);
    Memory::declare(&mut probes, processor, "r_squared", |it| &it.r_squared);
    Memory::declare(&mut probes, processor, "z", |it| &it.z);
    Memory::declare(&mut probes, processor, "p", |it| &it.p);
    Memory::declare(&mut probes, processor, "e", |it| &it.e);

    let units = config.units() + 1;
    each_unit(&mut probes, "n", units, 0xff, |units| &units.n);
    each_unit(&mut probes, "b", units, 0xff, |units| &units.b);
    each_unit(&mut probes, "s", units, 0xff, |units| &units.s);
    each_unit(&mut probes, "s_delayed", units, 0xff, |units| &units.s_delayed);
    each_unit(&mut probes, "result", units, 0xff, |units| &units.result);
    each_unit(&mut probes, "a", units, 1, |units| &units.a);
    each_unit(&mut probes, "q", units, 1, |units| &units.q);
    each_unit(&mut probes, "carry_n", units, 1, |units| &units.carry_n);
    each_unit(&mut probes, "carry_b", units, 0x100, |units| &units.s);
    each_unit(&mut probes, "unload", units, UNLOAD, |units| &units.command);
    each_unit(&mut probes, "takes_b", units, TAKES_B, |units| &units.command);
    each_unit(&mut probes, "takes_one", units, TAKES_ONE, |units| &units.command);

    probes.flag("product_valid", |it| it.product_valid);
    probes.number("result_word", UNIT_BITS, |it| it.result_word.into());
    probes.flag("result_valid", |it| it.result_valid);
    probes
}

/// A register of each of the `units`, shown as a memory. `mask` picks its bits out of a lane.
fn each_unit(
    probes: &mut Probes<Processor>,
    name: &str,
    units: usize,
    mask: u16,
    row: impl Fn(&Units) -> &Row + Send + Sync + 'static,
) {
    let (width, low) = (mask.count_ones() as usize, mask.trailing_zeros());
    probes.memory(&format!("array.{name}"), (units, width), move |it, value| {
        let field = |(units, lane): (_, usize)| u64::from((row(units)[lane] & mask) >> low);
        value.assign_fields(width, in_order(&it.array.rows).take(units).map(field));
    });
}
