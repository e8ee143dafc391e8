//! A signature engine's job, twice over.
//!
//! Nothing short of that checks a signature or a verdict. Each run starts from a fresh copy of the
//! engine's memory, as a fault in one of the curve's constants would spoil both alike.

use std::sync::Arc;

use cryptosim_pka::program::{self, Place};

use super::writer::Writer;
use super::{JOIN, LOAD, Program, REPEAT, WORK};
use crate::instruction::{Number, Op, Space};
use crate::{Core, Map, Word};

const VALID: &str = "$valid";

/// It is of use for one job, and is then wiped.
const NONCE: &str = "nonce";

fn in_core(place: &Place) -> Number {
    Number { space: Space::Core(0), offset: place.address, length: place.words }
}

impl Program {
    /// Around the engine with this `program`. The `map` has the names of its places, but for the verdict.
    pub fn engine(program: &Arc<program::Program>, map: Map) -> Self {
        let has_secrets = !map.outputs.is_empty();
        let mut it = Writer::new(Core::Engine(program.clone()), map);
        let (image, width) = (program.image(), program.config.word_bits());
        let one = it.constant_words([1]);
        let fresh = it.constant_words(image.iter().map(|&word| word as Word & ((1 << width) - 1)));
        let restore = |it: &mut Writer| {
            let memory = Number { space: Space::Core(0), offset: 0, length: image.len() };
            it.set(memory, fresh);
            let sign = 1 << it.program.core.address_bits();
            for address in (0..image.len()).filter(|&address| image[address] < 0) {
                it.set(
                    Number { offset: sign + address, length: 1, ..memory },
                    fresh.above(address).low(1),
                );
            }
        };
        if has_secrets {
            it.wipe_own();
            restore(&mut it);
        }
        it.end_wipe();

        for (check, [loading, working, leaving]) in
            [[&LOAD, &WORK, &JOIN], [&REPEAT; 3]].into_iter().enumerate()
        {
            it.phase = loading;
            restore(&mut it);
            for place in &program.inputs {
                it.load(in_core(place), it.input(&place.name));
            }
            it.phase = working;
            it.limited(Op::Start, in_core(&program.inputs[0]), Number::ZERO, 0);
            it.phase = leaving;
            for place in &program.outputs {
                match (place.name.as_str(), check) {
                    (VALID, _) => it.pass(Op::Match, in_core(place), one),
                    (name, 0) => it.set(it.output(name), in_core(place)),
                    (name, _) => it.pass(Op::Match, in_core(place), it.output(name)),
                }
            }
            if check == 1 && has_secrets {
                restore(&mut it);
                if program.inputs.iter().any(|place| place.name == NONCE) {
                    it.set(it.input(NONCE), Number::ZERO);
                }
            }
            it.check(check);
        }
        it.finish()
    }
}
