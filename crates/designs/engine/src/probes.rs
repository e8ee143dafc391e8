//! The system's state by name.

use cryptosim_kernel::{Bits, Operands, Probes, counter_width};

use crate::BUS_BITS;
use crate::buffer::Buffer;
use crate::controller::State;
use crate::datapath::Datapath;
use crate::gearbox::Gearbox;
use crate::system::System;

type Part<T> = fn(&Datapath) -> &T;

pub(crate) fn declare(system: &System) -> Probes<System> {
    let mut probes = Probes::<System>::default();
    let config = system.datapath.config;
    let core_bits = counter_width(config.cores - 1);
    probes.number("control_port", 8, |it| it.control_port.unwrap_or(0).into());
    probes.number("divider", counter_width(config.slow_halves as usize - 1), |it| {
        it.divider as usize
    });
    probes.number("controller.state", 4, |it| code(it.controller.state));
    probes.number("controller.entry", core_bits, |it| it.controller.entry);
    probes.number("controller.polled", core_bits, |it| it.controller.polled);
    probes.flag("controller.refused", |it| it.controller.refused);
    probes.register("controller.busy", config.cores, |it, value| flags(&it.controller.busy, value));
    probes.number("controller.request", 9, |it| it.datapath.request.encode() as usize & 0x1ff);
    probes.number("controller.sent", 16, |it| it.datapath.sent);
    probes.number("controller.arrived", 16, |it| it.datapath.arrived);
    probes.register("key_store.valid", config.keys, |it, value| flags(&it.datapath.has_key, value));

    let memories: [(&str, Part<Vec<u32>>); 6] = [
        ("key_store.words", |it| &it.key_store),
        ("scratch_pad.table", |it| &it.scratch_pad.table),
        ("scratch_pad.staging", |it| &it.scratch_pad.staging),
        ("scratch_pad.data", |it| &it.scratch_pad.data),
        ("buffer_in.words", |it| &it.buffer_in.words),
        ("buffer_out.words", |it| &it.buffer_out.words),
    ];
    for (path, words) in memories {
        let shape = (words(&system.datapath).len(), BUS_BITS);
        probes.memory(path, shape, move |it, value| value.assign_words(words(&it.datapath)));
    }
    let buffers: [(&str, Part<Buffer>); 2] =
        [("buffer_in.owner", |it| &it.buffer_in), ("buffer_out.owner", |it| &it.buffer_out)];
    for (path, buffer) in buffers {
        probes.number(path, 1, move |it| buffer(&it.datapath).owner as usize);
    }
    let gearboxes: [(&str, Part<Gearbox>); 2] =
        [("ser2par", |it| &it.ser2par), ("par2ser", |it| &it.par2ser)];
    for (name, gearbox) in gearboxes {
        let width = gearbox(&system.datapath).width();
        probes.register(&format!("{name}.held"), width, move |it, value| {
            value.clone_from(&gearbox(&it.datapath).held)
        });
        probes.number(&format!("{name}.fill"), counter_width(width), move |it| {
            gearbox(&it.datapath).fill
        });
    }
    declare_processors(&mut probes, &config);
    probes
}

/// A processor reads as zero until its first start.
fn declare_processors(probes: &mut Probes<System>, config: &crate::Config) {
    let [modulus, base, exponent, r_squared] = Default::default();
    let blank =
        Operands { modulus, base, exponent, r_squared, exponent_bits: config.exponent_bits };
    let sample = config.processor.model(&blank);
    for core in 0..config.cores {
        for (index, signal) in sample.signals().iter().enumerate() {
            let path = format!("processor{core}.{}", signal.path);
            let read = move |it: &System, value: &mut Bits| {
                if let Some(model) = &it.datapath.cores[core].model {
                    model.read(index, value);
                }
            };
            match signal.depth {
                Some(depth) => probes.memory(&path, (depth, signal.width), read),
                None => probes.register(&path, signal.width, read),
            }
        }
    }
}

fn flags(flags: &[bool], value: &mut Bits) {
    value.assign_fields(1, flags.iter().map(|&flag| flag.into()));
}

fn code(state: State) -> usize {
    match state {
        State::Idle => 0,
        State::LoadKey => 1,
        State::Wipe => 2,
        State::ReadEntry => 3,
        State::Send(operand) => 4 + operand as usize,
        State::Fill => 8,
        State::Start => 9,
        State::Poll => 10,
        State::Receive => 11,
        State::Drain => 12,
    }
}
