//! Sixteen units of a faster array, and one edge of their datapaths.

use fearless_simd::prelude::*;

use super::table::Table;
use crate::stripes::{Lanes, Row};
use crate::{BYTE, BYTE_SHIFT};

/// What a unit does on an edge, and then passes up. The values are the codes in waveforms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Command {
    #[default]
    Idle = 0,
    Iterate = 1,
    /// The first datapath's `a` names the entry.
    BuildB = 2,
    BuildBoth = 3,
    Unload = 4,
    UnloadTakingB = 5,
    UnloadTakingOne = 6,
}

impl Command {
    /// All ones in the lanes of `commands` that have this one.
    #[inline(always)]
    pub(super) fn lanes<S: Simd>(self, commands: Lanes<S>) -> Lanes<S> {
        let simd = commands.simd;
        commands.simd_eq(self as u16).select(Lanes::splat(simd, !0), Lanes::splat(simd, 0))
    }
}

/// The registers of sixteen units in one array.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Datapath {
    pub(super) s: Row,
    pub(super) s_delayed: Row,
    pub(super) result: Row,
    pub(super) a: Row,
    pub(super) q: Row,
    pub(super) carry_n: Row,
    pub(super) carry_b: Row,
}

/// Two arrays have the same commands and tables, so their units are kept together.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Units {
    pub(super) command: Row,
    pub(super) n: Table,
    /// The byte of N, with k bits of the next for the box. Every entry of its table has those too.
    pub(super) n_with_box: Row,
    /// The fraction in N's table, as its last build left it.
    n_fraction: Row,
    pub(super) b: Table,
    pub(super) paths: [Datapath; 2],
}

/// What the datapaths of sixteen units get from the ones below.
#[derive(Clone, Copy)]
pub(super) struct Links<S: Simd> {
    pub(super) command: Lanes<S>,
    pub(super) a: Lanes<S>,
    pub(super) q: Lanes<S>,
    pub(super) carry_n: Lanes<S>,
    pub(super) carry_b: Lanes<S>,
}

/// What the adders give.
pub(super) struct Sums<S: Simd> {
    pub(super) s: Lanes<S>,
    pub(super) carry_n: Lanes<S>,
    pub(super) carry_b: Lanes<S>,
}

/// All of an iteration that does not depend on the unit above.
#[derive(Clone, Copy)]
pub(super) struct Terms<S: Simd> {
    /// S + qN, in the byte alone and with the box's bits.
    first: Lanes<S>,
    with_box: Lanes<S>,
    of_b: Lanes<S>,
}

impl<S: Simd> Terms<S> {
    /// The sums of the units whose `command` is to iterate, which `IS_QUIET` says are all. They are
    /// zero in the others.
    #[inline(always)]
    pub(super) fn sums<const IS_QUIET: bool>(
        self,
        digit_bits: u32,
        command: Lanes<S>,
        s_above: Lanes<S>,
    ) -> Sums<S> {
        // Whatever lies above the box's k bits falls away with the mask.
        let shifted = ((self.with_box + (s_above << BYTE_SHIFT)) >> digit_bits) & BYTE;
        let (mut first, mut second) = (self.first, shifted + self.of_b);
        if !IS_QUIET {
            let lanes = Command::Iterate.lanes(command);
            (first, second) = (first & lanes, second & lanes);
        }
        Sums { s: second & BYTE, carry_n: first >> BYTE_SHIFT, carry_b: second >> BYTE_SHIFT }
    }
}

impl Units {
    #[inline(always)]
    pub(super) fn links<S: Simd>(&self, simd: S, array: usize) -> Links<S> {
        let (path, load) = (&self.paths[array], |row: Row| Lanes::load_array(simd, row));
        Links {
            command: load(self.command),
            a: load(path.a),
            q: load(path.q),
            carry_n: load(path.carry_n),
            carry_b: load(path.carry_b),
        }
    }

    /// The terms of an iteration on the S in `own`.
    #[inline(always)]
    pub(super) fn terms<S: Simd>(&self, below: Links<S>, own: Lanes<S>) -> Terms<S> {
        let load = |row: Row| Lanes::load_array(own.simd, row);
        let carried = (below.q * load(self.n_fraction)) >> BYTE_SHIFT;
        let (q_n, rest) = (below.q * load(self.n_with_box) + carried, own + below.carry_n);
        Terms {
            first: rest + (q_n & BYTE),
            with_box: rest + q_n,
            of_b: self.b.look_up(below.a) + below.carry_b,
        }
    }

    /// Builds an entry in the units that are told to, and puts their carries into `sums`. Unless
    /// `may_build_n`, none is told to build N's.
    #[inline(always)]
    pub(super) fn build<S: Simd>(
        &mut self,
        below: Links<S>,
        may_build_n: bool,
        sums: &mut Sums<S>,
    ) {
        let mut lanes = Command::BuildB.lanes(below.command);
        if may_build_n {
            let both = Command::BuildBoth.lanes(below.command);
            sums.carry_n |= self.n.build(both, below.a, below.carry_n);
            self.n_fraction = *(Lanes::load_array(both.simd, self.n.word) & BYTE);
            lanes |= both;
        }
        sums.carry_b |= self.b.build(lanes, below.a, below.carry_b);
    }

    /// Entry `entry` of the table of N in `lane`, with spare bits above its width.
    pub(super) fn n_entry(&self, lane: usize, entry: u16) -> u16 {
        let of_box = if self.n.is_new(lane, entry) { self.n_with_box[lane] & !BYTE } else { 0 };
        self.n.entry(lane, entry) + entry * of_box
    }
}
