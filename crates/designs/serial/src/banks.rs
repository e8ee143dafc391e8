//! The multiplexers that give the P unit another memory as its U. The papers' processor has none.
//!
//! A single unit squares in Z's memory. A unit that always multiplies has two memories for P, and
//! works in the one that does not hold it. The model exchanges the memories in place of switching
//! the port, so that the loop is the same for all.

use std::mem::swap;

use cryptosim_kernel::Word;

use crate::Config;
use crate::control::Control;

type Memory<const L: usize> = Vec<Word<L>>;

#[derive(Clone, Debug)]
pub(crate) struct Banks<const L: usize> {
    /// The P unit's port is on Z's memory, and P's memory stands in the Z unit's place.
    pub(crate) is_on_z: bool,
    /// P's two memories have changed places.
    pub(crate) is_crossed: bool,
    /// The one of them that the loop does not write.
    pub(crate) spare: Memory<L>,
}

impl<const L: usize> Banks<L> {
    pub(crate) fn new(words: usize) -> Self {
        Self { is_on_z: false, is_crossed: false, spare: vec![Word::ZERO; words] }
    }

    /// What the Z unit and the P unit have of their memories, as Z's and P's.
    pub(crate) fn sorted<T>(&self, [of_z_unit, of_p_unit]: [T; 2]) -> [T; 2] {
        if self.is_on_z { [of_p_unit, of_z_unit] } else { [of_z_unit, of_p_unit] }
    }

    /// The first edge of `Drain`. The last loop's words have all been written by then.
    pub(crate) fn switch(
        &mut self,
        config: &Config,
        control: &Control,
        [z, p]: [&mut Memory<L>; 2],
    ) {
        if self.is_on_z != control.squares {
            self.is_on_z = control.squares;
            swap(z, p);
        }
        if config.always_multiplies && !control.squares && !control.discards {
            self.is_crossed = !self.is_crossed;
            swap(p, &mut self.spare);
        }
    }
}
